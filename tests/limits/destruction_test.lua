local rows = require("rows")
local d = require("destruction_helpers")
local h = require("fx_helpers")
local t = require("harness")

local function crate(keys, name)
  return rows.mount('fx.effect { name = "e" } ' .. d.crate(keys, name, 2), { trusted = true })
end

rows.refuses("A destructible's `overrides`", function(n)
  return crate(("overrides = { %s }"):format(rows.times(n, "p# = { health = 1 }")))
end)

rows.case("A pattern for fragments' names", function(most)
  for _, format in ipairs { "overrides = { %s = { health = 1 } }",
    'effects = { { effect = "e", fragments = "%s" } }' } do
    rows.edge(most, function(n) return crate(format:format(("p"):rep(n))) end)
  end
end)

rows.refuses("A destructible's name, with its `pack:`", function(n) return crate("", ("n"):rep(n - #"test:")) end)

rows.refuses("A destructible's `effects`", function(n)
  return crate(("effects = { %s }"):format(rows.times(n, '{ effect = "e" }')))
end)

rows.refuses("The `count` of one of those", function(n)
  return crate(('effects = { { effect = "e", count = %d } }'):format(n))
end)

rows.refuses("`density`, and other settings with no lower limit of their own", function(n)
  return crate("density = " .. n)
end, { says = "1e9", step = 64 })

-- The two pieces of a crate, a step after it has broken.
local function pieces(keys, options)
  local world = d.world(d.crate(keys, nil, 2), options)
  local object = assert(world:place("crate"))
  assert(object:damage(100) and world:step(1 / 60))
  return object:fragments()
end

rows.case("`tumble`, and any fragment's spin", function(most)
  rows.edge(most, function(n) return crate("tumble = " .. n) end)
  local world = d.world(d.crate("impulse = { strength = 900, radius = 100 }, restitution = 1", nil, 8))
  world:collider { shape = "plane", normal = { 0, 1, 0 }, offset = -3 }
  local object, fastest = assert(world:place("crate")), 0
  assert(object:damage(100))
  for _ = 1, 5 do
    assert(world:step(1 / 60))
    for _, piece in ipairs(object:fragments()) do fastest = math.max(fastest, d.length(piece.angular_velocity)) end
  end
  t.near(fastest, most, 0.001)
end)

rows.case("A fragment's speed", function(most)
  for over = -1, 1 do
    local piece = pieces(("impulse = { strength = %d, radius = 1e8 }"):format(most + over))[1]
    t.near(d.length(piece.velocity), math.min(most + over, most), 0.01)
  end
end)

rows.in_c("Vertices of a fragment's hull", "engine/geometry/hull.h", "TP_HULL_MOST_VERTICES = %d,")
rows.in_c("Debris objects that one pack's hooks have at once", "tests/unit/destruction/budget_test.c",
  "->objects, %d);")
rows.in_c("A server's unsent messages, at 50 bytes for a break", "tests/unit/destruction/replication_test.c",
  '"%d MiB of messages are unsent"', 2 ^ 20)

rows.case("`fx.damage` and its kin by one pack in a step; fewer if they reach objects", function(most)
  for over = 0, 1 do
    local world = d.world(d.crate() .. ([[fx.effect { name = "e", on_start = function()
      for _ = 2, %d do fx.radial_damage { origin = { 99, 0, 0 }, radius = 1, amount = 1 } end
      fx.radial_damage { origin = { 0, 0, 0 }, radius = 1, amount = 1, falloff = "constant" }
    end }]]):format(most + over))
    local object = assert(world:place("crate"))
    assert(world:wait_for_assets() and world:play("e"))
    t.equal(object:health(), 99 + over)
    assert(world:step(0.01))
    t.equal(object:health(), 99)
  end
end)

rows.case("Those that wait", function(most)
  for over = 0, 1 do
    local world = d.world(([[fx.effect { name = "e", on_start = function()
      for _ = 1, %d do fx.radial_damage { origin = { 0, 0, 0 }, radius = 1, amount = 1 } end
    end }]]):format(4096 + most + over), { trusted = true })
    assert(world:play("e"))
    t.equal(#world:errors(), over)
  end
end, true)

rows.case("Steps in a row that those calls fill, breaking nothing", function(most)
  local world = d.world(d.crate("health = 1e7, on_damage = function(object) fx.damage(object, 1) end"))
  assert(assert(world:place("crate")):damage(1))
  t.advance(world, (most - 1) / 60) -- The call above fills the first.
  t.equal(world:errors(), {})
  t.advance(world, 1 / 60)
  t.contains(h.only(world:errors()), "test.lua:1: fx.damage: hooks are setting one another off without end")
end)

rows.run("Destruction", ...)
