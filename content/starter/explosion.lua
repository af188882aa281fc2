-- A one-shot: a flash, a fireball that cools to smoke, and cinders. It frees itself when the last smoke has gone.
local fx = require("tephra")
local bounce = require("modules.bounce")

---Puffs that rush out, slow down and swell.
---@param name string
---@param count integer
---@param lifetime number
---@param blend "additive"|"alpha"
---@param colors table The keys of a curve over life.
local function puffs(name, count, lifetime, blend, colors)
  return fx.emitter {
    name = name,
    bursts = { { time = 0, count = count } },
    max = count,
    modules = {
      fx.lifetime(fx.range(lifetime * 0.55, lifetime)),
      fx.box { size = { 0.3, 0.2, 0.3 }, center = { 0, 0.3, 0 } },
      fx.cone { direction = { 0, 1, 0 }, angle = 1.5, speed = fx.range(1.5, 9) },
      fx.size(fx.range(0.9, 1.5)),
      fx.rotation(fx.range(0, 2 * math.pi)),
      fx.spin(fx.range(-0.7, 0.7)),
      fx.drag(6),
      fx.gravity { 0, 2.5, 0 },
      fx.size_over_life(fx.curve { { 0, 0.3 }, { 0.12, 0.9 }, { 1, 1.3 } }),
      fx.color_over_life(fx.curve(colors)),
    },
    render = fx.sprite { blend = blend, texture = "textures/smoke.png", softness = 0.5 },
  }
end

fx.effect {
  name = "explosion",
  emitters = {
    puffs("smoke", 30, 3, "alpha", {
      { 0, { 0.6, 0.12, 0.01, 0 } },
      { 0.15, { 0.12, 0.04, 0.015, 0.7 } },
      { 0.4, { 0.05, 0.045, 0.04, 0.55 } },
      { 1, { 0.05, 0.05, 0.055, 0 } },
    }),
    puffs("fireball", 36, 0.95, "additive", {
      { 0, { 2, 1, 0.3, 0.5 } },
      { 0.25, { 2, 0.5, 0.05, 0.6 } },
      { 0.6, { 0.9, 0.1, 0.005, 0.4 } },
      { 1, { 0.2, 0.01, 0, 0 } },
    }),
    fx.emitter {
      name = "cinders",
      bursts = { { time = 0, count = 160 } },
      max = 160,
      modules = {
        fx.lifetime(fx.range(0.6, 1.8)),
        fx.cone { direction = { 0, 1, 0 }, angle = 1.2, speed = fx.range(4, 11) },
        fx.size(fx.range(0.04, 0.11)),
        bounce {},
        fx.gravity { 0, -9.81, 0 },
        fx.drag(3),
        fx.color_over_life(fx.curve {
          { 0, { 8, 4, 1, 1 } },
          { 0.6, { 4, 0.7, 0.06, 1 } },
          { 1, { 1, 0.05, 0, 0 } },
        }),
      },
      render = fx.sprite { blend = "additive", texture = "textures/glow.png", softness = 1 },
    },
    fx.emitter {
      name = "flash",
      bursts = { { time = 0, count = 1 } },
      max = 1,
      modules = {
        fx.lifetime(0.25),
        fx.box { size = { 0, 0, 0 }, center = { 0, 0.5, 0 } },
        fx.size(3.5),
        fx.color_over_life(fx.curve { { 0, { 6, 4, 2, 1 } }, { 1, { 2, 0.4, 0.05, 0 } } }),
      },
      render = fx.sprite { blend = "additive", texture = "textures/glow.png" },
    },
  },
}
