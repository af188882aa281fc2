-- Objects that break in parts, and the records that carry their damage between worlds.
local d = require("destruction_helpers")
local t = require("harness")

t.case("a hit falls off linearly to each fragment's contact, and touches no other object", function()
  local world = d.world(d.wall())
  local wall, other = assert(world:place("wall")), assert(world:place("wall"))
  t.equal({ #wall:fragments(), d.loose(wall), world:stats().fragments }, { 3, "", 0 })
  d.hit(wall, 10, 0.25)
  local pieces = d.by_name(wall)
  t.near({ pieces.A.health, pieces.B.health, pieces.C.health, wall:health() }, { 17.5, 10, 12.5, 990 }, 1e-3)
  t.equal({ d.by_name(other).B.health, other:health() }, { 20, 1000 })
end)

t.case("a fragment detaches at 0 health, with its damage times damage_to_impulse up to max_impulse", function()
  local world = d.world(d.wall("density = 10, partial = { radius = 0.25 }"))
  local wall = assert(world:place("wall"))
  d.hit(wall, 19.5, 0)
  t.equal(d.loose(wall), "")
  d.hit(wall, 0.5, 0)
  d.hit(wall, 60, 1)
  local pieces = d.by_name(wall)
  t.equal({ d.loose(wall), wall:state() }, { "B C", "intact" })
  t.near(pieces.B.velocity, { 0, 0, -0.5 * 2 / 10 }, 1e-4)
  t.near(pieces.C.velocity, { 0, 0, -100 / 10 }, 1e-3)
  local events = world:events()
  t.equal({ events[#events].type, events[#events].fragment }, { "detached", pieces.C.index })
end)

t.case("the most specific override wins, and either flag keeps a fragment from detaching", function()
  local world = d.world(d.wall([[fragments = "tower.obj", partial = { radius = 9 }, overrides = {
    Top = { health = 1, only_on_full_destruction = false }, ["T*"] = { health = 2, mass_scale = 3 },
    ["Top*"] = { health = 5 }, ["*"] = { health = 4, only_on_full_destruction = true },
    ["B?se"] = { ignore_damage = true, only_on_full_destruction = false } }]]))
  local tower = assert(world:place("wall"))
  local pieces = d.by_name(tower)
  t.near({ pieces.Top.health, pieces.Middle.health, pieces.Top.mass }, { 1, 4, 3000 }, 0.01)
  d.hit(tower, 500, 0, 1)
  t.equal(d.loose(tower), "Top")
  d.hit(tower, 500, 0, 1)
  t.equal({ tower:state(), d.loose(tower) }, { "broken", "Middle Top" })
end)

t.case("a fragment's lifespan starts when it detaches", function()
  local world = d.world(d.wall("lifespan = 2, partial = { radius = 0.25 }"))
  local wall = assert(world:place("wall"))
  d.hit(wall, 20, -1)
  t.advance(world, 1, 4)
  d.hit(wall, 20, 1)
  t.advance(world, 1.25, 4)
  t.equal({ d.loose(wall), #wall:fragments(), wall:state() }, { "C", 2, "intact" })
end)

t.case("with support, what loses its last connection to an anchor falls", function()
  for support, expected in pairs { [true] = "Middle Top", [false] = "Middle" } do
    local world = d.world(d.wall(([[fragments = "tower.obj", partial = { radius = 0.25, support = %s },
      overrides = { ["Base*"] = { ignore_damage = true } }]]):format(support)))
    local tower = assert(world:place("wall"))
    d.hit(tower, 20, 0, 1)
    t.equal(d.loose(tower), expected)
  end
end)

t.case("a check warns when nothing can detach", function()
  local world = d.world(d.wall("fragment = {}"))
  assert(world:check_destructible("wall"))
  t.contains(world:warnings()[1], "detach")
  t.equal(world:destructibles(), { "test:wall" })
end)

local SOURCE = d.wall("partial = { radius = 0.25 }") .. d.crate()

local function machine(role)
  local world = d.world(SOURCE, { role = role })
  return world, assert(world:place("wall", { id = 7 })),
    assert(world:place("crate", { id = "gate", position = { 9, 0, 0 } }))
end

t.case("an object is rebuilt from its record alone", function()
  local world, wall = machine("standalone")
  d.hit(wall, 20, -1)
  d.hit(wall, 5, 1)
  assert(wall:unload())
  local again = assert(world:place("wall", { id = 7 }))
  t.equal({ again:health(), d.by_name(again).A, d.by_name(again).C.health, again.id }, { 975, nil, 15, 7 })
end)

t.case("only the server's messages damage a client's objects, and a duplicate does nothing twice", function()
  local server, wall, crate = machine("dedicated")
  local client, client_wall, client_crate = machine("client")
  assert(client_crate:damage(100))
  t.equal(client_crate:health(), 100)
  d.hit(wall, 20, 1)
  assert(crate:damage(100))
  local messages = server:messages()
  t.equal({ server:messages(), server:stats().fragments }, { {}, 0 })
  for _ = 1, 2 do
    for _, message in ipairs(messages) do assert(client:receive(message)) end
  end
  assert(client:wait_for_assets() and client:step(1 / 60))
  t.equal({ d.loose(client_wall), client_crate:state(), client:stats().fragments }, { "C", "broken", 25 })
  t.fails("", client:receive(messages[1]:sub(1, -2)))
  t.fails("", client:receive(""))
end)

t.case("a snapshot hides what was broken, and a damaged one is refused whole", function()
  local server, wall, crate = machine("server")
  d.hit(wall, 20, 1)
  assert(crate:damage(100))
  local bytes = assert(server:snapshot())
  local late, late_wall, late_crate = machine("client")
  t.fails("", late:restore(bytes:sub(1, -2)))
  t.equal({ late_crate:state(), #late_wall:fragments() }, { "intact", 3 })
  assert(late:restore(bytes) and late:step(1 / 60))
  t.equal({ late_crate:state(), #late_wall:fragments(), late:stats().fragments }, { "broken", 2, 0 })
end)

t.run(...)
