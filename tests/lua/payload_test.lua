-- Particle memory as a script and the game see it: payloads, base and current values, death, capacity and detail.
local t = require("harness")

local DT = 1 / 60

---Plays an effect whose one emitter has the Lua source `settings`, after `prelude` has run.
local function play(settings, prelude)
  local world = t.world(('%s\nfx.effect { name = "e", emitters = { fx.emitter { name = "e", %s } } }'):format(
    prelude or "", settings))
  return assert(world:play("e")), world
end

local function burst(count)
  return ("bursts = { { time = 0, count = %d } }, "):format(count)
end

t.case("a particle starts at size 1, white, still and immortal", function()
  local effect, world = play("")
  assert(effect:emit())
  t.advance(world, 1)
  world:step(600)
  local zero, one, white = { x = 0, y = 0, z = 0 }, { x = 1, y = 1, z = 1 }, { r = 1, g = 1, b = 1, a = 1 }
  t.equal(effect:particles(), { {
    emitter = "e", id = 0, position = zero, old_position = zero, velocity = zero, base_velocity = zero,
    size = one, base_size = one, color = white, base_color = white,
    rotation = 0, rotation_rate = 0, base_rotation_rate = 0, life = 0, lifetime = 0, frozen = false, payloads = {},
  } })
end)

t.case("payload fields of every type reach the game", function()
  local effect = play("modules = { all {} }", [[
    local all = fx.module {
      name = "all", payload = "float f; int32_t i; uint32_t u; vec2 a; vec3 b; vec4 c;",
      spawn = function(p, own)
        own.f, own.i, own.u = p.id + 0.5, -2147483648, 4294967295
        own.a, own.b, own.c = { 1, 2 }, { 3, 4, 5 }, { 6, 7, 8, 9 }
      end,
    }]])
  assert(effect:emit("e", { count = 130 }))
  for index, p in ipairs(effect:particles()) do
    t.equal(p.payloads, { all = {
      f = index - 0.5, i = -2 ^ 31, u = 2 ^ 32 - 1,
      a = { x = 1, y = 2 }, b = { x = 3, y = 4, z = 5 }, c = { x = 6, y = 7, z = 8, w = 9 },
    } })
  end
  t.equal(effect:count(), 130)
end)

t.case("two instances of one module get separate payloads", function()
  local stack = 'modules = { sum { by = 1 }, sum { by = 10 }, sum { by = 100 }:label("big") }'
  local effect, world = play(burst(1) .. stack, [[
    local sum = fx.module { name = "sum", params = { by = 0 }, payload = "float total;",
      update = function(_, own, ctx) own.total = own.total + ctx.params.by end }]])
  t.advance(world, 3 * DT)
  t.equal(effect:particles()[1].payloads, { sum = { total = 3 }, sum_2 = { total = 30 }, big = { total = 300 } })
end)

t.case("current values restart from base values each step", function()
  local effect, world = play("modules = { fx.velocity { 1, 0, 0 }, fx.size(2), fx.spin(3), double {} }", [[
    local double = fx.module { name = "double", update = function(p)
      p.velocity, p.size, p.rotation_rate, p.color.a = p.velocity * 2, p.size * 2, p.rotation_rate * 2, p.color.a / 2
    end }]])
  assert(effect:emit())
  t.advance(world, 0.5)
  local p = effect:particles()[1]
  t.equal({ p.velocity.x, p.size.x, p.rotation_rate, p.color.a }, { 2, 4, 6, 0.5 })
  t.equal({ p.base_velocity.x, p.base_size.x, p.base_rotation_rate, p.base_color.a }, { 1, 2, 3, 1 })
  t.near({ p.position.x, p.old_position.x, p.rotation }, { 1, 1 - 2 * DT, 3 })
end)

t.case("motion and update modules skip a frozen particle, unless they are meant for it", function()
  local effect, world = play(burst(2) .. "modules = { fx.velocity { 1, 0, 0 }, fx.spin(1), fall, a {}, b {} }", [[
    local fall = fx.gravity { 0, -10, 0 }
    local function count(_, own) own.steps = own.steps + 1 end
    local a = fx.module { name = "a", payload = "int32_t steps;", update = count,
      spawn = function(p) p.frozen = p.id == 0 end }
    local b = fx.module { name = "b", payload = "int32_t steps;", update = count, update_frozen = true }]])
  t.advance(world, 1)
  local frozen, free = unpack(effect:particles())
  t.equal({ frozen.frozen, frozen.position.x, frozen.rotation, frozen.velocity.y }, { true, 0, 0, 0 })
  t.equal(frozen.payloads, { a = { steps = 0 }, b = { steps = 60 } })
  t.equal(free.payloads, { a = { steps = 60 }, b = { steps = 60 } })
  t.near(free.velocity, { 1, -10, 0 }, 1e-4)
end)

t.case("a kill in the middle of an update skips no one and mixes no payloads", function()
  local effect, world = play(burst(700) .. "modules = { cull {}, after {} }", [[
    local cull = fx.module { name = "cull", payload = "int32_t id; int32_t steps;",
      spawn = function(p, own) own.id, p.position.x = p.id, p.id end,
      update = function(p, own)
        own.steps = own.steps + 1
        if p.id % 7 == own.steps then p:kill() end
      end }
    local after = fx.module { name = "after", payload = "int32_t steps;",
      update = function(_, own) own.steps = own.steps + 1 end }]])
  for step = 1, 6 do
    world:step(DT)
    t.equal(effect:count(), 700 - 100 * step)
    for _, p in ipairs(effect:particles()) do
      t.equal({ p.position.x, p.payloads }, { p.id, { cull = { id = p.id, steps = step }, after = { steps = step } } })
      t.truthy(p.id % 7 == 0 or p.id % 7 > step)
    end
  end
end)

t.case("a new particle never sees a dead one's data, nor a killed effect's", function()
  local effect, world = play("rate = 3000, max = 256, modules = { fx.lifetime(0.05), soil {} }", [[
    local soil = fx.module { name = "soil", payload = "float dirt; vec3 more; float seen;",
      spawn = function(p, own)
        own.seen = own.dirt + own.more.z + own.seen + p.base_velocity.y + p.rotation + p.position.y + p.life
          + (p.base_size.y - 1) + (p.base_color.g - 1) + (p.frozen and 1 or 0)
      end,
      update = function(p, own)
        own.dirt, own.more.z, p.base_velocity.y, p.rotation, p.base_size.y, p.base_color.g = 1, 1, 1, 1, 2, 2
        p.frozen = p.life > 0.5 and p.id % 2 == 0
      end }]])
  for _ = 1, 2 do
    for _ = 1, 20 do
      world:step(DT)
      for _, p in ipairs(effect:particles()) do t.equal(p.payloads.soil.seen, 0) end
    end
    assert(effect:count() > 0 and effect:kill())
    effect = assert(world:play("e"))
  end
  t.truthy(world:stats().spawned > 2 * 256)
end)

t.case("capacity goes past 65,536, and spawns at max are dropped and counted", function()
  local effect, world = play(burst(70500) .. "max = 70001")
  world:step(DT)
  t.equal({ effect:count(), world:stats().dropped }, { 70001, 499 })
  assert(effect:emit("e", { count = 10 }))
  t.equal({ effect:count(), world:stats().dropped }, { 70001, 509 })
end)

t.case("max is 2048 by default", function()
  local effect = play("")
  assert(effect:emit("e", { count = 3000 }))
  t.equal(effect:count(), 2048)
end)

t.case("a level of detail has its own rate and modules, and live particles survive a switch", function()
  local effect, world = play(burst(1) .. [[rate = 120, modules = { fx.gravity { 0, -1, 0 }, tick {} }, lods = {
    { distance = 10, rate = 60, disable = { "tick" } },
    { distance = 50, rate = 0, disable = { "gravity" } },
  }]], [[local tick = fx.module { name = "tick", payload = "int32_t steps;",
    update = function(_, own) own.steps = own.steps + 1 end }]])
  local count, steps, fall = 1, 0, 0
  for _, level in ipairs {
    { distance = 5, rate = 120, steps = 60, fall = 1 },
    { distance = 20, rate = 60, steps = 0, fall = 1 },
    { distance = 100, rate = 0, steps = 60, fall = 0 },
    { distance = 5, rate = 120, steps = 60, fall = 1 },
  } do
    assert(world:set_camera { position = { 0, 0, level.distance }, target = { 0, 0, 0 } })
    t.advance(world, 1)
    count, steps, fall = count + level.rate, steps + level.steps, fall + level.fall
    local first = effect:particles()[1]
    t.equal({ effect:count(), first.id, first.payloads.tick.steps }, { count, 0, steps })
    t.near(first.velocity.y, -fall, 1e-4)
  end
end)

t.run(...)
