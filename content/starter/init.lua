-- The starter pack. The player shows its effects in this order.
require("fire")
require("fountain")
require("sparks")
require("snow")
require("rain")
require("wisps")
require("explosion")
