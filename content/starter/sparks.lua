-- A welder's sparks: white-hot streaks that cool to red as they skip over the ground, round a flickering arc.
local fx = require("tephra")
local bounce = require("modules.bounce")
local streaks = require("modules.streaks")

fx.effect {
  name = "sparks",
  params = { seed = 0 },
  on_start = function(effect) effect:set("seed", math.random()) end,
  emitters = {
    fx.emitter {
      name = "sparks",
      rate = 5000,
      max = 6000,
      modules = {
        fx.lifetime(1.15),
        fx.size(0.014),
        fx.velocity { 0, 5, 0 },
        streaks { beads = 36, together = 8, max_angle = 0.75, variation = 0.6, seed = fx.param("seed") },
        bounce { restitution = 0.45 },
        fx.gravity { 0, -9.81, 0 },
        fx.drag(1),
        fx.size_over_life(fx.curve { { 0, 1 }, { 1, 0.6 } }),
        fx.color_over_life(fx.curve {
          { 0, { 3, 2, 0.9, 1 } },
          { 0.3, { 2.5, 0.8, 0.12, 1 } },
          { 0.75, { 1.5, 0.2, 0.015, 1 } },
          { 1, { 0.6, 0.02, 0, 0 } },
        }),
      },
      render = fx.sprite { blend = "additive" },
    },
    fx.emitter {
      name = "arc",
      rate = 40,
      max = 8,
      modules = {
        fx.lifetime(fx.range(0.04, 0.12)),
        fx.size(fx.range(0.3, 1)),
        fx.color(fx.range({ 1, 0.45, 0.12, 0.5 }, { 0.7, 0.8, 1.4, 0.8 })),
        fx.color_over_life(fx.curve { { 0, { 1, 1, 1, 1 } }, { 1, { 1, 1, 1, 0 } } }),
      },
      render = fx.sprite { blend = "additive", texture = "textures/glow.png", softness = 0.3 },
    },
  },
}
