-- A spell: wisps leap from the caster and curve in to a target. The game aims it with effect:set("target", position).
local fx = require("tephra")
local homing = require("modules.homing")
local kit = require("kit")

fx.effect {
  name = "wisps",
  params = { target = fx.point { 2.6, 1.2, 0 }, radius = 0.25 },
  emitters = {
    fx.emitter {
      name = "wisps",
      rate = 14,
      max = 64,
      modules = {
        fx.lifetime(4),
        fx.size(fx.range(0.2, 0.3)),
        fx.cone { angle = 1.3, speed = fx.range(5, 8) },
        homing { target = fx.param("target"), speed = 3.2, agility = 3.5, arrive_radius = fx.param("radius") },
        fx.curl_noise { strength = 0.6, frequency = 0.8 },
        fx.color_over_life(fx.curve {
          { 0, { 0.2, 2.4, 4, 1 } },
          { 0.15, { 0.4, 0.9, 5, 1 } },
          { 0.4, { 3, 0.5, 5, 1 } },
          { 1, { 1, 0.1, 0.4, 0 } },
        }),
      },
      triggers = { { on = "death", emit = "glitter", count = 10, inherit_color = true } },
      render = fx.trail { seconds = 0.4, segments = 16, width = 0.22, blend = "additive", sprite = kit.light("glow") },
    },
    fx.emitter {
      name = "glitter",
      max = 256,
      modules = {
        fx.lifetime(fx.range(0.3, 0.6)),
        fx.cone { angle = math.pi, speed = fx.range(0.5, 2) },
        fx.size(fx.range(0.08, 0.2)),
        fx.drag(4),
        kit.fade(0),
      },
      render = kit.light("star"),
    },
  },
}
