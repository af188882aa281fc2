-- Particles that wait at the start of their lives until their effect ends.
local t = require("harness")

local function play(ending, settings)
  local world = t.world(([[fx.effect { name = "e", %s emitters = {
    fx.emitter { name = "lamp", bursts = { { count = 20 } }, modules = { fx.until_stopped(%s) },
      triggers = { { on = "death", event = "out" } } } } }]]):format(settings or "", ending))
  return world, assert(world:play("e"))
end

t.case("they wait for the stop, and then live their seconds, at any frame rate", function()
  for _, rate in ipairs { 60, 2 } do
    local world, effect = play("2")
    t.advance(world, 10, rate)
    t.equal({ effect:count(), effect:particles()[1].life }, { 20, 0 })
    assert(effect:stop())
    t.advance(world, 1.5, rate)
    t.near(effect:particles()[1].life, 0.75, 1e-3)
    t.advance(world, 1, rate)
    t.equal(effect:alive(), false)
    t.equal(#world:events(), 21, "a death each, and the finish")
  end
end)

t.case("with no seconds they go in the next step", function()
  local world, effect = play("")
  t.advance(world, 1)
  assert(effect:stop())
  assert(world:step(1 / 60))
  t.equal(effect:count(), 0)
end)

t.case("each draws its own seconds from a range", function()
  local world, effect = play("fx.range(1, 3)")
  t.advance(world, 1)
  assert(effect:stop())
  t.advance(world, 2)
  t.between(effect:count(), 2, 18)
end)

t.case("the end of the effect's duration lets them go too", function()
  local world, effect = play("1", "duration = 3,")
  t.advance(world, 3.5)
  t.near(effect:particles()[1].life, 0.5, 0.02)
  t.advance(world, 0.6)
  t.equal(effect:alive(), false)
end)

t.case("a restart lets the old ones go, so they do not pile up", function()
  local world, effect = play("0.5")
  t.advance(world, 1)
  assert(effect:restart())
  t.advance(world, 1)
  t.equal({ effect:count(), effect:particles()[1].life }, { 20, 0 })
end)

t.case("an effect that was stopped in its sleep still finishes", function()
  local world, effect = play("1", "sleep_distance = 10,")
  assert(world:set_camera { position = { 0, 0, 1000 }, target = { 0, 0, 2000 } })
  t.advance(world, 1)
  t.truthy(effect:asleep())
  assert(effect:stop())
  t.advance(world, 1.1)
  t.equal(effect:alive(), false)
end)

t.run(...)
