-- The particle budget, the policy's scale for spawning, and sleep.
local t = require("harness")

local function stream(name, keys, emitter)
  return ('fx.effect { name = "%s", %s emitters = { %s } }\n'):format(name, keys or "",
    emitter or "fx.emitter { rate = 600, modules = { fx.lifetime(1), fx.velocity { 0, 1, 0 } } }")
end

local RING = "fx.ring_emitter { rate = 600, lifetime = 1, velocity = { 0, 1, 0 } }"

t.case("the budget is never exceeded, and the lowest priority gives way first", function()
  for _, low_emitter in ipairs { false, RING } do
    local world = t.world(stream("low", "priority = -1,", low_emitter) .. stream("plain")
      .. stream("flash", "priority = 1,", "fx.emitter { modules = { fx.lifetime(9) } }"), { particle_budget = 1000 })
    local low, plain, flash = world:play("low"), world:play("plain"), world:play("flash")
    for _ = 1, 180 do
      assert(world:step(1 / 60))
      t.between(world:stats().particles, 0, 1000)
    end
    t.near({ plain:count(), low:count() }, { 600, 400 }, 10)
    t.equal(#low:particles(), low:count())
    assert(flash:emit(nil, { count = 700 }))
    t.equal({ flash:count(), plain:count(), low:count() }, { 700, 300, 0 })
    assert(world:set_particle_budget(100))
    t.equal({ flash:count(), world:stats().particles }, { 100, 100 })
  end
end)

t.case("equals share the budget, lose their newborn and not their old, and what is lost is counted", function()
  local world = t.world(stream("e", "", "fx.emitter { rate = 60 }"), { particle_budget = 1005 })
  local effects = {}
  for index = 1, 10 do effects[index] = world:play("e") end
  t.advance(world, 3)
  t.equal({ world:stats().particles, world:stats().over_budget }, { 1005, 1800 - 1005 })
  for _, effect in ipairs(effects) do
    t.between(effect:count(), 100, 101)
    t.equal(effect:particles()[100].id, 99)
  end
end)

t.case("a prewarm keeps to the budget, which is the same for any thread count", function()
  local function run(threads)
    local world = t.world(stream("e", "", "fx.emitter { rate = 1000, prewarm = 1, modules = { fx.lifetime(1) } }"),
      { particle_budget = 30000, threads = threads })
    for _ = 1, 50 do assert(world:play("e")) end
    t.equal(world:stats().particles, 30000)
    t.advance(world, 0.5)
    return world:hash()
  end
  t.equal(run(4), run(1))
end)

local SCALED = stream("e", "", [[fx.emitter { name = "rate", rate = 100, duration = 1 },
  fx.emitter { name = "one", bursts = { { count = 1 } }, triggers = { { on = "birth", emit = "child", count = 8 } } },
  fx.emitter { name = "child" }, fx.emitter { name = "fixed", bursts = { { count = 8 } }, scalable = false }]])

local function spawned(options, fps, extra, rate)
  local world = t.world(SCALED .. (extra or ""), options)
  assert(world:set_status { fps = fps })
  local effect = world:play("e")
  t.advance(world, 20, rate or 4)
  return { effect:count("rate"), effect:count("one"), effect:count("child"), effect:count("fixed") }
end

t.case("spawning is scaled by a reported frame rate and by detail, and never by the step alone", function()
  t.equal(spawned(), { 100, 1, 8, 8 })
  t.equal(spawned({}, 30), { 100, 1, 8, 8 })
  t.equal(spawned({}, 15), { 50, 1, 4, 8 })
  t.equal(spawned({}, 1), { 25, 1, 2, 8 })
  t.equal(spawned({ detail = "low" }, 15), { 25, 1, 2, 8 })
end)

t.case("a pack's spawn_scale takes up the built-in rule's", function()
  local rule = "fx.policy { spawn_scale = function(scale, status) return scale * status.fps / 5 end }"
  t.equal(spawned({}, 15, rule), { 150, 2, 24, 8 })
  t.equal(spawned({}, 0, rule), { 0, 0, 0, 8 })
end)

local AWAY, TOWARDS = { position = { 0, 0, -1000 } }, { position = { 0, 0, -1000 }, target = { 0, 0, 0 } }

t.case("only an effect that is far from a camera and out of its view sleeps", function()
  local world = t.world(stream("e") .. stream("never", "sleep_distance = math.huge,")
    .. stream("soon", "sleep_distance = 20,") .. stream("heard", 'events = { { time = 9, name = "x" } },')
    .. stream("wide", "", "fx.emitter { rate = 6000, modules = { fx.box { size = { 0, 0, 2000 } } } }"))
  local sleeps = {}
  for _, case in ipairs {
    { "e", 100, false }, { "e", 300, true }, { "e", -1000, false }, { "e", -6000, true }, { "never", 1e4, false },
    { "soon", 100, true }, { "heard", 300, false }, { "wide", 300, false },
  } do
    sleeps[world:play(case[1], { position = { 0, 0, case[2] } })] = case
  end
  sleeps[world:play("e", { position = { 1000, 0, -100 } })] = { "beside", -100, true }
  sleeps[world:play("e", { position = { 1000, 0, -400 } })] = { "beside", -400, false }
  t.advance(world, 0.1)
  t.equal(world:stats().effects_asleep, 0)
  assert(world:set_camera { position = { 0, 0, 0 } })
  t.advance(world, 0.1)
  for effect, case in pairs(sleeps) do t.equal(effect:asleep(), case[3], case[1] .. " at " .. case[2]) end
  t.equal(world:stats().effects_asleep, 4)
end)

t.case("a sleeper spawns nothing, and catches up when it is seen or read", function()
  local world = t.world(stream("e", "", "fx.emitter { rate = 60, modules = { fx.velocity { 0, 1, 0 } } }"))
  local effect = world:play("e")
  assert(world:set_camera(AWAY))
  t.advance(world, 5)
  t.equal(world:stats().spawned, 1)
  assert(world:set_camera(TOWARDS))
  t.equal({ effect:asleep(), world:stats().spawned }, { false, 300 })
  assert(world:set_camera(AWAY))
  t.advance(world, 5)
  t.truthy(effect:asleep())
  t.equal(effect:count(), 600)
  t.near(effect:particles()[1].position.y, 10 - 1 / 60, 1e-3)
end)

t.case("a sleeper finishes when it would have awake, whether it ends, is stopped or is reloaded", function()
  local function finish(camera, emitter, action)
    local source = stream("e", "", emitter)
    local world = t.world(source)
    local effect, steps, slept = world:play("e"), 0, false
    assert(world:set_camera(camera))
    while #world:events() == 0 and steps < 2000 do
      assert(world:step(1 / 60))
      steps, slept = steps + 1, slept or effect:asleep()
      if steps == 100 and action == "stop" then assert(effect:stop()) end
      if steps == 100 and action == "reload" then
        t.script((source:gsub("duration = 9", "duration = 3")))
        assert(world:reload())
      end
    end
    t.equal(slept, camera == AWAY)
    return steps
  end
  local emitter = "fx.emitter { rate = 20, duration = 9, modules = { fx.lifetime(fx.range(1, 4)) } }"
  for _, action in ipairs { "none", "stop", "reload" } do
    t.near(finish(AWAY, emitter, action), finish(TOWARDS, emitter, action), 1, action)
  end
end)

t.case("a sleeper's particles give way to its equals that are awake, but not to lower priorities", function()
  for _, case in ipairs { { "priority = 0,", 600 }, { "priority = 1,", 0 } } do
    local world = t.world(stream("far", case[1]) .. stream("near"), { particle_budget = 600 })
    local far = world:play("far")
    t.advance(world, 2)
    assert(world:set_camera(AWAY))
    local near = world:play("near", AWAY)
    t.advance(world, 2)
    t.truthy(far:asleep())
    t.near(near:count(), case[2], 10)
  end
end)

t.case("a sleeper catches up before a parameter changes, and sleeps on if it is set to the same", function()
  local world = t.world(stream("e", "params = { rate = 10 },", 'fx.emitter { rate = fx.param("rate") }'))
  local effect = world:play("e")
  assert(world:set_camera(AWAY))
  t.advance(world, 5)
  assert(effect:set("rate", 10))
  t.truthy(effect:asleep())
  assert(effect:set("rate", 100))
  t.advance(world, 1)
  t.equal(effect:count(), 5 * 10 + 100)
end)

t.run(...)
