-- When and where an emitter spawns, and how an effect starts and ends.
local t = require("harness")

local DT = 1 / 60

---Plays an effect whose one emitter has the Lua source `settings`.
local function play(settings, options)
  local world = t.world(([[fx.effect {
    name = "e", params = { amount = 0 }, emitters = { fx.emitter { name = "e", %s } },
  }]]):format(settings))
  return assert(world:play("e", options)), world
end

local function finishes(world)
  local count = 0
  for _, event in ipairs(world:events()) do count = count + (event.type == "finished" and 1 or 0) end
  return count
end

local function assert_evenly_spaced(particles, read, gap, tolerance)
  for index = 2, #particles do
    t.near(read(particles[index]) - read(particles[index - 1]), gap, tolerance, "gap " .. index)
  end
end

t.case("a rate below one a step still adds up", function()
  local effect, world = play("rate = 2.5")
  t.advance(world, 10.1)
  t.equal(effect:count(), 25)
end)

t.case("bursts fire at their times, and again in each loop", function()
  local effect, world = play([[duration = 1, loop = true,
    bursts = { { time = 0.5, count = 10 }, { time = 0, count = 1 } }]])
  world:step(0.1)
  for _, expected in ipairs { 11, 12, 22, 23 } do
    t.advance(world, 0.5)
    t.equal(effect:count(), expected)
  end
end)

t.case("spawning ends with the duration", function()
  local effect, world = play("rate = 100, duration = 0.505")
  t.advance(world, 2)
  t.equal({ effect:count(), effect:alive() }, { 50, true })
end)

t.case("a curve on the rate runs over the duration", function()
  local effect, world = play("rate = fx.curve { { 0, 0 }, { 1, 1000 } }, duration = 2")
  t.advance(world, 1)
  t.near(effect:count(), 250, 1)
  t.advance(world, 2)
  t.near(effect:count(), 1000, 1)
end)

t.case("the game sets a parameter at play and later", function()
  local effect, world = play('rate = fx.param("amount")', { params = { amount = 60 } })
  t.advance(world, 1)
  assert(effect:set("amount", 600))
  t.advance(world, 1)
  t.near(effect:count(), 660, 1)
end)

t.case("the total spawned does not depend on how time is sliced", function()
  local totals = {}
  for _, slices in ipairs { { 1 / 240 }, { 1 / 7 }, { 0.001, 0.2, 0.033 }, { 1.7 }, { 9.9 } } do
    local _, world = play([[rate = 37.3, duration = 0.8, loop = true, bursts = { { time = 0.2, count = 5 } },
      modules = { fx.lifetime(0.3) }]])
    local left, index = 9.9, 0
    while left > 0 do
      local dt = math.min(left, slices[index % #slices + 1])
      assert(world:step(dt))
      left, index = left - dt, index + 1
    end
    totals[#totals + 1] = world:stats().spawned
  end
  local expected = math.floor(37.3 * 9.9) + 13 * 5
  t.equal(totals, { expected, expected, expected, expected, expected })
end)

t.case("each particle has its own birth time within the step", function()
  for _, rate in ipairs { 5, 60, 240 } do
    local effect, world = play("rate = 100, modules = { fx.lifetime(10), fx.velocity { 0, 2, 0 } }")
    t.advance(world, 1, rate)
    t.near(effect:count(), 100, 1)
    assert_evenly_spaced(effect:particles(), function(p) return p.position.y end, -0.02, 1e-4)
    assert_evenly_spaced(effect:particles(), function(p) return p.life end, -0.001, 1e-5)
  end
end)

t.case("a fast emitter leaves an even trail at any frame rate", function()
  for _, settings in ipairs { "rate = 200", "per_meter = 2" } do
    for _, rate in ipairs { 7, 60, 500 } do
      local effect, world = play(settings)
      for step = 1, rate do assert(effect:move { 100 * step / rate, 0, 0 } and world:step(1 / rate)) end
      t.near(effect:count(), 200, 1)
      assert_evenly_spaced(effect:particles(), function(p) return p.position.x end, 0.5, 1e-3)
    end
  end
end)

t.case("rotation is interpolated within the step", function()
  local effect, world = play("rate = 200, modules = { fx.velocity { 1, 0, 0 } }")
  assert(effect:move(nil, { roll = 2 }) and world:step(0.1))
  t.near(effect:count(), 20, 1)
  assert_evenly_spaced(effect:particles(), function(p) return math.atan2(p.velocity.y, p.velocity.x) end, 0.1, 1e-3)
end)

t.case("a teleport leaves no trail and passes on no velocity", function()
  local effect, world = play("rate = 600, per_meter = 1, modules = { fx.inherit_velocity(1) }")
  assert(world:step(DT) and effect:teleport { 500, 0, 0 } and world:step(DT))
  t.equal(effect:count(), 20)
  for index, p in ipairs(effect:particles()) do
    t.near({ p.position.x, p.velocity.x }, { index <= 10 and 0 or 500, 0 })
  end
end)

t.case("particles inherit a share of the emitter's velocity", function()
  local effect, world = play("rate = 600, modules = { fx.inherit_velocity(0.5) }")
  assert(effect:move { 0, 0, 8 * DT } and world:step(DT))
  t.near(effect:particles()[5].velocity, { 0, 0, 4 })
end)

t.case("world particles stay behind, and local ones move and turn with the effect", function()
  for space, expected in pairs { world = { 2, 0, 0 }, ["local"] = { 10, 0, -2 } } do
    local effect, world = play(("space = %q, modules = { fx.box { size = { 0, 0, 0 }, center = { 1, 0, 0 } } }"):format(
      space), { scale = 2 })
    assert(effect:emit() and effect:move({ 10, 0, 0 }, { yaw = math.pi / 2 }) and world:step(DT))
    t.near(effect:particles()[1].position, expected, 1e-5, space)
    t.near(effect:particles()[1].size, { 2, 2, 2 })
  end
end)

t.case("emit spawns at once, at the place and with the velocity given", function()
  local effect = play("modules = { fx.velocity { 0, 1, 0 } }", { position = { 9, 9, 9 } })
  assert(effect:emit("e", { count = 3, position = { 1, 2, 3 }, velocity = { 5, 0, 0 } }))
  t.equal(effect:count(), 3)
  t.near(effect:particles()[3], { position = { 1, 2, 3 }, velocity = { 5, 1, 0 } })
end)

t.case("prewarm starts an effect in its steady state", function()
  local effect, world = play("rate = 100, prewarm = 5, modules = { fx.lifetime(2), fx.velocity { 0, 1, 0 } }")
  t.near(effect:count(), 200, 1)
  t.near(effect:particles()[1].position.y, 2, 0.011)
  t.equal(world:stats().time, 0)
end)

t.case("stop lets particles finish, and finished fires exactly once", function()
  local effect, world = play("rate = 60, modules = { fx.lifetime(1) }")
  t.advance(world, 0.5)
  assert(effect:stop() and effect:stop())
  t.advance(world, 0.9)
  t.equal({ effect:alive(), finishes(world), world:stats().spawned }, { true, 0, 30 })
  t.advance(world, 2)
  t.equal({ effect:alive(), effect:count(), finishes(world), world:stats().effects }, { false, 0, 1, 0 })
end)

t.case("kill removes the particles at once, with no event", function()
  local effect, world = play("rate = 60")
  assert(world:step(0.2) and effect:kill())
  t.equal(world:stats().particles, 0)
  world:step(0.2)
  t.equal(finishes(world), 0)
end)

t.case("an effect restarts while its old particles live, and then finishes once", function()
  local effect, world = play("bursts = { { time = 0, count = 10 } }, modules = { fx.lifetime(1) }")
  t.advance(world, 0.5)
  assert(effect:restart())
  t.advance(world, 0.25)
  t.near({ effect:count(), effect:particles()[1].life, effect:particles()[20].life }, { 20, 0.75, 0.25 })
  t.advance(world, 0.5)
  t.equal({ effect:count(), finishes(world) }, { 10, 0 })
  t.advance(world, 1)
  t.equal(finishes(world), 1)
end)

t.case("a kept effect finishes once and can start again", function()
  local effect, world = play("bursts = { { time = 0, count = 10 } }, modules = { fx.lifetime(0.1) }", { keep = true })
  t.advance(world, 1)
  t.equal({ effect:alive(), finishes(world) }, { false, 1 })
  assert(effect:restart() and world:step(DT))
  t.equal({ effect:alive(), (effect:count()) }, { true, 10 })
end)

t.case("instances differ unless they are given the same seed", function()
  local a, world = play("rate = 60, modules = { fx.sphere { radius = 1 } }")
  local b, c, d = world:play("e"), world:play("e", { seed = 7 }), world:play("e", { seed = 7 })
  t.advance(world, 0.2)
  t.truthy(a:particles()[1].position.x ~= b:particles()[1].position.x)
  t.equal(c:particles(), d:particles())
end)

t.case("a step of 10 minutes ends in the steady state, without a flood", function()
  local effect, world = play("rate = 500, max = 5000, modules = { fx.lifetime(2), fx.velocity { 0, 1, 0 } }")
  assert(world:step(600))
  t.near({ effect:count(), world:stats().spawned, world:stats().dropped }, { 1000, 300000, 0 }, 1)
  assert_evenly_spaced(effect:particles(), function(p) return p.position.y end, -0.002, 1e-4)
  world:step(DT)
  t.near(effect:count(), 1000, 1)
end)

t.case("a step of 0 changes nothing, and a negative, infinite or NaN step is refused", function()
  local effect, world = play("rate = 60, per_meter = 1, modules = { fx.gravity { 0, -1, 0 } }")
  assert(world:step(0.2) and effect:move { 50, 0, 0 })
  local hash, particles = world:hash(), effect:particles()
  assert(world:step(0))
  for _, dt in ipairs { -DT, 0 / 0, math.huge } do t.fails("step", world:step(dt)) end
  t.equal({ world:hash(), effect:particles(), world:stats().time }, { hash, particles, 0.2 })
end)

t.case("motion is as smooth after a week as in the first minute", function()
  local effect, world = play("rate = 90, modules = { fx.lifetime(1), fx.velocity { 0, 1, 0 } }")
  assert(world:step(7 * 24 * 3600))
  t.advance(world, 2)
  t.near(effect:count(), 90, 1)
  assert_evenly_spaced(effect:particles(), function(p) return p.position.y end, -1 / 90, 1e-5)
  t.near(effect:particles()[1].position.y - effect:particles()[1].old_position.y, DT)
end)

local DRIFT = "rate = 60, modules = { fx.sphere { radius = 1 }, fx.velocity { 0.2, 0, 0 }, fx.drag(0.1) }"

local function assert_offset(actual, expected, offset)
  t.equal(#actual, #expected)
  for index, p in ipairs(expected) do
    t.near(actual[index].position, { p.position.x + offset, p.position.y, p.position.z }, 1e-4)
  end
end

t.case("an effect behaves the same 100 km away, whether it starts or teleports there", function()
  local near, world = play(DRIFT, { seed = 1 })
  local far, moved = world:play("e", { seed = 1, position = { 1e5, 0, 0 } }), world:play("e", { seed = 1 })
  assert(moved:teleport { 1e5, 0, 0 })
  t.advance(world, 2)
  assert_offset(far:particles(), near:particles(), 1e5)
  assert_offset(moved:particles(), near:particles(), 1e5)
end)

t.case("an effect that travels 100 km keeps its precision", function()
  local effect, world = play("rate = 60, modules = { fx.lifetime(0.5), fx.velocity { 0.2, 0, 0 } }")
  for step = 1, 600 do assert(effect:move { 1e5 * step / 600, 0, 0 } and world:step(DT)) end
  t.advance(world, 2)
  assert_evenly_spaced(effect:particles(), function(p) return p.position.x end, -0.2 * DT, 1e-4)
end)

t.case("shift_origin moves particles, effects and the camera, and leaves no trail", function()
  local settings = "per_meter = 1, lods = { { distance = 50, rate = 0 } }, " .. DRIFT
  local plain, plain_world = play(settings)
  local shifted, world = play(settings)
  for _, each in ipairs { plain_world, world } do
    assert(each:set_camera { position = { 0, 0, 5 } })
    t.advance(each, 0.5)
  end
  assert(world:shift_origin { 1000, 0, 0 })
  t.advance(plain_world, 0.5)
  t.advance(world, 0.5)
  t.equal({ shifted:count(), (shifted:pose()) }, { 60, { x = -1000, y = 0, z = 0 } })
  assert_offset(shifted:particles(), plain:particles(), -1000)
end)

t.case("bounds hold the live particles and their sizes, wherever the emitter has gone", function()
  local effect, world = play("modules = { fx.size(2), fx.velocity { 0, 1, 0 } }")
  t.equal({ effect:bounds(), world:bounds() }, {})
  assert(effect:emit() and effect:teleport { 300, 0, 0 })
  t.advance(world, 5)
  t.equal(world:bounds(), effect:bounds())
  for axis, centre in pairs { x = 0, y = 5, z = 0 } do
    t.between(centre - effect:bounds().min[axis], 1, 2)
    t.between(effect:bounds().max[axis] - centre, 1, 2)
  end
end)

t.run(...)
