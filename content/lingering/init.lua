-- An example mod. Try it with: tephra play content/lingering --pack content/starter
local fx = require("tephra")

local TIMES = 3

-- Each hook gets the result so far. So where the game wants no debris, at a low frame rate or in a large wave, there
-- is still none, and a second mod like this one multiplies again.
fx.policy {
  debris_lifespan = function(seconds) return seconds * TIMES end,
  fragment_lifespan = function(seconds) return seconds * TIMES end,
}
