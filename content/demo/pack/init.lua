-- What the demo game is made of. The crates, glass, walls and explosions are the starter pack's.
require("weather")
require("weapons")
require("drones")
require("town")
