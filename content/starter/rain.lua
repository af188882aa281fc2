-- A downpour on a patch of ground 6 metres across. Ring emitters suit it: nothing touches a drop after its birth.
local fx = require("tephra")

local HEIGHT, SPEED = 4.5, 7.5

fx.effect {
  name = "rain",
  params = { density = 5000, splashes = 9000 }, -- drops and droplets a second
  emitters = {
    fx.ring_emitter {
      name = "drops",
      rate = fx.param("density"),
      max = 32768,
      prewarm = 1,
      shape = fx.box { size = { 6, 0, 6 }, center = { 0, HEIGHT, 0 } },
      velocity = { 0, -SPEED, 0 },
      lifetime = HEIGHT / SPEED, -- so each ends at the ground
      start_size = fx.range(0.15, 0.36),
      color = fx.range({ 0.35, 0.45, 0.65, 0.3 }, { 0.7, 0.8, 1, 0.9 }),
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
      start_size = fx.range(0.015, 0.04),
      end_size = 0.01,
      color = { 0.6, 0.72, 1, 0.8 },
      render = fx.sprite { blend = "additive" },
    },
  },
}
