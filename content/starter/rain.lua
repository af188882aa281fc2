-- A downpour on a patch of ground 6 metres across. Ring emitters suit the drops: nothing touches one after birth.
local fx = require("tephra")
local kit = require("kit")

local HEIGHT, SPEED = 4.5, 8
local GROUND = fx.box { size = { 6, 0, 6 }, center = { 0, 0.01, 0 } }
local WATER = { 0.62, 0.72, 0.9 }

fx.effect {
  name = "rain",
  params = { density = 3500, splashes = 600, wind = { 1.2, 0, 0 } }, -- a second, and metres a second
  emitters = {
    fx.emitter {
      name = "ripples",
      rate = fx.param("splashes"),
      max = 4096,
      prewarm = true,
      modules = {
        fx.lifetime(fx.range(0.35, 0.7)),
        GROUND,
        fx.size(fx.range(0.12, 0.4)),
        fx.color { 0.2, 0.25, 0.33 },
        kit.swell(0.05),
        kit.fade(0),
      },
      triggers = { { on = "birth", emit = "crowns" }, { on = "birth", emit = "droplets", count = 4 } },
      render = kit.light("ripple", { facing = "flat" }),
    },
    fx.emitter {
      name = "crowns",
      max = 2048,
      modules = {
        fx.lifetime(0.2),
        fx.size(fx.range({ 0.16, 0.06, 1 }, { 0.32, 0.17, 1 })),
        fx.color { 0.62, 0.72, 0.9, 0.6 },
        kit.swell(0.3),
        kit.fade(0, 0.3),
      },
      render = kit.stills("splash", { facing = "axis", pivot = { 0, -0.45 } }),
    },
    fx.ring_emitter {
      name = "droplets",
      max = 8192,
      velocity = fx.spray { along = fx.range(1, 1.6), across = fx.range(0.2, 0.8) },
      gravity = { 0, -9.81, 0 },
      lifetime = 0.3,
      start_size = fx.range(0.007, 0.014),
      color = WATER,
    },
    fx.emitter {
      name = "haze",
      rate = 10,
      max = 32,
      prewarm = true,
      modules = {
        fx.lifetime(2.5),
        GROUND,
        fx.size(fx.range({ 2, 0.8, 1 }, { 3.5, 1.6, 1 })),
        fx.color { 0.5, 0.6, 0.75, 0.03 },
        fx.wind { velocity = fx.param("wind"), drag = 0.4 },
        kit.fade(0.5),
      },
      render = fx.sprite { texture = "textures/smoke.png", softness = 0.8 },
    },
    fx.ring_emitter {
      name = "drops",
      rate = fx.param("density"),
      max = 32768,
      prewarm = 1,
      shape = fx.box { size = { 6, 0, 6 }, center = { 0, HEIGHT, 0 } },
      velocity = {
        fx.velocity(fx.range({ -0.15, -SPEED, -0.15 }, { 0.15, -SPEED, 0.15 })),
        fx.velocity(fx.param("wind")),
      },
      lifetime = HEIGHT / SPEED, -- so each ends at the ground
      start_size = fx.range(0.002, 0.006), -- true to life: what is thinner than a pixel is drawn fainter
      color = WATER,
      color_amount = 1.3, -- out of nothing above, and fully there when it lands
      render = fx.sprite { stretch = 0.035, pivot = { 0, 0.3 } },
    },
  },
}
