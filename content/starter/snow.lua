-- Gentle snowfall over a patch of ground 6 metres across. To cover a whole level, move it along with the camera.
local fx = require("tephra")
local snow = require("modules.snow")
local kit = require("kit")

---@param name string
---@param rate string The parameter that holds it.
---@param size any
---@param texture string?
local function flakes(name, rate, size, texture)
  return fx.emitter {
    name = name,
    rate = fx.param(rate),
    max = 8192,
    prewarm = 6,
    modules = {
      fx.lifetime(6),
      fx.box { size = { 6, 0, 6 }, center = { 0, 4.5, 0 } },
      fx.velocity(fx.range({ -0.15, -0.9, -0.15 }, { 0.15, -0.7, 0.15 })),
      fx.size(size),
      fx.rotation(fx.range(0, math.pi)),
      fx.color(fx.range({ 0.7, 0.82, 1, 0.5 }, { 1, 1, 1, 1 })),
      snow { gravity_scale = fx.param("fall"), sway_reach = 0.2, sway_frequency = fx.range(0.2, 0.45) },
      fx.curl_noise { strength = 0.3, frequency = 0.35, scroll = { 0.4, 0, 0 } },
      kit.fade(0.15, 0.9),
    },
    render = fx.sprite { texture = texture },
  }
end

fx.effect {
  name = "snow",
  params = { density = 450, crystals = 30, fall = 1 }, -- flakes and crystals a second, and a scale on their speed
  emitters = {
    flakes("flakes", "density", fx.range(0.01, 0.035)),
    flakes("crystals", "crystals", fx.range(0.04, 0.09), "textures/flake.png"),
  },
}
