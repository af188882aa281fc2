local h = require("fx_helpers")
local s = require("sandbox_helpers")
local t = require("harness")

local HEALTHY = {
  plain = "p.velocity.x = p.velocity.x + math.sin(ctx.time + own.phase)",
  vectors = [[local way = (fx.vec3(1, 2, 3) - p.position):normalized()
    p.velocity = (p.velocity + way:cross({ 0, 1, 0 }) * 2 - way * way:dot(p.velocity) / 3) * 0.5 + -way
    p.color = p.base_color * "#ff8030"]],
  random = "p.rotation = ctx.random() + ctx.random(1, 2)",
  branches = [[if ctx.random() < 0.5 then p.size = 2 end
    if ctx.random() < 0.5 then p.rotation = 1 end
    if ctx.random() < 0.01 then ctx.emit("gone") return p:kill() end]],
  short_loop = "for i = 1, 4 do p.velocity = p.velocity + fx.vec3(i, 0, 0) end",
  long_loop = "local sum = 0 for i = 1, 50 do sum = sum + i * own.phase end p.rotation = sum",
  pairs = "for _, value in pairs({ 1, 2 }) do p.rotation = p.rotation + value end",
  metered = [[if own.phase < p.life then p.size = math.random() end
    p.rotation = #("ab" .. "c"):sub(2) + ("a"):byte() + select(2, pcall(math.abs, -1)) + #("%d"):format(p.id % 4)]],
  tail_call = "p.rotation = math.abs(own.phase) return math.sqrt(2)",
}

local function play(body, emitter)
  return h.play_module(([[payload = "float phase;", spawn = function(_, own, ctx) own.phase = ctx.random() end,
    update = function(p, own, ctx)
      %s
    end]]):format(body), { emitter = emitter or "rate = 1000", before = "fx.lifetime(fx.range(0.5, 1))," })
end

t.case("healthy modules raise no warning, with many particles or with one", function()
  for name, body in pairs(HEALTHY) do
    for emitter, seconds in pairs({ ["rate = 1000"] = 5, ["rate = 1.5"] = 200, ["rate = 60"] = 100 }) do
      local world = play(body, emitter)
      t.advance(world, seconds)
      t.equal(world:warnings(), {}, name .. " at " .. emitter)
    end
    local world = play(body)
    world:check_scripts()
    t.equal(world:warnings(), {}, name .. " checked")
  end
end)

t.case("random branches do not breed traces while the first particles trickle in", function()
  for _ = 1, 30 do -- It depends on addresses. Traces that unroll the driver's loop take megabytes.
    local world = play(HEALTHY.branches, "rate = 60")
    local before = world:stats().script_bytes
    t.advance(world, 3)
    t.between(world:stats().script_bytes - before, -math.huge, 2 ^ 21)
    world:destroy()
  end
end)

t.case("what packs do while they load does not keep a later module from compiling", function()
  local world = t.world(nil, s.LARGE)
  for _ = 1, 60 do assert(world:mount(t.script("for i = 1, 1e4 do local _ = i < i, math.random() end", "busy"))) end
  assert(world:mount(t.script(h.effect([[fx.module { name = "m", update = function(p)
    p.rotation = p.life < p.lifetime and math.random() or 0 end } {}]], "bursts = { { count = 2000 } }"))))
  world:play("test:e")
  t.advance(world, 0.2)
  local before = world:stats().script_bytes
  world:step(1 / 60)
  t.between(world:stats().script_bytes - before, 0, 2000) -- The interpreter makes garbage for each particle.
end)

-- Source for an effect "busy", whose hook runs `statement` 3,000 times, and for "e", whose module runs `body`.
local function busy(statement)
  return ([[fx.effect { name = "busy", emitters = { fx.emitter { rate = 0.1, modules = {} } },
    on_start = function(effect) for i = 1, 3000 do %s end end }]]):format(statement)
end

local function module_of(body)
  return s.module(('payload = "float phase;", update = function(p, own) %s end'):format(body))
end

local function expect_to_compile_after_hooks(world, times)
  for _ = 1, times do
    assert(world:play("busy"))
    assert(world:step(1 / 60))
  end
  world:check_scripts()
  t.equal(world:warnings(), {})
end

t.case("a trusted pack's hooks do not keep a mod's module from compiling", function()
  local world = t.world(busy("effect:stop()"), { trusted = true })
  expect_to_compile_after_hooks(world, 1)
  assert(world:mount(t.script(module_of(HEALTHY.metered), "mod")))
  expect_to_compile_after_hooks(world, 0)
end)

t.case("nor does a hook that has the JIT blacklist a function which the module calls too", function()
  expect_to_compile_after_hooks(t.world(busy("pairs({})") .. module_of(HEALTHY.pairs)), 60)
  expect_to_compile_after_hooks(t.world([[
    local helpers = { twice = function(x, slowly) if slowly then next({}) end return 2 * x end }
  ]] .. busy("helpers.twice(i, true)") .. module_of("p.rotation = helpers.twice(p.life)")), 60)
end)

t.case("nor do patches that compute", function()
  local world = t.world([[
    local function largest(...) return (math.max(...)) end
    for _ = 1, 160 do fx.patch("test:e", function() for i = 1, 1000 do local _ = "a" .. i end end) end
  ]] .. module_of("p.rotation = largest(p.life, 2)"), s.LARGE)
  expect_to_compile_after_hooks(world, 0)
end)

t.case("a blacklisted loop gets all its tries back", function()
  local tuning = dofile(t.root .. "scripts/tephra/fx/stages/tuning.lua")
  local function loop(count) for _ = 1, count do local _ = function() end end end
  local function tries()
    local count = 0
    local function note(event, _, fn, pc) count = count + (event == "start" and fn == loop and pc > 0 and 1 or 0) end
    jit.on(loop)
    jit.attach(note, "trace")
    loop(100000)
    jit.attach(note)
    return count
  end
  jit.flush()
  local at_first = tries()
  t.between(at_first, 8, 16)
  t.equal(tries(), 1)
  tuning.clear_penalties()
  t.equal(tries(), at_first)
end)

t.case("a closure in update is reported once, on its line", function()
  local world = play("p.size = 2\nlocal function twice() return own.phase * 2 end\np.rotation = twice()")
  t.advance(world, 2)
  t.contains(h.only(world:warnings()), 'test.lua:4: update of module "m" falls off the JIT')
  world:check_scripts()
  t.equal(world:warnings(), {})
end)

t.case("a library call that cannot be compiled is reported on its line", function()
  local world = play('p.size = math.sin(own.phase)\np.rotation = #("abc"):gsub("b", "")\np.size.x = math.cos(1)')
  t.advance(world, 2)
  t.contains(h.only(world:warnings()), 'test.lua:4: update of module "m" falls off the JIT')
end)

t.case("checking finds a slow spawn without playing", function()
  local world = h.play_module("spawn = function(p)\np.rotation = (function() return 1 end)() end")
  world:check_scripts()
  t.contains(h.only(world:warnings()), 'test.lua:2: spawn of module "m" falls off the JIT')
  t.equal(world:stats().particles, 0)
end)

t.case("update_block is watched too", function()
  for body, count in pairs({ ["1"] = 0, ["(function() return i end)()"] = 1 }) do
    local world = h.play_module(([[update_block = function(base, _, count, ctx)
      local dt = ctx.dt
      for i = 0, count - 1 do base.rotation[i] = %s * dt end
    end]]):format(body), { trusted = true, emitter = "rate = 1000" })
    t.advance(world, 2)
    t.equal(#world:warnings(), count)
  end
end)

t.case("checking finds writes to globals and upvalues", function()
  local world = t.world([[
    local count, state, scale = 0, { inner = {} }, { 2 }
    local function helper() total = 1 end
    local m = fx.module { name = "m", update = function(p)
      count = count + 1
      state.inner.last = p.id
      local mine = { x = scale[1] }
      mine.x, p.rotation = 1, scale[1]
      helper()
    end }
  ]] .. h.effect("m {}, m {}"))
  world:check_scripts()
  local warnings = world:warnings()
  t.equal(#warnings, 3)
  t.contains(warnings[1], 'test.lua:4: update of module "m" writes the upvalue "count"')
  t.contains(warnings[2], 'test.lua:5: update of module "m" writes a field of the upvalue "state"')
  t.contains(warnings[3], 'test.lua:2: update of module "m" writes the global "total"')
end)

t.case("a flush is reported", function()
  t.contains(h.only(t.world("jit.flush()", { trusted = true }):warnings()), "flushed its machine code")
end)

t.case("a warm step makes no garbage and no allocation, even beside a module that cannot compile", function()
  local world = t.world(([[
    local function module(update)
      return fx.module { name = "m", payload = "float phase;", update = update,
        spawn = function(p, own, ctx) own.phase = ctx.random()  p.velocity = fx.vec3(1, 2, 3) * own.phase end }
    end
    for name, update in pairs {
      bad = function(p) p.velocity = (function() return (fx.vec3(1, 2, 3) - p.position):normalized() end)() end,
      good = function(p, own, ctx) %s end,
    } do
      fx.effect { name = name, emitters = {
        fx.emitter { rate = 500, modules = { fx.lifetime(1), module(update) {} } } } }
    end]]):format(HEALTHY.vectors))
  local bad = world:play("bad")
  t.advance(world, 3)
  bad:kill()
  world:play("good")
  t.advance(world, 30) -- A loop of a few births can wait 10 s for the JIT, depending on where its code happens to lie.
  -- The JIT may still compile a rare path, which takes memory once. Garbage would show in step after step.
  local steps_that_allocated = 0
  for _ = 1, 600 do
    local before = world:stats()
    assert(world:step(1 / 60))
    local after = world:stats()
    local same = after.script_bytes == before.script_bytes and after.allocations == before.allocations
    steps_that_allocated = steps_that_allocated + (same and 0 or 1)
  end
  t.between(steps_that_allocated, 0, 6)
end)

t.run(...)
