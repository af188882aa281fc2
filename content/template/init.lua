-- A pack's first script. Run `tephra play .` in this folder, change a number and save.
local fx = require("tephra")

-- A module adds behaviour. `payload` is what each particle remembers for it, and `params` are its settings.
local swirl = fx.module {
  name = "swirl",
  payload = "float angle; float reach;",
  params = { radius = 1, speed = 4 },

  spawn = function(_, own, ctx)
    own.angle = math.floor(ctx.random() * 3) * 2 * math.pi / 3 + ctx.random() * 0.5 -- one of three arms
    own.reach = 0.8 + ctx.random() * 0.4
  end,

  update = function(p, own, ctx)
    local angle = own.angle + p.life * ctx.params.speed
    local outward = ctx.params.radius * own.reach / p.lifetime
    local around = outward * p.life * ctx.params.speed
    p.velocity.x = math.cos(angle) * outward - math.sin(angle) * around
    p.velocity.z = math.sin(angle) * outward + math.cos(angle) * around
  end,
}

fx.effect {
  name = "vortex",
  emitters = {
    fx.emitter {
      name = "motes",
      rate = 2000,
      max = 4000,
      modules = {
        fx.lifetime(fx.range(1.6, 2)),
        fx.size(fx.range(0.01, 0.05)),
        fx.velocity { 0, 1, 0 },
        swirl { radius = 1.1, speed = 7 },
        -- Colours are linear red, green, blue and alpha. Above 1 they glow.
        fx.color_over_life(fx.curve {
          { 0, { 0.6, 1.4, 1.6, 1 } },
          { 0.35, { 0.05, 0.6, 1.8, 1 } },
          { 0.75, { 0.9, 0.1, 1.6, 0.9 } },
          { 1, { 1.2, 0.05, 0.4, 0 } },
        }),
      },
      -- `texture = "mote.png"` would draw a picture from this folder in place of the soft dot.
      render = fx.sprite { blend = "additive" },
    },
  },
}
