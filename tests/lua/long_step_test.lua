-- Long steps and prewarms in emitters whose scripts decide how particles move and how long they live.
local t = require("harness")

local function play(modules, keys)
  local world = t.world(([[
    fx.effect { name = "e", emitters = { fx.emitter { %s, modules = { %s } } } }
  ]]):format(keys, modules))
  return assert(world:play("e")), world
end

local SPRING = [[fx.sphere {}, fx.module { name = "spring", update = function(p, _, ctx)
  p.base_velocity = p.base_velocity - p.position * (30 * ctx.dt)
  p.velocity = p.base_velocity
end } {}]]

t.case("a spring stays a spring through a long step", function()
  for _, keys in ipairs({ "bursts = { { count = 100 } }", "rate = 10, duration = 10, prewarm = 20" }) do
    local effect, world = play(SPRING, keys)
    assert(world:step(600))
    t.equal(effect:count(), 100)
    for _, particle in ipairs(effect:particles()) do t.near(particle.position.x, 0, 1.5) end
  end
end)

t.case("a prewarm is steady when a script lengthens lives", function()
  for _, callback in ipairs({ "spawn = function(p) p.lifetime = 5 end", "update = function(p) p.lifetime = 5 end" }) do
    local modules = ('fx.lifetime(1), fx.module { name = "m", %s } {}'):format(callback)
    local effect = play(modules, "rate = 100, prewarm = 20")
    t.near(effect:count(), 500, 15) -- a first step ages by the old lifetime
  end
end)

t.case("a long step is steady when only a script kills", function()
  local effect, world = play([[fx.velocity { 0, -1, 0 },
    fx.module { name = "ground", update = function(p) if p.position.y < -10 then p:kill() end end } {}]],
    "rate = 100, max = 1100")
  assert(world:step(600))
  t.near(effect:count(), 1000, 5)
end)

t.case("immortals from a lifetime curve outlast a long step", function()
  local lifetime = "fx.lifetime(fx.curve { { 0, 0 }, { 0.505, 0 }, { 0.505, 1 } })"
  local effect, world = play(lifetime, "rate = 100, duration = 1")
  assert(world:step(600))
  t.equal(effect:count(), 50)
end)

t.case("prewarm = true runs for the longest life, in whole loops", function()
  t.near(play("fx.lifetime(2.005)", "rate = 100, prewarm = true"):count(), 200, 1)
  local keys = "bursts = { { count = 7 } }, duration = 1, loop = true, prewarm = true"
  t.equal(play("fx.lifetime(2.5)", keys):count(), 14)
end)

t.run(...)
