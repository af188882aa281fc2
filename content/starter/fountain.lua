-- A garden fountain, about two metres tall: a jet, a crown of arcs, and spray where they land.
local fx = require("tephra")
local streaks = require("modules.streaks")

local GRAVITY = { 0, -9.81, 0 }
local FADE = fx.curve { { 0, { 1, 1, 1, 0 } }, { 0.2, { 1, 1, 1, 1 } }, { 1, { 1, 1, 1, 0 } } }

-- Water ends at the surface of the pool, which is level with the nozzle.
local pool = fx.module {
  name = "pool",
  update = function(p, _, ctx)
    if p.position.y < ctx.emitter.position.y and p.velocity.y < 0 then p:kill() end
  end,
}

---@param name string
---@param rate number
---@param speed number
---@param throw table The settings of `streaks`.
local function water(name, rate, speed, throw)
  throw.beads, throw.together, throw.seed = 8, math.floor(rate / 8 * 0.022), fx.param("seed")
  return fx.emitter {
    name = name,
    rate = rate,
    max = rate * 2,
    prewarm = 1.5,
    modules = {
      fx.lifetime(2),
      fx.size(fx.range(0.009, 0.021)),
      fx.color(fx.range({ 0.15, 0.45, 1, 0.5 }, { 1, 1.1, 1.2, 0.9 })),
      fx.velocity { 0, speed, 0 },
      streaks(throw),
      fx.gravity(GRAVITY),
      pool {},
    },
  }
end

fx.effect {
  name = "fountain",
  params = { seed = 0 },
  on_start = function(effect) effect:set("seed", math.random()) end,
  emitters = {
    water("jet", 5000, 6.4, { max_angle = 0.055, variation = 0.2 }),
    water("crown", 7000, 4.4, { min_angle = 0.33, max_angle = 0.36, variation = 0.05 }),
    fx.emitter {
      name = "foam", -- the white water that joins the jet's drops into one body
      rate = 110,
      max = 160,
      prewarm = 1.5,
      modules = {
        fx.lifetime(1.15),
        fx.cone { direction = { 0, 1, 0 }, angle = 0.03, speed = fx.range(5, 6.2) },
        fx.size(fx.range(0.3, 0.45)),
        fx.rotation(fx.range(0, 2 * math.pi)),
        fx.gravity(GRAVITY),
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
        fx.gravity(GRAVITY),
        fx.color_over_life(FADE),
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
        fx.rotation(fx.range(0, 2 * math.pi)),
        fx.spin(fx.range(-0.4, 0.4)),
        fx.color { 0.35, 0.6, 1, 0.025 },
        fx.color_over_life(FADE),
      },
      render = fx.sprite { texture = "textures/smoke.png", softness = 0.15 },
    },
  },
}
