local fx = require("tephra")

local score = 0

fx.patch("crates:crate", function(def)
  def.on_break = function(_, hit) score = score + hit.amount end
end)
