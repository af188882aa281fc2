-- A garden fountain, about two metres tall: a jet, a crown of arcs, and spray where they land.
local fx = require("tephra")
local kit = require("kit")

---Drops that end at the surface of the pool, which is level with the nozzle.
---@param name string
---@param rate number
---@param throw table A module that gives them their velocity.
local function water(name, rate, throw)
  return fx.emitter {
    name = name,
    rate = rate,
    max = rate * 2,
    prewarm = 1.5,
    modules = {
      fx.lifetime(2),
      fx.position { 0, 0.02, 0 },
      fx.size(fx.range(0.008, 0.02)),
      fx.color(fx.range({ 0.2, 0.5, 1, 0.4 }, { 0.9, 1, 1, 0.9 })),
      throw,
      fx.gravity(),
      fx.kill_plane { center = { 0, 0.01, 0 } },
    },
    render = fx.sprite { stretch = 0.025 },
  }
end

fx.effect {
  name = "fountain",
  emitters = {
    water("jet", 700, fx.cone { angle = 0.06, speed = fx.range(5.2, 6.4) }),
    water("crown", 1300, fx.spray { along = fx.range(3.9, 4.2), across = fx.range(1.35, 1.5) }),
    fx.emitter {
      name = "ripples",
      rate = 70,
      max = 64,
      prewarm = true,
      modules = {
        fx.lifetime(0.8),
        fx.circle { radius = fx.range(1, 1.3), center = { 0, 0.01, 0 } },
        fx.size(fx.range(0.3, 0.6)),
        fx.color { 0.2, 0.4, 0.7, 0.5 },
        kit.swell(0.1),
        kit.fade(0),
      },
      render = kit.light("ripple", { facing = "flat" }),
    },
    fx.emitter {
      name = "foam", -- the white water that joins the jet's drops into one body
      rate = 110,
      max = 160,
      prewarm = 1.5,
      modules = {
        fx.lifetime(1.15),
        fx.cone { direction = { 0, 1, 0 }, angle = 0.03, speed = fx.range(5, 6.2) },
        fx.size(fx.range(0.3, 0.45)),
        fx.rotation(kit.ANY_ANGLE),
        fx.gravity(),
        fx.size_over_life(fx.curve { { 0, 0.15 }, { 0.5, 0.8 }, { 1, 1.3 } }),
        fx.color_over_life(fx.curve {
          { 0, { 0.7, 0.9, 1.1, 0.9 } },
          { 0.45, { 0.6, 0.8, 1, 0.12 } },
          { 1, { 0.4, 0.65, 1, 0 } },
        }),
      },
      render = fx.sprite { texture = "textures/smoke.png", softness = 0.15 },
    },
    fx.emitter {
      name = "splashes",
      rate = 2000,
      max = 1024,
      prewarm = 0.5,
      modules = {
        fx.lifetime(fx.range(0.15, 0.35)),
        fx.disc { radius = 1.3 },
        fx.cone { direction = { 0, 1, 0 }, angle = 0.6, speed = fx.range(0.8, 1.7) },
        fx.size(fx.range(0.007, 0.016)),
        fx.color { 0.7, 0.85, 1, 0.7 },
        fx.gravity(),
        kit.fade(0.2),
      },
    },
    fx.emitter {
      name = "mist",
      rate = 30,
      max = 64,
      prewarm = 2,
      modules = {
        fx.lifetime(fx.range(1.2, 2)),
        fx.disc { radius = 1.1 },
        fx.velocity(fx.range({ -0.1, 0.1, -0.1 }, { 0.1, 0.3, 0.1 })),
        fx.size(fx.range(0.5, 0.9)),
        fx.rotation(kit.ANY_ANGLE),
        fx.spin(fx.range(-0.4, 0.4)),
        fx.color { 0.35, 0.6, 1, 0.025 },
        kit.fade(0.2),
      },
      render = fx.sprite { texture = "textures/smoke.png", softness = 0.15 },
    },
  },
}
