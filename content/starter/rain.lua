-- A downpour on a patch of ground 6 metres across. Ring emitters suit the drops: nothing touches one after birth.
local fx = require("tephra")
local kit = require("kit")

local HEIGHT, SPEED = 4.5, 7.5

fx.effect {
  name = "rain",
  params = { density = 1600, splashes = 2500 }, -- drops and droplets a second
  emitters = {
    fx.ring_emitter {
      name = "drops",
      rate = fx.param("density"),
      max = 32768,
      prewarm = 1,
      shape = fx.box { size = { 6, 0, 6 }, center = { 0, HEIGHT, 0 } },
      velocity = { 0, -SPEED, 0 },
      lifetime = HEIGHT / SPEED, -- so each ends at the ground
      start_size = fx.range(0.25, 0.5),
      color = fx.range({ 0.35, 0.5, 0.8, 0.3 }, { 0.75, 0.85, 1, 1 }),
      color_amount = 1, -- out of nothing above, and fully there when it lands
      render = fx.sprite { texture = "textures/drop.png", blend = "additive" },
    },
    fx.ring_emitter {
      name = "splashes",
      rate = fx.param("splashes"),
      max = 16384,
      prewarm = 1,
      shape = fx.box { size = { 6, 0, 6 } },
      velocity = fx.spray { along = fx.range(0.9, 1.5), across = fx.range(0.2, 0.9) },
      gravity = { 0, -9.81, 0 },
      lifetime = 0.25,
      start_size = fx.range(0.01, 0.022),
      end_size = 0.01,
      color = { 0.6, 0.72, 1, 0.8 },
      render = fx.sprite { blend = "additive" },
    },
    fx.emitter {
      name = "ripples",
      rate = 260,
      max = 192,
      prewarm = true,
      modules = {
        fx.lifetime(fx.range(0.35, 0.6)),
        fx.box { size = { 6, 0, 6 }, center = { 0, 0.01, 0 } },
        fx.size(fx.range(0.2, 0.45)),
        fx.color { 0.5, 0.65, 0.9 },
        kit.swell(0.05),
        kit.fade(0),
      },
      triggers = { { on = "birth", emit = "crowns", count = 5 } },
      render = kit.light("ring", { facing = "flat" }),
    },
    fx.emitter {
      name = "crowns",
      max = 512,
      modules = {
        fx.lifetime(0.25),
        fx.spray { along = fx.range(1.1, 1.7), across = 0.55 },
        fx.size(0.014),
        fx.color { 0.6, 0.72, 1 },
        fx.gravity(),
        kit.fade(0, 0.5),
      },
      render = fx.sprite { blend = "additive", stretch = 0.03 },
    },
  },
}
