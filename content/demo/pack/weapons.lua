-- How a shot and a bomb look. What they do is in the game's own weapons.lua.
local fx = require("tephra")
local kit = require("starter:kit")

fx.effect {
  name = "tracer",
  params = { to = fx.point { 0, 0, 0 } },
  emitters = {
    kit.burst(1, {
      name = "streak",
      modules = { fx.lifetime(0.09), fx.size(0.03), fx.color { 6, 3, 1 }, kit.fade(0) },
      render = fx.beam { to = fx.param("to"), segments = 1, jitter = 0, blend = "additive" },
    }),
  },
}

-- The game moves it, and stops it when it goes off.
fx.effect {
  name = "bomb",
  emitters = {
    kit.burst(1, {
      name = "shell",
      space = "local",
      modules = { fx.until_stopped(), fx.size(0.4), fx.spin(-9) },
      render = fx.sprite { blend = "opaque", texture = "starter:textures/grenade.png" },
    }),
    fx.emitter {
      name = "fuse",
      rate = 120,
      max = 128,
      modules = {
        fx.lifetime(fx.range(0.2, 0.7)),
        fx.cone { angle = math.pi, speed = fx.range(0.2, 1.5) },
        fx.size(0.035),
        fx.gravity { 0, -3, 0 },
        fx.color_over_life(kit.COOLING),
      },
      render = fx.sprite { blend = "additive", stretch = 0.03 },
    },
  },
}
