-- A plume of thick smoke, about 6 metres tall, that rolls as it rises and leans with the wind.
local fx = require("tephra")
local kit = require("kit")

fx.effect {
  name = "smoke",
  params = { color = "#a09c98", wind = { 0.9, 0, 0 } },
  emitters = {
    fx.emitter {
      name = "plume",
      rate = 18,
      max = 128,
      prewarm = true,
      modules = {
        fx.lifetime(fx.range(4, 5.5)),
        fx.disc { radius = 0.15, center = { 0, 0.1, 0 } },
        fx.cone { angle = 0.25, speed = fx.range(1.5, 2.2) },
        fx.size(fx.range(1.7, 2.8)),
        fx.rotation(kit.UPRIGHT),
        fx.spin(fx.range(-0.2, 0.2)),
        fx.color(fx.param("color")),
        fx.gravity { 0, 0.45, 0 },
        fx.wind { velocity = fx.param("wind"), drag = 0.6, gust = 0.6 },
        fx.curl_noise { strength = 0.5, scroll = { 0, 0.7, 0 }, over_life = fx.curve { { 0, 0.2 }, { 0.5, 1 } } },
        fx.size_over_life(fx.curve { { 0, 0.17 }, { 0.3, 0.55 }, { 1, 1.15 } }),
        fx.color_over_life(fx.curve {
          { 0, { 0.2, 0.19, 0.18, 0 } },
          { 0.03, { 0.25, 0.24, 0.23, 0.9 } },
          { 0.45, { 0.7, 0.7, 0.7, 0.6 }, ease = "out" },
          { 1, { 1, 1, 1.05, 0 } },
        }),
      },
      render = kit.stills("billows", { softness = 0.3 }),
    },
  },
}
