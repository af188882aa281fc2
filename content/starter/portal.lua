-- An upright gate, 2.4 metres across, that faces along Z: a dark throat, a whirl of light, and sparks off its rim.
local fx = require("tephra")
local kit = require("kit")

local CENTRE, AXIS = { 0, 1.35, 0 }, { 0, 0, 1 }
local RIM = fx.circle { center = CENTRE, axis = AXIS, radius = 1.15 }

---Discs that fade into one another as they turn.
---@param name string
---@param size any
---@param spin any
---@param color number[]
---@param render table
local function discs(name, size, spin, color, render)
  return fx.emitter {
    name = name,
    rate = 2,
    max = 8,
    prewarm = true,
    space = "local",
    modules = {
      fx.lifetime(1.5),
      fx.position(CENTRE),
      fx.size(size),
      fx.rotation(kit.ANY_ANGLE),
      fx.spin(spin),
      fx.color(color),
      kit.fade(0.4, 0.6),
    },
    render = render,
  }
end

local function upright(texture)
  return kit.light(texture, { facing = "flat", axis = AXIS })
end

fx.effect {
  name = "portal",
  params = { hue = 0 },
  hue = fx.param("hue"),
  emitters = {
    discs("throat", 3.2, 0, { 0.004, 0, 0.02, 1 }, fx.sprite { facing = "flat", axis = AXIS }),
    discs("whirl", 2.7, fx.range(1.2, 2), { 0.3, 0.03, 1.3, 0.3 }, upright("swirl")),
    discs("depths", fx.range(1, 2.3), fx.range(2.5, 3.5), { 0.1, 0.8, 2.6, 0.35 }, upright("swirl")),
    discs("rim", 2.75, fx.range(-1, 1), { 1.4, 0.7, 5, 0.4 }, upright("ring")),
    fx.emitter {
      name = "vapour",
      rate = 60,
      max = 96,
      prewarm = true,
      space = "local",
      modules = {
        fx.lifetime(fx.range(0.8, 1.4)),
        RIM,
        fx.size(fx.range(0.4, 0.8)),
        fx.rotation(kit.ANY_ANGLE),
        fx.color { 0.3, 0.06, 1.1, 0.25 },
        fx.orbit { center = CENTRE, axis = AXIS, speed = 0.9, outward = 0.2 },
        kit.fade(0.25),
      },
      render = kit.light("smoke", { softness = 0.2 }),
    },
    fx.emitter {
      name = "sparks",
      rate = 90,
      max = 128,
      prewarm = true,
      space = "local",
      modules = {
        fx.lifetime(fx.range(0.4, 1)),
        RIM,
        fx.size(fx.range(0.015, 0.03)),
        fx.color(fx.range({ 0.6, 1.6, 6 }, { 4, 1, 6 })),
        fx.orbit { center = CENTRE, axis = AXIS, speed = fx.range(1.2, 2.6), outward = fx.range(0, 0.5) },
        fx.curl_noise { strength = 0.35, frequency = 1.5, over_life = fx.curve { { 0, 0 }, { 1, 1 } } },
        kit.fade(0.15),
      },
      render = fx.trail { seconds = 0.2, segments = 6, blend = "additive" },
    },
  },
}
