-- Bounces particles off level ground at the emitter's height.
local fx = require("tephra")

return fx.module {
  name = "bounce",
  params = { restitution = 0.4, gravity = 9.81 },
  update = function(p, _, ctx)
    local depth = ctx.emitter.position.y - p.position.y
    local fall, gravity = -p.base_velocity.y, ctx.params.gravity
    if depth > 0 and fall > 0 then
      -- The ground was crossed partway through the last step. Bouncing from that moment keeps a streak in one piece.
      local impact = math.sqrt(math.max(fall * fall - 2 * gravity * depth, 0))
      local since = (fall - impact) / gravity
      local rise = impact * ctx.params.restitution - gravity * since
      p.position.y = p.position.y + depth + math.max((rise + gravity * since / 2) * since, 0)
      p.base_velocity.y, p.velocity.y = rise, rise
    end
  end,
}
