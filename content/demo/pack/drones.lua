-- The enemy. The game decides when one dies, and then asks for debris of it: see wave.lua.
local fx = require("tephra")
local kit = require("starter:kit")

fx.destructible {
  name = "drone",
  mesh = "meshes/drone.obj",
  fragments = fx.voronoi { pieces = 10, inside = { color = "#2a2622" } },
  health = math.huge,
  impulse = { strength = 4, radius = 1.5, as_velocity = true },
  tumble = 12,
  lifespan = 6,
}

-- `seconds` is the built-in rule's answer: 0 in a wave of 100 or more or at 15 FPS or below, and otherwise the
-- lifespan above. Try `return 6`, which makes debris whatever the wave.
fx.policy {
  debris_lifespan = function(seconds) return seconds end,
}

fx.effect {
  name = "pop",
  emitters = {
    kit.burst(1, {
      name = "flash",
      modules = { fx.lifetime(0.18), fx.size(2.4), fx.rotation(kit.ANY_ANGLE), fx.color { 1, 7, 8 }, kit.fade(0) },
      render = kit.light("flash"),
    }),
    kit.burst(30, {
      name = "sparks",
      modules = {
        fx.lifetime(fx.range(0.3, 0.8)),
        fx.cone { angle = math.pi, speed = fx.range(2, 8) },
        fx.size(0.04),
        fx.gravity(),
        fx.drag(2),
        fx.color_over_life(kit.COOLING),
      },
      render = fx.sprite { blend = "additive", stretch = 0.04 },
    }),
  },
}
