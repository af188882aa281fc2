-- Hot air: each particle wanders on a path of its own, and more widely as it ages.
local fx = require("tephra")

return fx.module {
  name = "flutter",
  params = {
    speed = 0.5, -- metres a second, at the end of life
    frequency = 4, -- radians a second
  },
  payload = "vec2 phase;",
  spawn = function(_, own, ctx)
    own.phase.x = ctx.random(0, 2 * math.pi)
    own.phase.y = ctx.random(0, 2 * math.pi)
  end,
  update = function(p, own, ctx)
    local turn, speed = ctx.time * ctx.params.frequency, ctx.params.speed * ctx.emitter.scale * p.life
    p.velocity.x = p.velocity.x + math.sin(turn + own.phase.x) * speed
    p.velocity.z = p.velocity.z + math.sin(turn * 1.3 + own.phase.y) * speed
  end,
}
