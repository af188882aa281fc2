-- A grenade. Play it at the point on the ground where it is to land; `from` is the thrower's hand, relative to that.
local fx = require("tephra")
local blast = require("blast")

local FUSE, FLIGHT, RADIUS = 1.5, 0.75, 0.07

---Where it is after `time`: an arc to the ground, and then hops that die away.
local function path(time, ctx)
  local from = ctx.params.from
  local flown, rolled = math.min(time / FLIGHT, 1), math.max(time - FLIGHT, 0)
  local rest = math.exp(-5 * rolled)
  local away = 1 - flown + 0.15 * flown * rest
  local arc = from.y * (1 - flown) + 9.81 / 2 * FLIGHT * FLIGHT * flown * (1 - flown)
  local hop = 0.45 * rest * math.abs(math.sin(9 * rolled * (1 + rolled)))
  return ctx.emitter.position + fx.vec3(from.x * away, arc + hop + RADIUS, from.z * away)
end

local fly = fx.module {
  name = "fly",
  params = { from = { 0, 0, 0 } },
  update = function(p, _, ctx)
    p.position = path(ctx.time, ctx)
    p.rotation = -14 * math.min(ctx.time, FLIGHT + 0.35)
    if ctx.time >= FUSE then
      ctx.emit("detonated")
      p:kill()
    end
  end,
}

local trail = fx.module {
  name = "trail",
  params = { from = { 0, 0, 0 } },
  spawn = function(p, _, ctx) p.position = path(ctx.time, ctx) end,
}

fx.effect {
  name = "grenade",
  params = { from = { -3, 1.5, 1.5 } },
  emitters = {
    fx.emitter {
      name = "grenade",
      bursts = { { time = 0, count = 1 } },
      max = 1,
      modules = { fx.size(RADIUS * 3.2), trail { from = fx.param("from") }, fly { from = fx.param("from") } },
      render = fx.sprite { blend = "opaque", texture = "textures/grenade.png" },
    },
    fx.emitter {
      name = "smoke",
      rate = 90,
      duration = FUSE,
      max = 96,
      modules = {
        fx.lifetime(fx.range(0.5, 0.9)),
        trail { from = fx.param("from") },
        fx.cone { angle = 0.8, speed = fx.range(0.2, 0.6) },
        fx.size(0.3),
        fx.rotation(fx.range(0, 2 * math.pi)),
        fx.size_over_life(fx.curve { { 0, 0.25 }, { 1, 1.2 } }),
        fx.color_over_life(fx.curve {
          { 0, { 2, 0.8, 0.2, 0.5 } },
          { 0.1, { 0.5, 0.5, 0.5, 0.25 } },
          { 1, { 0.4, 0.4, 0.4, 0 } },
        }),
      },
      render = fx.sprite { texture = "textures/smoke.png" },
    },
  },
  on_event = function(_, event) blast(event.position.x, event.position.y, event.position.z, 4, 500) end,
}
