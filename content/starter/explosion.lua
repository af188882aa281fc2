-- A one-shot on the ground: a flash, a fireball that cools to smoke, a shock wave that raises dust, and debris.
local fx = require("tephra")
local kit = require("kit")

fx.effect {
  name = "explosion",
  emitters = {
    kit.burst(48, {
      name = "dust",
      modules = {
        fx.lifetime(fx.range(1, 2)),
        fx.position { 0, 0.25, 0 },
        fx.spray { along = fx.range(0, 0.8), across = fx.range(8, 13) },
        fx.size(fx.range(1.2, 1.9)),
        fx.rotation(kit.UPRIGHT),
        fx.color { 0.36, 0.28, 0.2, 0.4 },
        fx.drag(4),
        kit.swell(0.2),
        kit.fade(0.08),
      },
      render = kit.puff(0.5),
    }),
    kit.burst(14, {
      name = "jets", -- of earth, aimed by their velocity
      modules = {
        fx.lifetime(fx.range(0.45, 0.8)),
        fx.position { 0, 0.4, 0 },
        fx.spray { along = 1.2, across = fx.range(0.2, 2) },
        fx.size(fx.range({ 2.5, 4, 1 }, { 4, 6.5, 1 })),
        kit.swell(0.3),
        fx.color_over_life(fx.curve {
          { 0, { 8, 2.6, 0.3, 1 }, ease = "out_cubic" },
          { 0.5, { 0.14, 0.1, 0.075, 0.9 } },
          { 1, { 0.1, 0.09, 0.08, 0 } },
        }),
      },
      render = kit.stills("splash", { facing = "velocity", pivot = { 0, -0.45 } }),
    }),
    kit.burst(34, {
      name = "fireball",
      modules = {
        fx.lifetime(fx.range(1.5, 2.8)),
        fx.sphere { radius = 0.25, center = { 0, 0.4, 0 } },
        fx.cone { angle = 1.45, speed = fx.range(2, 12) },
        fx.size(fx.range(1.5, 2.4)),
        fx.rotation(fx.range(-1, 1)),
        fx.spin(fx.range(-0.35, 0.35)),
        fx.drag(6),
        fx.gravity { 0, 4, 0 },
        fx.curl_noise { strength = 0.4, frequency = 0.5 },
        fx.size_over_life(fx.curve { { 0, 0.2, ease = "out_cubic" }, { 0.15, 0.8 }, { 1, 1.2 } }),
        fx.color_over_life(fx.curve {
          { 0, { 12, 12, 12, 1 }, ease = "out" },
          { 0.2, { 4.5, 4.2, 4, 1 } },
          { 0.45, { 1.2, 1.1, 1, 0.85 } },
          { 1, { 1, 1, 1, 0 } },
        }),
      },
      render = fx.sprite {
        texture = "textures/fireball.png",
        flipbook = { columns = 4, rows = 4, fps = 13, loop = false, blend = true },
        softness = 0.4,
      },
    }),
    kit.burst(24, {
      name = "debris",
      modules = {
        fx.lifetime(fx.range(2, 2.8)),
        fx.position { 0, 0.3, 0 },
        fx.cone { angle = 0.7, speed = fx.range(3.5, 8) },
        fx.size(fx.range(0.1, 0.3)),
        fx.color { 0.1, 0.085, 0.075 },
        fx.gravity(),
        fx.drag(0.6),
        fx.collide { radius = 0.05, bounce = 0.3, friction = 0.8 },
        fx.orientation { random = true, tumble = fx.range(5, 15) },
        kit.shrink(),
      },
      render = kit.rocks(),
    }),
    kit.burst(120, {
      name = "cinders",
      modules = {
        fx.lifetime(fx.range(0.5, 1.7)),
        fx.position { 0, 0.3, 0 },
        fx.cone { angle = 1.3, speed = fx.range(5, 17) },
        fx.size(fx.range(0.012, 0.035)),
        fx.gravity(),
        fx.drag(2.8),
        fx.collide(),
        fx.color_over_life(kit.COOLING),
      },
      render = fx.sprite { blend = "additive", stretch = 0.045 },
    }),
    kit.burst(1, {
      name = "shock_wave",
      modules = {
        fx.lifetime(0.32),
        fx.position { 0, 0.05, 0 },
        fx.size(9),
        fx.color { 2.2, 1.7, 1.3, 0.4 },
        kit.swell(0.05),
        kit.fade(0),
      },
      render = kit.light("ring", { facing = "flat" }),
    }),
    kit.burst(1, {
      name = "firelight",
      modules = { fx.lifetime(0.9), fx.position { 0, 0.03, 0 }, fx.size(8), fx.color { 1.6, 0.45, 0.06 }, kit.fade(0) },
      render = kit.light("glow", { facing = "flat" }),
    }),
    kit.burst(2, {
      name = "flash",
      modules = {
        fx.lifetime(0.14),
        fx.position { 0, 0.6, 0 },
        fx.size(6),
        fx.rotation(kit.ANY_ANGLE),
        fx.color { 8, 5, 2.5 },
        kit.fade(0),
      },
      render = kit.light("flash", { softness = 0.6 }),
    }),
  },
}
