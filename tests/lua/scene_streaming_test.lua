-- Which cells load and run, in what order, and what their actors remember.
local t = require("harness")
local s = require("scene_helpers")

local AWAY = { 0, 0, 1e4 }

local function states(world) return s.field(world, "state") end

local function count_in(world, state)
  local count = 0
  for _, cell in ipairs(world:cells()) do count = count + (cell.state == state and 1 or 0) end
  return count
end

t.case("range is measured to a cell's content, in three dimensions, and includes its end", function()
  local world = s.world([[fx.scene { name = "s", grids = { near = { range = 10 } }, actors = {
    dot("edge", 256), dot("past", -256.001), dot("above", { 0, 300, 0 }), dot("corner", { 0, 200, 200 }),
    dot("wide", 1000, { bounds = { min = { -750, 0, 0 }, max = { 0, 0, 0 } } }), dot("near", 11, { grid = "near" }),
    dot("sky", 1e6, { always_loaded = true }),
  } }]])
  t.equal(count_in(world, "unloaded"), 7)
  assert(world:wait_for_assets())
  t.equal({ count_in(world, "activated"), states(world).sky }, { 1, "activated" })
  world:source()
  assert(world:wait_for_assets())
  t.equal(states(world), {
    edge = "activated", past = "unloaded", above = "unloaded", corner = "unloaded", wide = "activated",
    near = "unloaded", sky = "activated",
  })
  world:source { range_scale = 1.2 }
  assert(world:wait_for_assets())
  t.equal(count_in(world, "activated"), 7)
end)

t.case("a cell wants the lower of its highest layer and its highest source", function()
  local names = { "unloaded", "loaded", "activated" }
  local world = s.world([[fx.scene { name = "s", layers = { a = "unloaded", b = "unloaded" },
    actors = { dot("x", 0, { layers = { "a", "b" } }) } }]])
  for case = 0, 80 do
    local pick = {}
    for digit = 1, 4 do pick[digit] = math.floor(case / 3 ^ (digit - 1)) % 3 + 1 end
    assert(world:set_layer("a", names[pick[1]]) and world:set_layer("b", names[pick[2]]))
    local one, two = world:source { state = names[pick[3]] }, world:source { state = names[pick[4]] }
    t.advance(world, 1 / 60)
    local expected = names[math.min(math.max(pick[1], pick[2]), math.max(pick[3], pick[4]))]
    t.equal(states(world).x, expected)
    t.equal(world:actor("x") ~= nil, expected == "activated")
    assert(one:remove() and two:remove())
  end
  t.fails('no layer is called "bb" (did you mean "b"?)', world:set_layer("bb", "loaded"))
  t.raises('did you mean "activated"', function() world:set_layer("a", "active") end)
end)

t.case("a layer that is set before the scene loads keeps that state", function()
  local world = t.world(s.KINDS .. [[fx.scene { name = "s", layers = { a = "unloaded" },
    actors = { dot("x", 0, { layers = { "a" }, always_loaded = true }) } }]])
  assert(world:set_layer("a", "activated") and world:load_scene("s") and world:wait_for_assets())
  t.truthy(world:actor("x"))
end)

t.case("cells load four at a time, by priority, then level, then distance", function()
  local world = s.world([[
    local actors = { dot("large", 1900, { bounds = { min = { 0, 0, 0 }, max = { 200, 0, 0 } } }) }
    for i = 1, 9 do
      actors[#actors + 1] = dot("low" .. i, 1300 - 130 * i)
      actors[#actors + 1] = i <= 4 and dot("high" .. i, 9000 + 400 * i) or nil
    end
    fx.scene { name = "s", grids = { main = { range = 2000 } }, actors = actors }]])
  world:source { priority = -1 }
  world:source { position = { 9000, 0, 0 } }
  local arrived = {}
  for step = 1, 4 do
    t.advance(world, 1 / 60)
    for name, state in pairs(states(world)) do arrived[name] = arrived[name] or state ~= "unloaded" and step or nil end
  end
  t.equal(arrived, {
    high1 = 1, high2 = 1, high3 = 1, high4 = 1, large = 2, low9 = 2, low8 = 2, low7 = 2, low6 = 3, low5 = 3, low4 = 3,
    low3 = 3, low2 = 4, low1 = 4,
  })
end)

local CROWD = [[
  local actors = {}
  for i = 1, 200 do actors[i] = dot("a" .. i, 0, { references = i > 190 and { "a60" } or nil }) end
  fx.scene { name = "s", actors = actors }]]

t.case("activation keeps to its budget but never parts a cluster, and waiting ignores it", function()
  local world = s.world(CROWD)
  local source = world:source()
  t.advance(world, 1 / 60)
  t.equal({ world:stats().effects, states(world).a1 }, { 70, "loaded" })
  t.truthy(world:actor("a60") and world:actor("a200"))
  assert(world:set_activation_budget(0))
  t.advance(world, 2 / 60)
  t.equal(world:stats().effects, 72)
  assert(world:wait_for_assets())
  t.equal({ world:stats().effects, states(world).a1 }, { 200, "activated" })
  s.teleport(world, source, AWAY)
  t.equal(world:stats().effects, 0)
end)

t.case("a source that wavers on the border loads a cell once, and keeps it to the end of the margin", function()
  local world = s.world('fx.scene { name = "s", actors = { dot("a", 0) } }')
  local source = world:source { position = { 257, 0, 0 } }
  t.advance(world, 0.1)
  t.equal(world:actor("a"), nil)
  s.teleport(world, source, { 256, 0, 0 })
  local first = assert(world:actor("a"))
  for _, x in ipairs({ 257, 255, 270, 281.5 }) do
    s.teleport(world, source, { x, 0, 0 })
    t.equal(world:actor("a"), first)
  end
  s.teleport(world, source, { 281.7, 0, 0 })
  t.equal({ first:alive(), states(world).a }, { false, "unloaded" })
end)

local CRATES = [[fx.scene { name = "s", actors = {
  { name = "a", destructible = "crate", position = { 0, 5, 0 } },
  { name = "b", destructible = "crate", position = { 9, 5, 0 } },
  { name = "c", destructible = "crate", position = { 400, 5, 0 } }, { name = "torch", effect = "fire" },
} }]]

t.case("meshes are shared, load before anything runs, and are freed with their last user", function()
  local world = s.world(CRATES)
  local source = world:source { state = "loaded", position = { 200, 0, 0 } }
  assert(world:wait_for_assets())
  local loaded = world:stats().meshes_loaded
  t.truthy(loaded > 0)
  t.equal({ count_in(world, "loaded"), world:stats().objects, world:stats().effects }, { 2, 0, 0 })
  s.teleport(world, source, { 600, 0, 0 })
  t.equal({ count_in(world, "loaded"), world:stats().meshes_loaded }, { 1, loaded })
  s.teleport(world, source, AWAY)
  t.equal(world:stats().meshes_loaded, 0)
end)

t.case("a looping effect comes in warm, and the same whenever and wherever it does", function()
  local function arrive(x, seed, delay)
    local world = s.world(('fx.scene { name = "s", actors = { dot("a", %d, { effect = "fire" }) } }'):format(x),
      { seed = seed })
    t.advance(world, delay)
    world:source { position = { x, 0, 0 } }
    assert(world:wait_for_assets())
    t.between(world:actor("a"):count(), 49, 50)
    t.advance(world, 0.25)
    return world:actor("a"):particles()
  end
  local here, far = arrive(0, 1, 0), arrive(100000, 2, 1)
  t.equal(#far, #here)
  for index, particle in ipairs(here) do
    local at = particle.position
    t.near(far[index].position, { at.x + 100000, at.y, at.z }, 1e-6)
  end
end)

t.case("warming follows the lifetime that a script sets, and counts against the budget", function()
  local world = s.world([[
    local linger = fx.module { name = "linger", spawn = function(p) p.lifetime = 8 end }
    fx.effect { name = "slow", emitters = { fx.emitter { rate = 10, modules = { fx.lifetime(1), linger {} } } } }
    fx.scene { name = "s", actors = { dot("a", 0, { effect = "slow" }), dot("b", 0, { effect = "slow" }) } }]])
  world:source()
  t.advance(world, 1 / 60)
  t.between(world:actor("a"):count(), 79, 81)
  t.equal(world:actor("b"), nil)
end)

t.case("a loop of bursts is warm too, and a one-shot plays from its start each time", function()
  local world = s.world([[
    local function bursts(name, loop)
      fx.effect { name = name, emitters = { fx.emitter { duration = 1, loop = loop,
        bursts = { { time = 0.5, count = 10 } },
        modules = { fx.lifetime(2.75) } } } }
    end
    bursts("loop", true); bursts("once", false)
    fx.scene { name = "s", actors = { { name = "loop", effect = "loop" }, { name = "once", effect = "once" } } }]])
  local source = world:source()
  for _ = 1, 2 do
    s.teleport(world, source, { 0, 0, 0 })
    t.equal({ world:actor("loop"):count(), world:actor("once"):count() }, { 30, 0 })
    t.advance(world, 1)
    t.equal(world:actor("once"):count(), 10)
    t.advance(world, 3)
    t.equal(world:actor("once"):alive(), false)
    s.teleport(world, source, AWAY)
  end
end)

local function damaged_world(source, options)
  local world = s.world(source or CRATES, options)
  local viewer = world:source()
  assert(world:wait_for_assets())
  assert(world:actor("a"):damage(30) and world:actor("b"):damage(100))
  return world, viewer
end

local function check_damage(world)
  t.equal({ world:actor("a"):health(), world:actor("a"):state(), world:actor("b"):health() }, { 70, "intact", 0 })
  t.truthy(world:actor("b"):state() == "broken" or world:actor("b"):state() == "gone")
end

t.case("what was damaged stays damaged, and what was broken stays broken", function()
  local world, source = damaged_world()
  t.equal(world:stats().fragments, 6)
  s.teleport(world, source, AWAY)
  t.equal({ world:stats().objects, world:stats().fragments, world:actor("a") }, { 0, 0 })
  world:events()
  s.teleport(world, source, { 0, 0, 0 })
  check_damage(world)
  assert(world:unload_scene("s") and world:load_scene("s") and world:wait_for_assets())
  t.advance(world, 0.1)
  check_damage(world)
  t.equal({ world:stats().fragments, world:events() }, { 0, {} })
end)

t.case("unloading is safe during a load or a queued break", function()
  local world = s.world(CRATES, { fragment_budget = 1 })
  local source = world:source()
  for _ = 1, 5 do
    t.advance(world, 1 / 60)
    assert(world:unload_scene("s") and world:load_scene("s"))
  end
  assert(world:wait_for_assets())
  assert(world:actor("a"):damage(100) and world:actor("b"):damage(100))
  t.equal(world:actor("b"):state(), "queued")
  s.teleport(world, source, AWAY)
  t.advance(world, 0.1)
  t.equal({ world:stats().queued_breaks, world:stats().fragments, world:stats().meshes_loaded }, { 0, 0, 0 })
  s.teleport(world, source, { 0, 0, 0 })
  t.equal(world:actor("b"):health(), 0)
  assert(world:unload_scene("s"))
  t.fails("is not loaded", world:unload_scene("s"))
end)

t.case("an object that the host removed stays away, and an effect that it killed comes back", function()
  local world, source = damaged_world()
  assert(world:actor("b"):remove() and world:actor("torch"):kill())
  t.equal({ world:actor("b"), world:actor("torch") }, {})
  s.teleport(world, source, AWAY)
  s.teleport(world, source, { 0, 0, 0 })
  t.equal(world:actor("b"), nil)
  t.truthy(world:actor("torch"):alive())
end)

t.case("a broken actor that the host removes stays broken, until its damage is forgotten", function()
  local world, source = damaged_world()
  assert(world:actor("b"):remove())
  local joiner = s.world(CRATES, { role = "client" })
  joiner:source()
  assert(joiner:restore(world:snapshot()) and joiner:wait_for_assets())
  t.equal(joiner:actor("b"):state(), "broken")
  assert(world:unload_scene("s") and world:load_scene("s") and world:wait_for_assets())
  t.equal(world:actor("b"):state(), "broken")

  t.fails("is placed", world:forget_damage("b"))
  t.raises("an id", function() world:forget_damage() end)
  s.teleport(world, source, AWAY)
  assert(world:forget_damage("b"))
  s.teleport(world, source, { 0, 0, 0 })
  t.equal({ world:actor("b"):state(), world:actor("b"):health() }, { "intact", 100 })
  t.truthy(world:actor("a"):health() < 100)
end)

t.case("a reload keeps damage, leaves alone what has not changed, and moves the rest at once", function()
  local world = damaged_world()
  local torch, broken = world:actor("torch"), world:actor("b")
  local moved = CRATES:gsub("{ 0, 5, 0 }", "{ 0, 5, 200 }")
  t.script(s.KINDS .. moved:gsub('"torch"', '"new", effect = "mark" }, { name = %0'))
  assert(world:reload())
  check_damage(world)
  t.equal({ world:actor("torch"), world:actor("b"), world:stats().fragments }, { torch, broken, 6 })
  t.equal(s.homes(world).a.name, "main_0_0_1_0")
  t.truthy(world:actor("new"))

  t.script(s.KINDS:gsub("radius = 1", "radius = 100") .. CRATES)
  assert(world:reload())
  t.advance(world, 0.1)
  check_damage(world)
  t.equal({ world:actor("torch"), s.homes(world).torch.level, world:stats().effects }, { torch, 1, 1 })
end)

t.case("a reload that cannot be partitioned leaves the scene as it was, and unmounting unloads it", function()
  local world = damaged_world()
  t.script(s.KINDS .. CRATES:gsub('effect = "fire"', 'scene = "s"'))
  world:reload()
  t.advance(world, 0.1)
  t.contains(world:errors()[1], "contains itself")
  t.truthy(world:actor("torch"):alive())
  assert(world:unmount("test"))
  t.advance(world, 0.1)
  t.equal({ world:cells(), world:stats().effects, world:stats().objects }, { {}, 0, 0 })
end)

t.case("two scenes may use one name, and keep their damage apart", function()
  local world, source = damaged_world(CRATES .. CRATES:gsub('name = "s"', 'name = "other"'))
  assert(world:load_scene("other") and world:wait_for_assets())
  t.contains(world:warnings()[1], 'both have "a"')
  assert(world:actor("other/a"):damage(5))
  s.teleport(world, source, AWAY)
  s.teleport(world, source, { 0, 0, 0 })
  check_damage(world)
  t.equal({ world:actor("test:other/a"):health(), world:actor("other/b"):health() }, { 95, 100 })
  assert(world:unload_scene("s"))
  t.equal(world:actor("a"):health(), 95)
end)

t.case("scenes and sources follow a shift of the origin", function()
  local world = s.world([[
    fx.effect { name = "aim", params = { at = fx.point { 0, 0, 0 } }, emitters = { fx.emitter {} } }
    fx.scene { name = "in", actors = { { name = "b", effect = "aim", params = { at = { 1, 2, 3 } } } } }
    fx.scene { name = "s", actors = { dot("a", 0), { name = "in", scene = "in", position = { 5000, 0, 0 } } } }]])
  local source = world:source()
  assert(world:wait_for_assets())
  local first = world:actor("a")
  assert(world:shift_origin({ 4000, 0, 0 }) and world:wait_for_assets())
  t.equal(world:actor("a"), first)
  t.near(s.homes(world).a.bounds.min, { -4000, 0, 0 }, 0)
  s.teleport(world, source, { 1000, 0, 0 })
  t.equal(world:actor("a"), nil)
  t.near(world:actor("in/b"):get("at"), { 1001, 2, 3 }, 0)
end)

t.case("a message for an actor that is streamed out still takes effect", function()
  local server = damaged_world(CRATES, { role = "dedicated" })
  t.advance(server, 0.1)
  t.equal({ server:stats().particles, server:stats().fragments }, { 0, 0 })
  local client = s.world(CRATES, { role = "client" })
  for _, message in ipairs(server:messages()) do assert(client:receive(message)) end
  client:source()
  assert(client:wait_for_assets())
  t.equal({ client:actor("a"):state(), client:actor("b"):health(), client:stats().fragments }, { "intact", 0, 0 })

  local joiner = s.world(CRATES)
  assert(joiner:restore(server:snapshot()))
  joiner:source()
  assert(joiner:wait_for_assets())
  check_damage(joiner)
end)

t.case("a deterministic world streams alike on any number of threads", function()
  local function fly(threads)
    local world, hashes = s.world(CRATES, { deterministic = true, threads = threads }), {}
    local source = world:source()
    for step = 1, 60 do
      source:move({ 1000 - step * 20, 0, 0 })
      if world:actor("c") then world:actor("c"):damage(20) end
      t.advance(world, 1 / 60)
      hashes[step] = world:hash() .. count_in(world, "activated")
    end
    t.truthy(world:actor("torch"))
    return hashes
  end
  t.equal(fly(1), fly(3))
end)

t.case("an actor that cannot start is reported once, and the rest run", function()
  local world = s.world(CRATES)
  assert(world:place("crate", { id = "a" }) and world:place("crate", { id = "b" }))
  world:source()
  assert(world:wait_for_assets())
  local errors = world:errors()
  t.equal({ #errors, states(world).torch }, { 1, "activated" })
  t.contains(errors[1], 'actor "a" cannot start')
end)

t.case("an effect with triggers comes in with its children steady, and raises no events of its past", function()
  local world = s.world([[
    fx.effect { name = "rain", emitters = {
      fx.emitter { name = "drops", rate = 20, modules = { fx.lifetime(1) },
        triggers = { { on = "death", emit = "splash", count = 2, event = "drip" } } },
      fx.emitter { name = "splash", modules = { fx.lifetime(2) } } } }
    fx.scene { name = "s", actors = { dot("a", 0, { effect = "rain" }) } }]])
  world:source()
  assert(world:wait_for_assets())
  t.near({ world:actor("a"):count("drops"), world:actor("a"):count("splash") }, { 20, 80 }, 2)
  t.advance(world, 1)
  local drips = 0
  for _, event in ipairs(world:events()) do drips = drips + (event.type == "drip" and 1 or 0) end
  t.near(drips, 20, 1)
end)

t.run(...)
