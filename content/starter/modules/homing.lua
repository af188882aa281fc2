-- Homing: particles steer toward a target that the game moves. It shows effect parameters, vectors and events.
--
--   local homing = require("modules.homing")
--   params = { target = fx.point { 0, 2, 0 } },                -- in the effect
--   modules = { homing { target = fx.param("target") } },      -- in one of its emitters
--
-- The game then calls effect:set("target", position) whenever the target moves. An fx.point is a place in the world,
-- and reaches the module in the emitter's space, so the same code serves local and world emitters.
local fx = require("tephra")

return fx.module {
  name = "homing",

  params = {
    target = { 0, 0, 0 },
    speed = 4, -- Metres a second, once a particle is on course.
    agility = 3, -- How fast it gets on course: 1 / agility seconds take it about two thirds of the way.
    arrive_radius = 0, -- Nearer than this, a particle raises the event "arrived" and dies. 0: it never does.
  },

  update = function(p, _, ctx)
    -- Vector arithmetic costs nothing extra: the JIT turns it into arithmetic on the components.
    local to_target = ctx.params.target - p.position
    local on_course = to_target:normalized() * ctx.params.speed

    -- With an exponential, two short steps steer as much as one long one, and no step overshoots.
    local steering = (on_course - p.base_velocity) * (1 - math.exp(-ctx.params.agility * ctx.dt))
    p.base_velocity = p.base_velocity + steering -- for good
    p.velocity = p.velocity + steering -- and for this step too

    if to_target:length() < ctx.params.arrive_radius then
      ctx.emit("arrived")
      p:kill()
    end
  end,
}
