local h = require("fx_helpers")
local t = require("harness")

local G = 10
local FALLS = "fx.gravity { 0, -10, 0 }, "

local function from(place, velocity)
  return ("fx.box { size = 0, center = { %s } }, fx.velocity { %s }, "):format(place, velocity or "0, 0, 0")
end

local function quad(a, b, c, d) return { shape = "mesh", vertices = { a, b, c, d }, indices = { 1, 2, 3, 1, 3, 4 } } end

-- Three floors at y = 0. The plane takes the vectorised path, and the others the general one.
local FLOORS = {
  plane = { shape = "plane", normal = { 0, 1, 0 }, offset = 0 },
  box = { shape = "box", size = { 100, 1, 100 }, position = { 0, -0.5, 0 } },
  mesh = quad({ -50, 0, -50 }, { -50, 0, 50 }, { 50, 0, 50 }, { 50, 0, -50 }),
}

local function play(modules, colliders, emitter, options)
  local world, made = t.world(h.effect(modules, emitter)), {}
  for index, collider in ipairs(colliders) do made[index] = assert(world:collider(collider)) end
  return world, assert(world:play("e", options)), made
end

-- Steps, and lists the first particle's impacts.
local function watch(world, effect, seconds, rate)
  local impacts = {}
  for _ = 1, seconds * rate do
    world:step(1 / rate)
    local own = effect:particles()[1].payloads.collide
    impacts[#impacts + 1] = own.impacts > 0 and own or nil
  end
  return impacts
end

local function only(impacts)
  t.equal(#impacts, 1, "impacts")
  return impacts[1]
end

t.case("a bounce is swept, scales the speed across the surface, and reports a point on it", function()
  for name, floor in pairs(FLOORS) do
    for _, rate in ipairs({ 4, 60 }) do
      local world, effect = play(from("0, 2.3, 0", "3, -5, 0")
        .. "fx.collide { radius = 0.1, bounce = 0.5, friction = 0.2 }",
        { floor })
      local impact = only(watch(world, effect, 1, rate))
      t.near(impact.point, { 1.32, 0, 0 }, 1e-4, name)
      t.near(impact.normal, { 0, 1, 0 }, 1e-4, name)
      t.near(impact.velocity, { 3, -5, 0 }, 1e-4, name)
      local slide = 3 - 0.2 * 7.5
      t.near(effect:particles()[1].position, { 1.32 + 0.56 * slide, 0.1 + 0.56 * 2.5, 0 }, 1e-3, name)
    end
  end
end)

t.case("a dropped particle rises to the square of its bounce", function()
  for name, floor in pairs(FLOORS) do
    local world, effect = play(from("0, 5, 0") .. FALLS .. "fx.collide { bounce = 0.6 }", { floor })
    t.advance(world, 1.6)
    t.near(effect:particles()[1].position.y, 5 * 0.36, 0.01, name)
  end
end)

t.case("it comes to rest at any frame rate, stops reporting, and falls when its support goes", function()
  for name, floor in pairs(FLOORS) do
    for _, rate in ipairs({ 4, 30, 240 }) do
      local world, effect, made = play(from("0, 1, 0", "1, 0, 0") .. FALLS
        .. "fx.spin(3), fx.collide { radius = 0.05, bounce = 0.9 }", { floor })
      t.between(#watch(world, effect, 10, rate), 1, 30, name)
      local before = effect:particles()[1]
      t.equal(watch(world, effect, 2, rate), {}, name)
      local p = effect:particles()[1]
      t.near(p.position, { before.position.x, 0.05, 0 }, 1e-4, name)
      t.equal({ p.payloads.collide.resting, p.rotation }, { 1, before.rotation }, name)
      made[1]:remove()
      t.advance(world, 1, rate)
      t.near(effect:particles()[1].velocity, { 0, -G, 0 }, 1e-3, name)
      t.equal(effect:particles()[1].payloads.collide.resting, 0)
    end
  end
end)

t.case("friction stops a slide in v^2 / 2 mu g, and holds on a slope up to its angle", function()
  for name, floor in pairs(FLOORS) do
    local world, effect = play(from("0, 0.1, 0", "4, 0, 0") .. FALLS .. "fx.collide { radius = 0.1, friction = 0.5 }",
      { floor })
    t.advance(world, 2, 240)
    t.near(effect:particles()[1].position.x, 16 / (2 * 0.5 * G), 0.02, name)
  end
  for friction, speed in pairs({ [0.8] = 0, [0.5] = G * (0.6 - 0.5 * 0.8) }) do
    local world, effect = play(FALLS .. ("fx.collide { friction = %g }"):format(friction),
      { { shape = "plane", normal = { 0.6, 0.8, 0 } } })
    t.advance(world, 1)
    t.near(effect:particles()[1].velocity, { 0.8 * speed, -0.6 * speed, 0 }, 1e-3)
  end
end)

t.case("kill ends a particle at its first contact, and stick holds it there while the wall stands", function()
  for name, floor in pairs(FLOORS) do
    local world, effect = play(from("0, 1.05, 0", "0, -2, 0") .. "fx.collide { kill = true }", { floor })
    t.advance(world, 0.5)
    t.equal(effect:count(), 1, name)
    t.advance(world, 0.05)
    t.equal(effect:count(), 0, name)
  end
  local world, effect, made = play(from("0, 0, 0", "600, 0, 0") .. FALLS .. "fx.collide { stick = true, radius = 0.1 }",
    { { shape = "plane", normal = { -1, 0, 0 }, offset = -1 } })
  t.equal(#watch(world, effect, 1, 60), 1)
  t.near(effect:particles()[1].position, { 0.9, 0, 0 }, 1e-3)
  made[1]:remove()
  t.advance(world, 1)
  t.near(effect:particles()[1].velocity.y, -G, 1e-3)
end)

t.case("the point is on a sphere's surface, at 100 km, in either space and under scale and rotation", function()
  for _, space in ipairs({ "world", "local" }) do
    local world, effect = play(from("0.3, 0, 0", "0, 0, -5") .. "fx.collide { radius = 0.1, bounce = 1, friction = 0 }",
      { { shape = "sphere", radius = 0.8, position = { 1e5 - 4.8, 0, 0 } } },
      ("bursts = { { count = 1 } }, space = %q"):format(space),
      { position = { 1e5, 0, 0 }, scale = 2, rotation = { yaw = math.pi / 2 } })
    local point = only(watch(world, effect, 1, 60)).point
    t.near(point, space == "world" and { -4.16, 0, -0.48 } or { 0.24, 0, -2.08 }, 1e-3, space)
    t.near(effect:particles()[1].velocity, { -10 + 16 * 0.8, 0, -16 * 0.6 }, 0.01, space)
  end
end)

t.case("nothing leaks from a room of thin walls, a corner of planes or a sharp groove", function()
  local room, planes = {}, {}
  for axis = 1, 3 do
    for side = -1, 1, 2 do
      local function corner(u, v)
        local place = {}
        place[axis], place[axis % 3 + 1], place[(axis + 1) % 3 + 1] = side, u, v
        return place
      end
      room[#room + 1] = quad(corner(-1, -1), corner(-1, 1), corner(1, 1), corner(1, -1))
      planes[#planes + 1] = { shape = "plane", normal = corner(0, 0), offset = -1 }
    end
  end
  local groove = { quad({ 0, -1, -9 }, { 0, -1, 9 }, { 1, 9, 9 }, { 1, 9, -9 }),
    quad({ 0, -1, -9 }, { 0, -1, 9 }, { -1, 9, 9 }, { -1, 9, -9 }), unpack(planes, 3) }
  for name, walls in pairs({ room = room, planes = planes, groove = groove }) do
    for _, rate in ipairs({ 5, 60 }) do
      local world, effect = play([[fx.cone { angle = 3.2, speed = fx.range(1, 300) }, fx.gravity { 3, -10, 2 },
        fx.collide { bounce = fx.range(0, 1), friction = fx.range(0, 0.1) }]], walls, "bursts = { { count = 150 } }")
      t.advance(world, 2, rate)
      t.equal(effect:count(), 150)
      for _, p in ipairs(effect:particles()) do
        t.near(p.position, { 0, 0, 0 }, 1, name)
        if walls == groove then t.between(math.abs(p.position.x), 0, (p.position.y + 1) / 10, name) end
      end
    end
  end
end)

t.case("a particle in a groove slides along it in silence", function()
  local world, effect = play(from("0.1, 1, 0", "0, 0, 2") .. FALLS
    .. "fx.collide { radius = 0.1, bounce = 0, friction = 0 }",
    { { shape = "plane", normal = { 0.96, 0.28, 0 } }, { shape = "plane", normal = { -0.96, 0.28, 0 } } })
  t.advance(world, 1)
  t.equal(watch(world, effect, 1, 60), {})
  t.near(effect:particles()[1].position, { 0, 0.1 / 0.28, 4 }, 2e-3)
end)

t.case("a moving collider bats a particle that it would pass in one step, and carries a resting one", function()
  local world, effect, made = play("fx.collide { bounce = 0.5 }",
    { { shape = "box", size = { 0.02, 2, 2 }, position = { -1, 0, 0 } } })
  world:step(0.1)
  made[1]:move({ 1, 0, 0 })
  world:step(0.1)
  t.near(effect:particles()[1].velocity, { 30, 0, 0 }, 1e-2)

  world, effect, made = play(from("1, 0.01, 0") .. FALLS .. "fx.collide { friction = 1 }", { FLOORS.box })
  t.advance(world, 0.5)
  for step = 1, 60 do
    made[1]:move({ 0, step / 60 - 0.5, 0 }, { yaw = step / 600 })
    t.equal(watch(world, effect, 1 / 60, 60), {})
  end
  t.near(effect:particles()[1].position, { math.cos(0.1), 1, -math.sin(0.1) }, 5e-3)
end)

t.case("a local effect that moves does not carry its particles through a wall", function()
  local world, effect = play("fx.collide { bounce = 0 }",
    { quad({ 1, -1, -1 }, { 1, -1, 1 }, { 1, 1, 1 }, { 1, 1, -1 }) },
    'bursts = { { count = 1 } }, space = "local"')
  world:step(0.1)
  effect:move({ 3, 0, 0 })
  world:step(0.1)
  t.near(effect:particles()[1].position, { 1, 0, 0 }, 1e-3)
end)

t.case("a script sees the impacts of the move before, and a prewarm collides", function()
  local world, effect = play(from("0, 1, 0") .. FALLS .. [[fx.collide { bounce = 0 }, fx.module { name = "m",
    uses = { "collide" }, payload = "float seen;",
    update = function(_, own, ctx) own.seen = own.seen + ctx.payloads.collide.impacts end } {}]], { FLOORS.plane },
    "bursts = { { count = 1 } }, prewarm = 5")
  world:step(1 / 60)
  t.equal(effect:particles()[1].payloads.m.seen, 1)
  t.near(effect:particles()[1].position.y, 0, 1e-3)
end)

t.case("a destructible is solid while it stands", function()
  local world = t.world([[fx.destructible { name = "crate", mesh = fx.box_mesh { 1, 1, 1 },
    fragments = fx.voronoi { pieces = 4 } }
    ]] .. h.effect(from("0, 1, 0") .. FALLS .. "fx.collide {}"))
  local crate, effect = assert(world:place("crate")), assert(world:play("e"))
  world:wait_for_assets()
  t.advance(world, 2)
  t.near(effect:particles()[1].position.y, 0.5, 1e-3)
  crate:damage(1000)
  t.advance(world, 1)
  t.near(effect:particles()[1].velocity.y, -G, 0.2)
end)

t.case("whole blocks over a lone floor, level or not, end where they do when each is swept alone", function()
  for _, case in ipairs { { 0, "" }, { 0, "fx.wind { velocity = { 1, 0, 0 } }," }, { 0.2, "" } } do
    local function run(doubled)
      local world = t.world(([[fx.effect { name = "e", emitters = { fx.emitter { bursts = { { count = 200 } },
        modules = { fx.box { center = { 0, 1, 0 } }, fx.cone { angle = 1.5, speed = 2 }, fx.spin(3), fx.gravity(), %s
          fx.collide { radius = fx.range(0, 0.1), bounce = fx.range(0.2, 0.5) } } } } }]]):format(case[2]))
      for _ = 1, doubled and 2 or 1 do -- a particle that can reach two planes is swept alone
        assert(world:collider { shape = "plane", normal = { case[1], 1, 0 }, offset = -0.5 })
      end
      local effect = world:play("e", { seed = 3 })
      t.advance(world, 4)
      return effect:particles()
    end
    local together, alone, apart = run(false), run(true), 0
    for index, p in ipairs(together) do
      local a, b = p.position, alone[index].position
      t.equal({ p.payloads.collide.resting, p.rotation_rate }, { 1, 0 })
      t.near(p.velocity, { 0, 0, 0 }, 0)
      t.near(case[1] * a.x + a.y, case[1] * b.x + b.y, 1e-3)
      if math.abs(a.x - b.x) + math.abs(a.z - b.z) > 0.01 then apart = apart + 1 end
    end
    t.between(apart, 0, 2, "a rounding can decide whether a bounce is the last")
  end
end)

t.run(...)
