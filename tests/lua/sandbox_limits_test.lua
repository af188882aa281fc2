-- Ways round the sandbox's limits. tests/limits tries their numbers.
local h = require("fx_helpers")
local s = require("sandbox_helpers")
local t = require("harness")

local MIB = 2 ^ 20
local TIGHT = { script_memory = 4 * MIB, script_budget = math.huge }

local function hoard(mib)
  return ('hoard = {} for i = 1, %d do hoard[i] = ("x"):rep(2 ^ 16) .. i end '):format(mib * 16)
end

t.case("a pack may hold its script_memory and no more, and gives it back", function()
  t.world(hoard(3.5), TIGHT)
  for _, source in ipairs({
    hoard(5.5), "local t while true do t = { t } end", "local t = {} for i = 1, 1e9 do t[i] = { i } end",
    "while true do pcall(function() t = { t } end) end", 'local s = "x" while true do s = s .. s end',
    "local t = {} while true do t[#t + 1] = coroutine.create(print) end",
  }) do
    local world = s.stopped(source, "more than its 4 MiB of memory", TIGHT)
    t.between(world:stats().script_bytes, 0, 2 * MIB, source)
  end
end)

t.case("a table that only grows is stopped", function()
  s.stopped("local t = {} for i = 1, 1e9 do t[i] = i end", "MiB of memory", TIGHT)
end)

t.case("garbage does not count, nor what another pack holds", function()
  local world = t.world(hoard(3.5), TIGHT)
  assert(world:mount(t.script(hoard(3) .. 'for i = 1, 2000 do local s = ("y"):rep(2 ^ 15) .. i end', "other")))
end)

t.case("a module that leaks is disabled", function()
  local world = t.world(s.module("update = function() kept = { kept } end", "bursts = { { count = 2000 } }"), TIGHT)
  world:play("e")
  t.advance(world, 1)
  t.contains(s.errors(world), 'MiB of memory, so pack "test" is disabled')
  t.equal(s.loaded(world), {})
end)

local function effect_of(...)
  local emitters = table.concat({ ... }, " }, fx.emitter { ")
  return ('fx.effect { name = "e", emitters = { fx.emitter { %s } } }'):format(emitters)
end

t.case("a trusted effect may reserve more", function()
  h.refused('test.lua:1: effect "test:e" reserves 16777216 particles', effect_of("max = 2 ^ 24"))
  t.world(effect_of("max = 2 ^ 24"), { trusted = true })
end)

t.case("a patch brings a trusted effect under the limits", function()
  local world = t.world()
  assert(world:mount(s.pack("base", effect_of("max = 1")), { trusted = true }))
  t.fails("may have at most 4194304", world:mount(
    s.pack("mod", 'fx.patch("base:e", function(def) def.emitters[1].max = 2 ^ 24 end)', '"base"')))
end)

t.case("a prewarm that could take seconds is refused", function()
  local modules = ("fx.drag(1), "):rep(19)
  t.world(h.effect(modules, "max = 1.6e6, prewarm = 1")) -- 60 steps of 20 passes
  h.refused("could need 2040 million particle updates", h.effect(modules, "max = 1.7e6, prewarm = 1"))
  h.refused("for its prewarm", "local b = {} for i = 1, 256 do b[i] = { count = 1 } end "
    .. effect_of("bursts = b, loop = true, duration = 0.001, prewarm = 1000"))
end)

t.case("a hook pays for the particles and the prewarms that it asks for", function()
  for _, call in ipairs({ 'fx.play("warm")', "effect:emit(nil, { count = 1e9 })" }) do
    local world = t.world(([[
      fx.effect { name = "warm", emitters = { fx.emitter { max = 1e5, prewarm = 1 } } }
      fx.effect { name = "e", emitters = { fx.emitter { max = 1e5 } }, params = { calls = 1 },
        on_start = function(effect) for _ = 1, effect:get("calls") do %s end end }]]):format(call), s.SMALL)
    world:play("e")
    t.equal(world:errors(), {})
    world:play("e", { params = { calls = 10 } })
    world:step(0.01)
    t.contains(s.errors(world), "past its budget")
  end
end)

t.case("the world's options are checked", function()
  for _, key in ipairs({ "script_budget", "script_memory" }) do
    t.raises(key .. " must be a whole number", function() t.world(nil, { [key] = -1 }) end)
  end
end)

t.run(...)
