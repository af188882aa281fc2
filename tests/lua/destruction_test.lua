-- Objects that break whole, the budget, debris and queries, through the host's API.
local d = require("destruction_helpers")
local t = require("harness")

t.case("an object has no fragments until its health is gone, and breaks once", function()
  local world = d.world(d.crate())
  local user = {}
  local crate = assert(world:place("crate", { position = { 1, 2, 3 }, id = "gate", user = user }))
  assert(crate:damage(99.5))
  t.equal({ crate:state(), crate:health(), crate:fragments() }, { "intact", 0.5, {} })
  assert(crate:damage(0.5, { point = { 1, 2.5, 3 }, normal = { 0, 1, 0 } }))
  t.equal({ crate:state(), #crate:fragments(), world:stats().fragments }, { "broken", 24, 24 })
  t.near(d.mass(crate), 1000, 0.1)
  assert(crate:damage(100))
  local events = world:events()
  t.equal({ #events, events[1].type, events[2].type, events[3].type }, { 3, "damaged", "damaged", "broken" })
  t.truthy(events[3].object == crate and events[3].user == user)
  t.near(events[2].position, { 1, 2.5, 3 })
  t.equal({ events[1].amount, crate.id, crate.name }, { 99.5, "gate", "test:crate" })
end)

t.case("fragments leave with a linear impulse from the centre, plus the object's velocity", function()
  local world = d.world(d.crate())
  local crate = assert(world:place("crate", { position = { 1e5, 0, 0 } }))
  assert(crate:move(nil, nil, { 0, 0, 2 }))
  assert(crate:damage(100))
  for _, fragment in ipairs(crate:fragments()) do
    local at = { x = fragment.position.x - 1e5, y = fragment.position.y, z = fragment.position.z }
    local factor = 5 * (1 - d.length(at) / 1.5) / d.length(at)
    t.near(fragment.velocity, { at.x * factor, at.y * factor, at.z * factor + 2 }, 2e-3)
  end
end)

t.case("a leaning cone whose centre is just over its base of twelve corners stands still", function()
  for turn = 1, 16 do
    local lines, base = {}, {}
    for i = 1, 12 do
      local angle = (i - 1) * math.pi / 6
      lines[i], base[i] = ("v %f 0 %f"):format(math.cos(angle) / 2, math.sin(angle) / 2), i
    end
    lines[13] = ("v %f 0.6 %f"):format(1.8 * math.cos(2.4 * turn), 1.8 * math.sin(2.4 * turn))
    for i = 1, 12 do lines[13 + i] = ("f %d %d 13"):format(i % 12 + 1, i) end
    t.file("cone.obj", table.concat(lines, "\n") .. "\nf " .. table.concat(base, " ") .. "\n")
    local world = t.world('fx.destructible { name = "cone", fragments = "cone.obj", impulse = { strength = 0 } }')
    assert(world:collider { shape = "plane" })
    assert(assert(world:place("cone")):damage(100))
    t.advance(world, 0.6)
    t.equal(world:stats().fragments_asleep, 1)
  end
end)

local function spins(keys, seed, id)
  local world = d.world(d.crate(keys), { seed = seed })
  local crate, list = assert(world:place("crate", { id = id })), {}
  assert(crate:damage(100))
  for index, fragment in ipairs(crate:fragments()) do list[index] = fragment.angular_velocity end
  return list
end

t.case("tumble spins what a break pushes, by the object's id or else the world's seed", function()
  local sum = { x = 0, y = 0, z = 0 }
  for _, spin in ipairs(spins("tumble = 8", 1)) do
    t.between(d.length(spin), 4 - 1e-4, 8 + 1e-4)
    sum = { x = sum.x + spin.x, y = sum.y + spin.y, z = sum.z + spin.z }
  end
  t.between(d.length(sum), 0, 3 * 6 * math.sqrt(24), "three deviations of a random walk")
  t.equal(spins("tumble = 8", 1), spins("tumble = 8", 1))
  t.truthy(spins("tumble = 8", 1)[1].x ~= spins("tumble = 8", 2)[1].x)
  t.equal(spins("tumble = 8", 1, "gate"), spins("tumble = 8", 2, "gate"))
  t.equal(d.length(spins("", 1)[1]), 0)
  t.equal(d.length(spins("tumble = 8, impulse = { strength = 0 }", 1)[1]), 0)
  local world = t.world()
  t.fails("tumble must be from 0 to 50", world:mount(t.script(d.crate("tumble = -1"))))
  world:errors()
end)

t.case("a deterministic world finds the far end of an object that has yet to load", function()
  local world = d.world(d.crate("mesh = fx.box_mesh { 200, 2, 2 }"), { deterministic = true })
  assert(world:place("crate"))
  t.near(world:raycast({ 90, 5, 0 }, { 90, -5, 0 }).point, { 90, 1, 0 }, 1e-3)
end)

t.case("density, scale, mass_scale and an impulse in N s decide mass and speed", function()
  local world = d.world([[fx.destructible { name = "row", fragments = "row.obj", density = 10,
    impulse = { strength = 160, radius = 4, as_velocity = false }, overrides = { C = { mass_scale = 2 } } }]])
  local row = assert(world:place("row", { scale = 2, rotation = { roll = math.pi / 2 } }))
  assert(row:damage(100))
  local pieces = d.by_name(row)
  t.near({ pieces.A.mass, pieces.C.mass }, { 80, 160 }, 1e-2)
  t.near(pieces.C.position, { 0, 2, 0 }, 1e-4)
  t.near(pieces.A.velocity, { 0, -1, 0 }, 1e-3)
  t.near(pieces.C.velocity, { 0, 0.5, 0 }, 1e-3)
end)

t.case("an object is gone after its lifespan, unless that is for ever", function()
  local world = d.world(d.crate("", "crate", 2) .. d.crate("lifespan = math.huge", "relic", 2))
  local crate, relic = assert(world:place("crate")), assert(world:place("relic", { position = { 9, 0, 0 } }))
  assert(crate:damage(100) and relic:damage(100))
  world:events()
  t.advance(world, 9.75, 4)
  t.equal(crate:state(), "broken")
  t.advance(world, 0.5, 4)
  t.equal({ crate:state(), crate:fragments(), relic:state(), d.events(world) }, { "gone", {}, "broken", "gone" })
end)

t.case("ten crates break at once, a hundred take ten frames, and none jumps the queue", function()
  local world = d.world(d.crate() .. d.crate("", "chip", 2))
  local crates = d.line(world, "crate", 100, 3)
  for _, crate in ipairs(crates) do assert(crate:damage(100)) end
  local chip = assert(world:place("chip", { position = { 0, 9, 0 } }))
  assert(chip:damage(100))
  t.equal({ d.count(crates, "broken"), d.count(crates, "queued"), world:stats().queued_breaks }, { 10, 90, 91 })
  local steps = 0
  while crates[100]:state() == "queued" do
    local before = d.count(crates, "broken")
    assert(world:step(1 / 60))
    steps = steps + 1
    t.between(d.count(crates, "broken") - before, 0, 10)
    t.equal(crates[d.count(crates, "broken")]:state(), "broken")
    t.equal(chip:state(), "queued")
  end
  t.between(steps, 9, 10)
end)

t.case("one larger than the budget goes when nothing has been spent, and a removed one leaves the queue", function()
  local world = d.world(d.crate(), { fragment_budget = 10 })
  local crates = d.line(world, "crate", 3, 3)
  for _, crate in ipairs(crates) do assert(crate:damage(100)) end
  t.equal({ crates[1]:state(), crates[2]:state() }, { "broken", "queued" })
  assert(crates[2]:remove())
  t.equal({ world:stats().queued_breaks, crates[2]:state(), crates[2]:health() }, { 1, "gone", 0 })
  t.fails("", crates[2]:damage(1))
  t.advance(world, 2 / 60)
  t.equal({ crates[3]:state(), world:stats().fragments }, { "broken", 48 })
end)

t.case("the budget can be turned off, and max_fragments caps the total", function()
  local world = d.world(d.crate(), { fragment_budget = math.huge, max_fragments = 300 })
  local crates = d.line(world, "crate", 20, 3)
  assert(world:radial_damage { origin = { 0, 0, 0 }, radius = 100, amount = 100, falloff = "constant" })
  t.equal(d.count(crates, "queued") + d.count(crates, "intact"), 0)
  t.between(world:stats().fragments, 276, 300)
end)

t.case("there is no debris at 15 FPS, in a wave of 100, at low detail or on a dedicated server", function()
  local function made(options, status)
    local world = d.world(d.crate(), options)
    assert(world:set_status(status or {}))
    local debris = assert(world:debris("crate", { position = { 0, 1, 0 } }))
    t.equal(debris:state(), world:stats().fragments > 0 and "broken" or "gone")
    t.equal(world:messages(), {})
    return world:stats().fragments
  end
  t.equal({ made({}, { fps = 15 }), made({}, { fps = 15.01 }) }, { 0, 24 })
  t.equal({ made({}, { wave_size = 100 }), made({}, { wave_size = 99 }) }, { 0, 24 })
  t.equal(made({ large_wave = 5 }, { wave_size = 5 }), 0)
  t.equal({ made({ detail = "low" }), made({ role = "dedicated" }) }, { 0, 0 })
  t.equal({ made({ role = "client" }), made({ role = "server" }) }, { 24, 24 })
end)

t.case("without a report, FPS comes from the steps", function()
  local world = d.world(d.crate())
  t.advance(world, 5, 10)
  t.equal(assert(world:debris("crate")):state(), "gone")
  t.advance(world, 2, 60)
  t.equal(assert(world:debris("crate")):state(), "broken")
end)

t.case("debris that has not loaded is skipped, and a preload starts at 70% health", function()
  local world = d.world(d.crate(), { debris_loading = "skip" })
  t.equal({ world:preload("crate", { health_fraction = 0.71 }) }, { true, false })
  assert(world:wait_for_assets())
  t.equal(world:stats().meshes_loaded, 0)
  t.equal({ world:preload("crate", { health_fraction = 0.7 }) }, { true, true })
  assert(world:wait_for_assets())
  local debris = assert(world:debris("crate", { user = "door" }))
  t.equal({ debris:state(), world:events()[1].user }, { "broken", "door" })
  t.equal(assert(d.world(d.crate(), { debris_loading = "skip" }):debris("crate")):state(), "gone")
end)

t.case("a damaged object never has more health than a whole one", function()
  local strong, weak = d.world(d.crate("health = 100")), d.world(d.crate("health = 50"))
  assert(assert(strong:place("crate", { id = 1 })):damage(10))
  local crate = assert(weak:place("crate", { id = 1 }))
  assert(weak:restore(strong:snapshot()))
  t.equal(crate:health(), 50)
  assert(crate:damage(10))
  t.equal(crate:health(), 40)
end)

t.case("a radial impulse is measured to the centre of mass, and a fragment at the speed limit takes none", function()
  local world = d.world('fx.destructible { name = "row", fragments = "row.obj", impulse = { strength = 0 } }',
    { max_impulse_speed = 10 })
  local row = assert(world:place("row"))
  assert(row:damage(100))
  assert(world:radial_impulse { origin = { -2, 0, 0 }, radius = 2.5, strength = 5, as_velocity = true })
  local pieces = d.by_name(row)
  t.near({ pieces.A.velocity.x, pieces.B.velocity.x, pieces.C.velocity.x }, { 3, 1, 0 }, 1e-4)
  assert(row:impulse("A", { 1000, 0, 0 }) and row:impulse(pieces.B, { 0, 2000, 0 }))
  assert(row:impulse(pieces.C.index, { 0, 0, 10001 }) and row:impulse("C", { 0, 0, -5000 }))
  assert(world:radial_impulse { origin = { -2, 0, 0 }, radius = 9, strength = 1000, falloff = "constant" })
  pieces = d.by_name(row)
  t.near(pieces.A.velocity, { 5, 0, 0 }, 1e-3)
  t.near(pieces.B.velocity, { 2, 2, 0 }, 1e-3)
  t.near(pieces.C.velocity, { 0, 0, 10.001 }, 1e-3)
  t.fails('has no fragment "a" (did you mean "A"?)', row:impulse("a", { 0, 0, 0 }))
end)

t.case("raycast and overlap give the objects that place returned", function()
  local world = d.world(d.crate())
  local crates = d.line(world, "crate", 3, 3)
  local ground = assert(world:collider { shape = "plane", normal = { 0, 1, 0 }, offset = -2, user = "ground" })
  assert(world:wait_for_assets())
  local hit = world:raycast({ 3, 5, 0 }, { 3, -5, 0 })
  t.truthy(hit.object == crates[2])
  t.near({ hit.point.y, hit.normal.y, hit.distance }, { 0.5, 1, 4.5 })
  t.equal(world:overlap { origin = { 5, 0, 0 }, radius = 2 }, { crates[3], crates[2] })
  assert(crates[2]:damage(100))
  t.equal(world:raycast({ 3, 5, 0 }, { 3, -5, 0 }), nil)
  t.equal(world:overlap { origin = { 3, 0, 0 }, radius = 1 }, {})
  hit = world:raycast({ 3, 5, 0 }, { 3, -5, 0 }, { colliders = true })
  t.equal({ hit.collider, hit.user, hit.distance }, { ground, "ground", 7 })
  hit = world:raycast({ 3, 5, 0 }, { 3, -5, 0 }, { fragments = true })
  t.truthy(hit.object == crates[2] and hit.fragment)
end)

t.case("every shape of collider is where it is put, and can be moved and removed", function()
  local quad = { { -1, 1, -1 }, { 1, 1, -1 }, { 1, 1, 1 }, { -1, 1, 1 } }
  for _, shape in ipairs {
    { shape = "plane", offset = 1 },
    { shape = "box", size = { 2, 5, 5 }, rotation = { roll = math.pi / 2 } },
    { shape = "box", size = 1, center = { 0, 0.5, 0 } },
    { shape = "sphere", radius = 1 },
    { shape = "capsule", radius = 0.25, height = 2 },
    { shape = "mesh", vertices = quad, triangles = { { 1, 2, 4 }, { 2, 3, 4 } } },
    { shape = "mesh", vertices = { -1, 1, -1, 2, 1, -1, 0, 1, 2 }, indices = { 1, 2, 3 } },
    { shape = "mesh", vertices = { { -1, 1, -1 }, { 2, 1, -1 }, { 0, 1, 2 } } },
    { shape = "mesh", mesh = t.file("block.obj", d.cubes { { "block", 0, 0, 0, 2 } }) },
  } do
    local world = t.world()
    local collider = assert(world:collider(shape))
    local function top() return world:raycast({ 0, 9, 0 }, { 0, -9, 0 }, { colliders = true }) end
    t.near(top().point.y, 1, 1e-4, shape.shape)
    assert(collider:move { 0, 2 + (shape.center and 0.5 or 0), 0 })
    assert(world:step(1 / 60))
    t.near(top().point.y, 3, 1e-4, shape.shape)
    assert(collider:remove())
    t.equal(top(), nil)
    t.fails("", collider:teleport { 0, 0, 0 })
  end
end)

t.case("fragments come to rest on a collider, and fall when it goes", function()
  local world = t.world(d.crate("lifespan = 60", "crate", 6))
  local ground = assert(world:collider { shape = "plane" })
  local crate = assert(world:place("crate", { position = { 0, 0.5, 0 } }))
  assert(crate:damage(100))
  t.advance(world, 6)
  t.equal(world:stats().fragments_asleep, 6)
  assert(ground:remove())
  t.advance(world, 1)
  for _, fragment in ipairs(crate:fragments()) do t.near(fragment.velocity.y, -9.81, 0.7) end
end)

t.case("a mistake in a call is raised at the caller's line, and bad data is returned", function()
  local world = d.world(d.crate())
  t.contains(t.raises('place has no option "postion" (did you mean "position"?)',
    function() world:place("crate", { postion = {} }) end), "destruction_test.lua:")
  t.raises('role cannot be "sever" (did you mean "server"?)', function() t.world(nil, { role = "sever" }) end)
  t.raises("fragment_budget must be 0 or more", function() t.world(nil, { fragment_budget = -1 }) end)
  t.raises('shape cannot be "cube"', function() world:collider { shape = "cube" } end)
  t.raises('a sphere collider has no option "size"', function() world:collider { shape = "sphere", size = 1 } end)
  t.raises("a corner must be a whole number from 1 to 3, not 0",
    function() world:collider { shape = "mesh", vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, indices = { 0, 1, 2 } } end)
  t.raises("amount must be a number, not nil", function() world:radial_damage { origin = { 0, 0, 0 }, radius = 1 } end)
  t.fails('"test:crate"', world:place("crat"))
  t.fails("no such file", world:collider { shape = "mesh", mesh = t.path("none.obj") })
  t.contains(world:errors()[1], "none.obj")
  t.fails("", assert(world:place("crate")):damage(0 / 0))
end)

t.run(...)
