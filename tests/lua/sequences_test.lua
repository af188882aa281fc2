-- Delays, emitters that follow each other, a looping whole and timed events.
local h = require("fx_helpers")
local t = require("harness")

local SHOW = [[fx.effect { name = "e", %s emitters = {
  fx.emitter { name = "smoke", after = "fuse", delay = 0.25, bursts = { { count = 5 } },
    modules = { fx.lifetime(100) } },
  fx.emitter { name = "fuse", delay = 0.5, duration = 1, rate = 10, modules = { fx.lifetime(100) } } } }]]

local function play(source, options)
  local world = t.world(source, options)
  return world, assert(world:play("e"))
end

local function ages(effect, emitter)
  local list = {}
  for index, particle in ipairs(effect:particles(emitter)) do list[index] = particle.life * particle.lifetime end
  table.sort(list)
  return list
end

t.case("an emitter starts after its delay, or after another, at any frame rate", function()
  for _, rate in ipairs { 60, 7, 1, 0.5 } do
    local world, effect = play(SHOW:format(""))
    t.advance(world, 2, rate)
    t.near(ages(effect, "smoke"), { 0.25, 0.25, 0.25, 0.25, 0.25 }, 1e-3)
    t.equal(effect:count("fuse"), 10)
    t.near(ages(effect, "fuse")[10], 2 - 0.6, 1e-3)
  end
end)

t.case("an effect that is waiting for a delay or an event has not finished", function()
  local world, effect = play(SHOW:format(""))
  t.advance(world, 0.5)
  t.equal({ effect:alive(), effect:count() }, { true, 0 })
  world, effect = play('fx.effect { name = "e", events = { { time = 1, name = "late" } } }')
  t.advance(world, 0.9)
  t.truthy(effect:alive())
  t.advance(world, 0.2)
  local events = world:events()
  t.equal({ events[1].type, events[2].type, #events }, { "late", "finished", 2 })
end)

t.case("a looping whole repeats its emitters and events once each, until it is stopped", function()
  for _, rate in ipairs { 60, 4, 1 / 3, 1 / 6 } do
    local world, effect = play(SHOW:format(
      'duration = 2, loop = true, events = { { time = 1.75, name = "bang" }, { time = 0, name = "go" } },'))
    t.advance(world, 6, rate)
    t.equal({ effect:count("fuse"), effect:count("smoke") }, { 30, 15 }, rate .. " Hz")
    t.near(ages(effect, "smoke")[15], 6 - 1.75, 1e-3)
    assert(effect:stop())
    t.advance(world, 6, rate)
    local heard = {}
    for index, event in ipairs(world:events()) do heard[index] = event.type end
    t.equal(table.concat(heard, " "), "go bang go bang go bang")
    t.equal(effect:count(), 45)
  end
end)

t.case("an event says how long before the end of the step it was", function()
  local world = play(SHOW:format('events = { { time = 0.3, name = "x" } },'))
  assert(world:step(1))
  t.near(world:events()[1].age, 0.7)
end)

t.case("an effect's duration ends all spawning, and restart plays it again", function()
  local world, effect = play(SHOW:format("duration = 1,"))
  t.advance(world, 3)
  t.equal(effect:count(), 5)
  assert(effect:restart())
  t.advance(world, 3)
  t.equal(effect:count(), 10)
end)

t.case("a prewarm uses up no other emitter's delay or burst, and reaches a steady state of children", function()
  local world, effect = play([[fx.effect { name = "e", emitters = {
    fx.emitter { name = "a", rate = 10, prewarm = true, modules = { fx.lifetime(1.05) },
      triggers = { { on = "death", emit = "b" } } },
    fx.emitter { name = "b", modules = { fx.lifetime(2) } },
    fx.emitter { name = "c", bursts = { { count = 1 } }, modules = { fx.lifetime(0.5) } } } }]])
  t.near({ effect:count("a"), effect:count("b") }, { 10.5, 20 }, 1)
  t.equal(effect:count("c"), 0)
  t.advance(world, 0.1)
  t.near(ages(effect, "c"), { 0.1 })
end)

t.case("a reload keeps the sequence's place, and repeats no event", function()
  local source = SHOW:format('events = { { time = 0.5, name = "a" }, { time = 1.5, name = "b" } },')
  local world, effect = play(source)
  t.advance(world, 1)
  t.script((source:gsub("count = 5", "count = 2")))
  assert(world:reload())
  t.advance(world, 1)
  t.near(ages(effect, "smoke"), { 0.25, 0.25 }, 1e-3)
  t.equal({ effect:count("fuse"), #world:events() }, { 10, 2 })
end)

t.case("a step of a year through a short loop ends in its steady state", function()
  local world, effect = play([[fx.effect { name = "e", duration = 0.125, loop = true, emitters = {
    fx.emitter { delay = 0.0625, bursts = { { count = 1 } }, modules = { fx.lifetime(1) } } } }]])
  assert(world:step(365 * 86400))
  t.equal(effect:count(), 8)
end)

t.case("timing that cannot work is refused", function()
  for keys, message in pairs {
    ['after = "b"'] = "would never start",
    ['after = "c"'] = 'no emitter "c" in its effect to follow',
    ["delay = -1"] = '"delay"',
    ["delay = 1, prewarm = 1"] = 'both "delay" and a prewarm',
    ["loop = true"] = 'after "a", which never stops',
  } do
    h.refused(message, ([[fx.effect { name = "e", emitters = { fx.emitter { name = "a", rate = 1, duration = 1, %s },
      fx.emitter { name = "b", rate = 1, duration = 1, after = "a" } } }]]):format(keys))
  end
  h.refused("needs a duration", SHOW:format("loop = true,"))
  h.refused("from 0 to its duration", SHOW:format('duration = 1, events = { { time = 2, name = "x" } },'))
end)

t.case("a loop's burst takes a parameter that was set while its emitter was idle", function()
  local world, effect = play([[fx.effect { name = "e", params = { size = 1 }, duration = 1.01, loop = true,
    emitters = { fx.emitter { bursts = { { count = 1 } }, duration = 0.1,
      modules = { fx.lifetime(0.2), fx.size(fx.param("size")) } } } }]])
  t.advance(world, 0.5)
  assert(effect:set("size", 7))
  t.advance(world, 0.6)
  t.near(effect:particles()[1].size.x, 7)
end)

t.run(...)
