-- One-shots for the destructibles' hooks. Play them with a `scale` to suit the object.
local fx = require("tephra")
local kit = require("kit")

-- A cloud that bursts out and hangs, and chips that fall through it.
fx.effect {
  name = "dust",
  params = { color = "#b8a48a", chips = "#8a6a45" },
  emitters = {
    fx.emitter {
      name = "cloud",
      bursts = { { time = 0, count = 14 } },
      max = 14,
      modules = {
        fx.lifetime(fx.range(0.8, 1.8)),
        fx.sphere { radius = 0.3 },
        fx.cone { direction = { 0, 1, 0 }, angle = 2, speed = fx.range(1, 4) },
        fx.size(fx.range(0.6, 1.1)),
        fx.color(fx.param("color")),
        fx.rotation(kit.UPRIGHT),
        fx.spin(fx.range(-0.6, 0.6)),
        fx.drag(4.5),
        fx.size_over_life(fx.curve { { 0, 0.4 }, { 0.15, 1 }, { 1, 1.6 } }),
        fx.color_over_life(fx.curve { { 0, { 1, 1, 1, 0 } }, { 0.06, { 1, 1, 1, 0.35 } }, { 1, { 1, 1, 1, 0 } } }),
      },
      render = kit.puff(0.25),
    },
    fx.emitter {
      name = "chips",
      bursts = { { time = 0, count = 40 } },
      max = 40,
      modules = {
        fx.lifetime(fx.range(0.4, 0.8)),
        fx.sphere { radius = 0.25 },
        fx.cone { direction = { 0, 1, 0 }, angle = 1.4, speed = fx.range(2, 5.5) },
        fx.size(fx.range(0.03, 0.09)),
        fx.color(fx.param("chips")),
        fx.rotation(kit.ANY_ANGLE),
        fx.spin(fx.range(-20, 20)),
        fx.gravity { 0, -9.81, 0 },
        fx.drag(1.5),
        fx.size_over_life(fx.curve { { 0.7, 1 }, { 1, 0 } }),
      },
      render = fx.sprite { blend = "opaque", texture = "textures/chip.png" },
    },
  },
}

-- A spray of bright points: sparks from steel, or with another colour, glitter from glass.
fx.effect {
  name = "glints",
  params = { color = { 6, 2.4, 0.5, 1 }, direction = { 0, 1, 0 } },
  emitters = {
    fx.emitter {
      name = "glints",
      bursts = { { time = 0, count = 70 } },
      max = 70,
      modules = {
        fx.lifetime(fx.range(0.25, 0.8)),
        fx.cone { direction = fx.param("direction"), angle = 1.3, speed = fx.range(1, 5) },
        fx.size(fx.range(0.03, 0.09)),
        fx.color(fx.param("color")),
        fx.gravity { 0, -9.81, 0 },
        fx.drag(2),
        fx.color_over_life(fx.curve { { 0.4, { 1, 1, 1, 1 } }, { 1, { 1, 1, 1, 0 } } }),
      },
      render = fx.sprite { blend = "additive", texture = "textures/glow.png" },
    },
  },
}
