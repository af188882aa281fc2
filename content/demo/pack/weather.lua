-- Weather for a whole town. The game keeps each effect just ahead of the camera, so none need be large.
local fx = require("tephra")
local kit = require("starter:kit")

fx.effect {
  name = "rain",
  params = { density = 9000 },
  emitters = {
    fx.ring_emitter {
      name = "drops",
      rate = fx.param("density"),
      max = 32768,
      prewarm = 1,
      shape = fx.box { size = { 36, 20, 36 }, center = { 0, 6, 0 } },
      velocity = fx.velocity(fx.range({ 1.6, -13, -0.3 }, { 2.2, -11, 0.3 })),
      lifetime = 0.8,
      start_size = fx.range(0.004, 0.012),
      color = { 0.55, 0.65, 0.85 },
      color_amount = 1,
      render = fx.sprite { stretch = 0.035 },
    },
  },
}

-- It stays on the ground, however high the camera flies.
fx.effect {
  name = "puddles",
  emitters = {
    fx.emitter {
      name = "ripples",
      rate = 900,
      max = 1024,
      prewarm = true,
      modules = {
        fx.lifetime(fx.range(0.35, 0.7)),
        fx.box { size = { 30, 0, 30 }, center = { 0, 0.02, 0 } },
        fx.size(fx.range(0.2, 0.5)),
        fx.color { 0.14, 0.16, 0.22 },
        kit.swell(0.05),
        kit.fade(0),
      },
      render = kit.light("ripple", { facing = "flat" }),
    },
  },
}

fx.effect {
  name = "snow",
  params = { density = 3000 },
  emitters = {
    fx.emitter {
      name = "flakes",
      rate = fx.param("density"),
      max = 16384,
      prewarm = 3,
      modules = {
        fx.lifetime(3),
        fx.box { size = { 36, 20, 36 }, center = { 0, 3, 0 } },
        fx.velocity(fx.range({ 0.2, -1.4, -0.2 }, { 0.8, -0.9, 0.2 })),
        fx.size(fx.range(0.04, 0.1)),
        fx.curl_noise { strength = 0.5, frequency = 0.25, scroll = { 0.6, 0, 0 } },
        kit.fade(0.15, 0.8),
      },
    },
  },
}
