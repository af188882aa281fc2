-- A circle of runes under a character, with shafts of light, spirals and motes rising from it. It follows the effect.
local fx = require("tephra")
local kit = require("kit")

---@param name string
---@param rate number
---@param render table
---@param modules table
local function layer(name, rate, render, modules)
  return fx.emitter {
    name = name, rate = rate, max = rate * 3, prewarm = true, space = "local", modules = modules, render = render,
  }
end

local comet = fx.trail { seconds = 0.7, segments = 24, width = 0.2, blend = "additive", sprite = kit.light("star") }

local FLOOR = fx.position { 0, 0.02, 0 }

fx.effect {
  name = "healing_aura",
  params = { hue = 0 },
  hue = fx.param("hue"),
  emitters = {
    kit.fixture(0.6, {
      name = "runes",
      modules = { FLOOR, fx.size(2.3), fx.color { 0.35, 1.5, 0.4 }, fx.spin(0.4), kit.fade(0) },
      render = kit.light("runes", { facing = "flat" }),
    }),
    kit.fixture(1, {
      name = "pool",
      modules = { FLOOR, fx.size(4.5), fx.color { 0.04, 0.35, 0.1 }, kit.fade(0) },
      render = kit.light("glow", { facing = "flat" }),
    }),
    layer("shafts", 36, kit.light("glow", { facing = "axis", pivot = { 0, -0.1 }, softness = 0.1 }), {
      fx.lifetime(fx.range(0.8, 1.4)),
      fx.circle { radius = 0.85 },
      fx.size(fx.range({ 0.15, 2, 1 }, { 0.6, 4, 1 })),
      fx.color { 0.2, 1, 0.35, 0.45 },
      kit.swell(0.5),
      kit.fade(0.4),
    }),
    layer("spirals", 3, comet, {
      fx.lifetime(2),
      fx.position { 0, 0, -0.85 },
      fx.velocity { 0, 1.05, 0 },
      fx.size(0.22),
      fx.color { 2.2, 3, 0.8 },
      fx.orbit { speed = fx.range(2.5, 6), outward = -0.22 },
      kit.fade(0.15, 0.6),
    }),
    layer("motes", 40, kit.light("star"), {
      fx.lifetime(fx.range(1, 2)),
      fx.disc { radius = 0.85 },
      fx.velocity(fx.range({ 0, 0.5, 0 }, { 0, 1.2, 0 })),
      fx.size(fx.range(0.05, 0.16)),
      fx.color(fx.range({ 0.5, 3, 1 }, { 3, 3, 1 })),
      fx.curl_noise { strength = 0.2, frequency = 1 },
      kit.fade(0.2, 0.5),
    }),
  },
}
