-- Sub-emitters, and the events that triggers give the game.
local h = require("fx_helpers")
local t = require("harness")

---Source for an effect "e" with the emitters "parent" and "child".
local function family(parent, child, effect)
  return ([[fx.effect { name = "e", %s emitters = {
    fx.emitter { name = "parent", %s },
    fx.emitter { name = "child", %s } } }]]):format(effect or "", parent, child or "modules = { fx.lifetime(100) }")
end

local function play(source, options, world_options)
  local world = t.world(source, world_options)
  return world, assert(world:play("e", options))
end

local function named(world, name)
  local found = {}
  for _, event in ipairs(world:events()) do
    if event.type == name then found[#found + 1] = event end
  end
  return found
end

local ONE = "bursts = { { count = 1 } }, "
local ROCKET = ONE .. "modules = { fx.lifetime(0.53), fx.velocity { 0, 10, 0 }, fx.color { 1, 0.5, 0.25, 0.5 } }, "

t.case("children start where and when their parent died, at any frame rate", function()
  for _, rate in ipairs { 240, 60, 7, 4, 1 } do
    local world, effect = play(family(ROCKET .. [[triggers = {
      { on = "death", emit = "child", count = 3, inherit_velocity = 0.5, inherit_color = true } }]],
      "modules = { fx.lifetime(10), fx.velocity { 2, 0, 0 }, fx.color { 0.5, 1, 1, 1 } }"))
    t.advance(world, 1, rate)
    t.equal(effect:count(), 3)
    for _, child in ipairs(effect:particles("child")) do
      t.near(child.position, { 2 * 0.47, 5.3 + 5 * 0.47, 0 }, 1e-3, rate .. " Hz")
      t.near(child.life, 0.047, 1e-4)
      t.near(child.color, { 0.5, 0.5, 0.25, 1 })
    end
  end
end)

t.case("the same holds at 100 km, in either space, turned and scaled", function()
  for _, spaces in ipairs { { "world", "world" }, { "local", "world" }, { "world", "local" }, { "local", "local" } } do
    local world, effect = play(family(ROCKET .. ([[space = "%s",
      triggers = { { on = "death", emit = "child", inherit_velocity = 0.5, event = "bang" } }]]):format(spaces[1]),
      ('space = "%s", modules = { fx.velocity { 2, 0, 0 } }'):format(spaces[2])),
      { position = { 1e5, 0, 0 }, rotation = { roll = math.pi / 2 }, scale = 2 })
    t.advance(world, 1)
    local what = table.concat(spaces, " to ")
    t.near(effect:particles("child")[1].position, { 1e5 - 2 * (5.3 + 5 * 0.47), 4 * 0.47, 0 }, 1e-3, what)
    local event = named(world, "bang")[1]
    t.near(event.position, { 1e5 - 10.6, 0, 0 }, 1e-3, what)
    t.near(event.velocity, { -20, 0, 0 }, 1e-3, what)
  end
end)

t.case("each birth and death is told once, even of lives inside one step, a long step or a prewarm", function()
  local function source(extra)
    return family(extra .. [[rate = 100, duration = 50, max = 16, modules = { fx.lifetime(0.005) }, triggers = {
      { on = "birth", event = "born" }, { on = "death", event = "died", emit = "child" } }]], "max = 8192")
  end
  for _, case in ipairs { { "", 60 }, { "", 4 }, { "", 0.5 }, { "", 1 / 52 }, { "prewarm = 45,", 4 } } do
    local world, effect = play(source(case[1]))
    t.advance(world, 52, case[2])
    local counts = { born = 0, died = 0 }
    for _, event in ipairs(world:events()) do counts[event.type] = counts[event.type] + 1 end
    t.equal(counts, { born = 5000, died = 5000 }, case[1] .. case[2] .. " Hz")
    t.equal(effect:count("child"), 5000)
    t.equal(world:stats().events_dropped + world:stats().dropped, 0)
  end
end)

t.case("children of a birth start with the parent's place and velocity, also when the game emits", function()
  local world, effect = play(family([[modules = { fx.velocity { 0, 3, 0 }, fx.gravity { 0, -10, 0 } },
    triggers = { { on = "birth", emit = "child", count = 2, inherit_velocity = true } }]]))
  assert(effect:emit("parent", { position = { 1, 2, 3 } }))
  t.equal(effect:count("child"), 2)
  t.advance(world, 1)
  t.near(effect:particles("child")[1].position, { 1, 5, 3 }, 1e-3)
end)

t.case("a collision is told once, on the surface, and its children stand on the normal", function()
  for _, rate in ipairs { 60, 5 } do
    local world, effect = play(family(ONE .. [[
      modules = { fx.velocity { 4, 0, 1 }, fx.collide { kill = true } },
      triggers = { { on = "collision", emit = "child", event = "hit", inherit_velocity = 0.5 },
        { on = "death", event = "died" }, { on = "collision", event = "hard", min_speed = 4.05 } }]],
      "modules = { fx.velocity { 0, 1, 0 } }"))
    assert(world:collider { shape = "plane", normal = { -1, 0, 0 }, offset = -1 })
    t.advance(world, 1, rate)
    local events = world:events()
    t.equal(#events, 2)
    for _, event in ipairs(events) do t.near(event.position, { 1, 0, 0.25 }, 2e-3, event.type) end
    local hit = events[1].type == "hit" and events[1] or events[2]
    t.near(hit.normal, { -1, 0, 0 })
    t.near(hit.velocity, { 4, 0, 1 })
    t.near(effect:particles("child")[1].position, { 1 - 3 * 0.75, 0, 0.25 + 0.5 * 0.75 }, 2e-3)
  end
end)

t.case("a module's ctx.emit fires the triggers of that name, and on_event sees a trigger's event", function()
  local world, effect = play([[
    local fuse = fx.module { name = "fuse", update = function(p, own, ctx)
      if p.position.y > 0.99 then ctx.emit("pop") p:kill() end end }
  ]] .. family(ONE .. [[modules = { fx.velocity { 0, 2, 0 }, fuse {} }, triggers = {
    { on = "pop", emit = "child", count = 4, event = "heard" }, { on = "other", emit = "child" } }]], nil,
    [[params = { speed = 0 }, on_event = function(effect, event)
      if event.type == "heard" then effect:set("speed", event.velocity.y) end end,]]))
  t.advance(world, 1)
  t.equal(effect:count(), 4)
  t.near(effect:particles("child")[1].position, { 0, 1, 0 }, 1e-4)
  t.near(effect:particles("child")[1].life, 0.5 / 100, 1e-5)
  t.near(effect:get("speed"), 2)
  t.equal(#named(world, "pop"), 1)
end)

t.case("chance and a range of counts are drawn for each parent", function()
  local world, effect = play(family([[max = 4000, bursts = { { count = 4000 } }, modules = { fx.lifetime(0.1) },
    triggers = { { on = "death", emit = "child", chance = 0.25, count = fx.range(1, 3), event = "x" } }]],
    "max = 9000"))
  t.advance(world, 0.2)
  local fired = #named(world, "x")
  t.near(fired, 1000, 4 * math.sqrt(4000 * 0.25 * 0.75))
  t.near(effect:count("child"), 2 * fired, 4 * math.sqrt(fired * 2 / 3))
end)

t.case("a ring emitter takes children, each at its own age", function()
  local world, effect = play([[fx.effect { name = "e", emitters = {
    fx.ring_emitter { name = "ring", lifetime = 10, velocity = { 1, 0, 0 } },
    fx.emitter { bursts = { { count = 50 } }, modules = { fx.lifetime(fx.range(0.1, 0.9)), fx.velocity { 0, 1, 0 } },
      triggers = { { on = "death", emit = "ring", count = 2 } } } } }]])
  t.advance(world, 1, 4)
  t.equal(effect:count("ring"), 100)
  for _, child in ipairs(effect:particles("ring")) do t.near(child.position.x + child.position.y, 1, 2e-3) end
end)

t.case("an effect finishes only after its children, which come even once it is stopped", function()
  local world, effect = play(family(ROCKET .. 'triggers = { { on = "death", emit = "child" } }',
    "modules = { fx.lifetime(1) }"))
  t.advance(world, 0.1)
  assert(effect:stop())
  t.advance(world, 1.4)
  t.truthy(effect:alive())
  t.advance(world, 0.05)
  t.equal(#named(world, "finished"), 1)
end)

t.case("a cycle ends after its generations, across a reload too", function()
  local source = family(ONE .. [[modules = { fx.lifetime(0.1) },
    triggers = { { on = "death", emit = "child", count = 2, generations = 4 } }]],
    'modules = { fx.lifetime(0.1) }, triggers = { { on = "death", emit = "parent", count = 2, generations = 4 } }')
  local world, effect = play(source)
  t.advance(world, 0.25)
  t.script(source:gsub("modules = {", "modules = { fx.drag(fx.range(1, 2)),"))
  assert(world:reload())
  t.equal(effect:count("parent"), 4)
  t.advance(world, 0.3)
  t.equal({ effect:alive(), world:stats().spawned }, { false, 1 + 2 + 4 + 8 + 16 })
end)

t.case("a chain that would explode inside one step is cut off, and counted", function()
  local world, effect = play(family(ONE .. [[max = 100, modules = { fx.lifetime(1e-6) }, triggers = {
    { on = "birth", emit = "parent", count = 1e9, generations = 64 } }]]))
  t.advance(world, 0.1)
  t.equal(effect:alive(), false)
  t.between(world:stats().spawned, 100, 17 * 100 + 1)
  t.truthy(world:stats().dropped > 1e6)
end)

t.case("triggers past the limit of a step are counted", function()
  local world, effect = play(family([[max = 70000, bursts = { { count = 70000 } }, modules = { fx.lifetime(0.02) },
    triggers = { { on = "death", emit = "child" } }]], "max = 70000"))
  t.advance(world, 0.05)
  t.equal({ effect:count(), world:stats().events_dropped }, { 65536, 70000 - 65536 })
end)

t.case("children and events are the same for any thread count", function()
  local function run(threads)
    local world = play(family([[max = 30000, bursts = { { count = 30000 } },
      modules = { fx.lifetime(fx.range(0.01, 0.3)), fx.cone { angle = 1, speed = 5 } },
      triggers = { { on = "death", emit = "child", chance = 0.3 }, { on = "death", event = "x", chance = 0.01 } }]],
      "max = 30000, modules = { fx.sphere { radius = 1 } }"), nil, { threads = threads })
    t.advance(world, 0.15)
    local places = {}
    for index, event in ipairs(world:events()) do places[index] = event.position.x end
    t.truthy(#places > 50)
    return { world:hash(), places }
  end
  t.equal(run(4), run(1))
end)

t.case("a trigger that cannot work is refused at its line", function()
  for trigger, message in pairs {
    ['on = "death", emit = "chidl"'] = 'no emitter "chidl" in its effect to emit into (did you mean "child"?)',
    ['on = "daeth", emit = "child"'] = 'no module that could emit it (did you mean "death"?)',
    ['on = "collision", emit = "child"'] = "but no collide module",
    ['on = "death"'] = "no emit and no event",
    ['on = "death", event = "finished"'] = 'cannot call an event "finished"',
    ['on = "death", emit = "child", cuont = 1'] = 'did you mean "count"',
    ['on = "death", emit = "child", count = -1'] = '"count"',
    ['emit = "child"'] = "triggers[1].on is missing",
  } do
    t.contains(h.refused(message, family(("rate = 1,\ntriggers = { { %s } }"):format(trigger))), "test.lua:3:")
  end
  h.refused('is a ring emitter, so it cannot have "triggers"',
    'fx.effect { name = "e", emitters = { fx.ring_emitter { triggers = { { on = "death", event = "x" } } } } }')
  h.refused("keep no colour of their own", [[fx.effect { name = "e", emitters = { fx.ring_emitter { name = "r" },
    fx.emitter { triggers = { { on = "death", emit = "r", inherit_color = true } } } } }]])
end)

t.case("each of a particle's impacts in one step is told, for any thread count", function()
  local function run(rate, count, threads)
    local world = play(family(([[max = %d, bursts = { { count = %d } }, modules = { fx.lifetime(0.49),
      fx.velocity { 0, -20, 0 }, fx.collide { radius = 0.05, bounce = 1, friction = 0 } },
      triggers = { { on = "collision", event = "hit", chance = %g, emit = "child" } }]]):format(count, count,
      1 / count)), nil, { threads = threads })
    assert(world:collider { shape = "plane", offset = -0.3 })
    assert(world:collider { shape = "plane", normal = { 0, -1, 0 }, offset = -0.3 })
    t.advance(world, 0.6, rate)
    return named(world, "hit"), world:hash()
  end
  for _, rate in ipairs { 240, 60, 10 } do
    local hits = run(rate, 1, 1)
    t.equal(#hits, 20) -- at 0.0125 s, and each 0.025 s after
    for index, hit in ipairs(hits) do t.near(hit.position, { 0, index % 2 == 1 and -0.3 or 0.3, 0 }, 1e-4) end
  end
  t.equal(select(2, run(10, 8200, 4)), select(2, run(10, 8200, 1)))
end)

t.case("a particle collides in the step in which it dies of age, but not after its death", function()
  for _, shape in ipairs { { shape = "plane", offset = -1.25 },
    { shape = "box", size = { 9, 1, 9 }, position = { 0, -1.75, 0 } } } do
    -- It lands at 0.12 s.
    for _, case in ipairs { { 0.15, false, 1, -0.9 }, { 0.15, true, 1, -1.2 }, { 0.11, false, 0, -1.1 } } do
      for _, rate in ipairs { 240, 10, 5 } do
        local world = play(family(ONE .. ([[modules = { fx.lifetime(%g), fx.velocity { 0, -10, 0 },
          fx.collide { radius = 0.05, bounce = 1, kill = %s } },
          triggers = { { on = "collision", event = "hit" }, { on = "death", event = "end" } }]]):format(case[1],
          case[2])))
        assert(world:collider(shape))
        t.advance(world, 0.2, rate)
        local events = world:events()
        t.equal(#events, case[3] + 2, "with the effect's finish")
        for _, event in ipairs(events) do
          if event.type == "end" then t.near(event.position.y, case[4], case[3] == 0 and 0.051 or 1e-3) end
        end
      end
    end
  end
end)

t.case("a death in a kill volume is on its boundary, at any frame rate", function()
  for _, volume in ipairs {
    "kill_plane { center = { 0, -1, 0 } }",
    "kill_plane { center = { 0, -1, 0 }, normal = { 0, -2, 0 }, outside = true }",
    "kill_sphere { center = { 0.3, -1.4, 0 }, radius = 0.5 }", "kill_sphere { radius = 1, outside = true }",
    "kill_box { center = { 0, -1.1, 0 }, size = { 1, 0.2, 1 } }", "kill_box { size = { 1, 2, 1 }, outside = true }",
    "attractor { center = { 0, -1.25, 0 }, strength = 0, kill_radius = 0.25 }",
  } do
    for _, rate in ipairs { 240, 10 } do
      local world = play(family(([[rate = 50, duration = 0.2, modules = { fx.velocity { 0, -31, 0 }, fx.%s },
        triggers = { { on = "death", event = "end" } }]]):format(volume)))
      t.advance(world, 0.5, rate)
      local deaths = named(world, "end")
      t.equal(#deaths, 10, volume)
      for _, death in ipairs(deaths) do t.near(death.position, { 0, -1, 0 }, 1e-4, volume) end
    end
  end
end)

t.case("trails and ribbons take children and fire triggers as sprites do", function()
  local function run(render)
    local world, effect = play(family(([[rate = 20, render = fx.%s {}, modules = { fx.lifetime(0.52),
      fx.velocity { 0, 2, 0 } }, triggers = { { on = "death", emit = "child", count = 3 } }]]):format(render),
      ("render = fx.%s {}, modules = { fx.lifetime(1), fx.velocity { 1, 0, 0 } }"):format(render)))
    t.advance(world, 2)
    local places = {}
    for _, p in ipairs(effect:particles("child")) do places[p.id] = { p.position.x, p.position.y } end
    t.equal(effect:count("child"), 60)
    return places
  end
  t.equal(run("trail"), run("sprite"))
  t.equal(run("ribbon"), run("sprite"))
end)

t.run(...)
