-- Changes every kind of definition in fair.lua.
local fx = require("tephra")

fx.patch_all("effect", function(def)
  def.emitters.glow = fx.emitter { rate = 9, duration = 0.2, modules = { fx.lifetime(0.2) } }
end)
fx.patch_all("destructible", function(def) def.health = def.health + 10 end)
fx.patch_all("scene", function(def) table.insert(def.actors, { name = "extra", effect = "mod:spark" }) end)
fx.effect { name = "spark", emitters = { fx.emitter { rate = 20, max = 8, modules = { fx.lifetime(0.1) } } } }
fx.policy { debris_lifespan = function(seconds) return seconds * 2 end }
