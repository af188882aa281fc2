-- A welder's sparks: white-hot streaks that cool as they skip over the world's colliders, and split where they land.
local fx = require("tephra")
local kit = require("kit")

local ARC = { 0, 0.08, 0 }

fx.effect {
  name = "sparks",
  emitters = {
    fx.emitter {
      name = "sparks",
      rate = 220,
      max = 448,
      modules = {
        fx.lifetime(fx.range(0.7, 1.7)),
        fx.position(ARC),
        fx.cone { angle = 0.65, speed = fx.range(1.8, 5.2) },
        fx.size(fx.range(0.005, 0.014)),
        fx.gravity(),
        fx.drag(0.9),
        fx.collide { radius = 0.01, bounce = fx.range(0.35, 0.65), friction = 0.15 },
        fx.color_over_life(kit.COOLING),
      },
      triggers = { { on = "collision", emit = "splinters", count = 4, chance = 0.35, min_speed = 2 } },
      render = fx.trail { seconds = 0.09, segments = 4, taper = 0.6, blend = "additive" },
    },
    fx.emitter {
      name = "splinters",
      max = 256,
      modules = {
        fx.lifetime(fx.range(0.1, 0.25)),
        fx.cone { angle = 1.3, speed = fx.range(0.6, 1.6) },
        fx.size(0.008),
        fx.color_over_life(kit.COOLING),
      },
      render = fx.sprite { blend = "additive", stretch = 0.03 },
    },
    fx.emitter {
      name = "arc",
      rate = 40,
      max = 8,
      modules = {
        fx.lifetime(fx.range(0.04, 0.1)),
        fx.position(ARC),
        fx.size(fx.range(0.15, 0.5)),
        fx.rotation(kit.ANY_ANGLE),
        fx.color { 1.5, 4, 12 },
        kit.fade(0),
      },
      render = kit.light("flash", { softness = 0.1 }),
    },
    fx.emitter {
      name = "light",
      rate = 25,
      max = 8,
      modules = {
        fx.lifetime(0.1),
        fx.position { 0, 0.01, 0 },
        fx.size(fx.range(2, 3.5)),
        fx.color { 0.3, 0.17, 0.05 },
      },
      render = kit.light("glow", { facing = "flat" }),
    },
  },
}
