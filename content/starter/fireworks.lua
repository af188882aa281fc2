-- A display about 15 metres tall. Each rocket bursts into stars of its own colour, and they end in glitter.
local fx = require("tephra")
local kit = require("kit")

local COLORS = fx.curve {
  { 0, { 1, 0.06, 0.04 } },
  { 0.2, { 0.08, 0.25, 1 } },
  { 0.4, { 1, 0.42, 0.08 } },
  { 0.6, { 0.1, 0.8, 0.16 } },
  { 0.8, { 0.7, 0.1, 1 } },
  ease = "step",
}

fx.effect {
  name = "fireworks",
  emitters = {
    fx.emitter {
      name = "rockets",
      rate = 1.6,
      duration = 3, -- once through the colours
      loop = true,
      max = 8,
      prewarm = 2,
      modules = {
        fx.lifetime(fx.range(1, 1.3)),
        fx.line { from = { -3, 0, 0 }, to = { 3, 0, 0 } },
        fx.cone { angle = 0.3, speed = fx.range(12, 16) },
        fx.size(0.1),
        fx.color(COLORS),
        fx.gravity(),
      },
      triggers = {
        { on = "death", emit = "stars", count = 160, inherit_color = true, inherit_velocity = 0.2 },
        { on = "death", emit = "flash", inherit_color = true },
      },
      render = fx.trail { seconds = 0.35, blend = "additive", intensity = 4 },
    },
    fx.emitter {
      name = "stars",
      max = 1280,
      modules = {
        fx.lifetime(fx.range(1.2, 1.8)),
        fx.cone { angle = math.pi, speed = fx.range(8, 9.5) },
        fx.size(0.06),
        fx.drag(2.2),
        fx.gravity { 0, -2.2, 0 },
        fx.color_over_life(fx.curve { { 0, { 9, 9, 9, 1 } }, { 0.6, { 4, 4, 4, 1 } }, { 1, { 1, 1, 1, 0 } } }),
      },
      triggers = { { on = "death", emit = "glitter", count = 2 } },
      render = fx.trail { seconds = 0.6, segments = 6, blend = "additive", sprite = true },
    },
    fx.emitter {
      name = "glitter",
      max = 640,
      modules = {
        fx.lifetime(fx.range(0.15, 0.45)),
        fx.sphere { radius = 0.25 },
        fx.size(fx.range(0.1, 0.3)),
        fx.color { 4, 3, 1.6 },
        kit.fade(0.5),
      },
      render = kit.light("star"),
    },
    fx.emitter {
      name = "flash",
      max = 4,
      modules = { fx.lifetime(0.4), fx.size(9), fx.color { 1.5, 1.5, 1.5 }, kit.fade(0) },
      render = kit.light("glow"),
    },
  },
}
