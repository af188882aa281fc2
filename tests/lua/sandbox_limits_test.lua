-- Each limit in docs/sandbox.md, at it and just past it.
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

t.case("a string may be 16 MiB, however it is made", function()
  local half = 'local s = ("x"):rep(2 ^ 23); '
  t.world(half .. "assert(#(s .. s) == 2 ^ 24)")
  for _, source in ipairs({
    '("x"):rep(2 ^ 24 + 1)', '("x"):rep(1e300)', '(""):rep(2 ^ 30, "x")', half .. 's = s .. s .. "x"',
    half .. "s = " .. ("s .. "):rep(150) .. "s", half .. 'table.concat({ s, s }, "x")',
    half .. '("%s%s!"):format(s, s)', half .. '("abc"):gsub(".", s)',
  }) do
    s.stopped(source, "16 MiB of memory", {})
  end
end)

t.case("a pack's scripts may be 8 MiB in all", function()
  local function pack(extra)
    local files = { ["a.lua"] = ("-"):rep(4 * MIB), ["b.lua"] = ("-"):rep(4 * MIB - 24 + extra) }
    files["init.lua"] = 'require("a")require("b")'
    return t.pack("p", files)
  end
  assert(t.world():mount(pack(0)))
  t.fails("b.lua:1: an untrusted pack's scripts may be 8 MiB in all", t.world():mount(pack(1)))
  t.fails("a million words and marks", t.world():mount(t.file("p.lua", "return{" .. ("1,"):rep(499999) .. "}")))
end)

t.case("calls, coroutines and requires nest as deep as stated", function()
  t.world("local function f(n) return n == 0 and 0 or 1 + f(n - 1) end f(10000)")
  local nest = "local function f(n) if n > 0 then coroutine.wrap(f)(n - 1) end end f(%d)"
  t.world(nest:format(100))
  t.fails("stack overflow", t.world():mount(t.script(nest:format(101))))
  local function chain(length)
    local files = {}
    for index = 1, length do files[index .. ".lua"] = index < length and ('require("%d")'):format(index + 1) or "" end
    return s.pack("p" .. length, 'require("1")', nil, files)
  end
  assert(t.world():mount(chain(95)))
  t.fails("stack overflow", t.world():mount(chain(101)))
end)

local function effect_of(...)
  local emitters = table.concat({ ... }, " }, fx.emitter { ")
  return ('fx.effect { name = "e", emitters = { fx.emitter { %s } } }'):format(emitters)
end

t.case("an effect may reserve 4,194,304 particles and 1 GiB", function()
  t.world(effect_of("max = 2 ^ 22"))
  h.refused("test.lua:1: effect \"test:e\" reserves 4194305 particles", effect_of("max = 2 ^ 22 + 1"))
  h.refused("may have at most 4194304", effect_of("max = 2 ^ 21", "max = 2 ^ 21", "max = 1"))
  t.world(effect_of("max = 2 ^ 24"), { trusted = true })
  local wide = 'payload = "vec4 a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;"' -- 388 bytes with the base particle
  local world = t.world(s.module(wide, "max = 2760000"))
  for _ = 1, 4 do assert(world:play("e")) end -- Reserved, but never touched.
  t.fails("4096 MiB in all", world:play("e"))
  h.refused("and 1025 MiB", s.module(wide, "max = 2768000"))
  h.refused("256", s.module(wide:gsub(';"', '; float q;"')))
end)

t.case("a patch brings a trusted effect under the limits", function()
  local world = t.world()
  assert(world:mount(s.pack("base", effect_of("max = 1")), { trusted = true }))
  t.fails("may have at most 4194304", world:mount(
    s.pack("mod", 'fx.patch("base:e", function(def) def.emitters[1].max = 2 ^ 24 end)', '"base"')))
end)

t.case("untrusted effects may reserve so much in all, and scripts only half of it", function()
  local world = t.world([[fx.effect { name = "e", emitters = { fx.ring_emitter { max = 2 ^ 22, lifetime = 1 } } }
    fx.effect { name = "one", emitters = { fx.emitter { max = 1 } } }
    fx.effect { name = "more", on_start = function() fx.play("one") end }]])
  local effects = {}
  for index = 1, 7 do
    effects[index] = assert(world:play("e"))
    assert(world:play("more")):kill()
    if index == 4 then t.contains(h.only(world:errors()), "16777216 particles and 2048 MiB in all before scripts") end
    if index < 4 then t.equal(world:stats().effects, 2 * index) end
  end
  t.fails("may reserve 33554432 particles and 4096 MiB in all", world:play("e"))
  effects[1]:kill()
  assert(world:play("e"))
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

local STARTER = [[fx.effect { name = "idle", emitters = { fx.emitter { max = 1 } } }
  fx.effect { name = "e", params = { count = 0 },
    on_start = function(effect) for _ = 1, effect:get("count") do fx.play("idle") end end }]]

t.case("each pack may start 4,096 effects in a step, and have 16,384 alive", function()
  local world = t.world(STARTER)
  assert(world:mount(t.script(STARTER, "other")))
  local function start(name, count) world:play(name, { params = { count = count } }):kill() end
  start("e", 4097)
  start("other:e", 1)
  t.contains(h.only(world:errors()), "at most 4096 effects in a step")
  t.equal(world:stats().effects, 4097)
  for _, count in ipairs({ 4096, 4096, 4096, 4095, 1 }) do
    t.equal(world:errors(), {})
    world:step(0.01)
    start("other:e", count)
  end
  t.contains(h.only(world:errors()), "at most 16384 effects alive")
  t.equal(world:stats().effects, 4096 + 16384)
end)

t.case("a flood of events is cut off and counted", function()
  local world = t.world(s.module('spawn = function(_, _, ctx) for _ = 1, 65537 do ctx.emit("x") end end'))
  world:play("e")
  world:step(0.01)
  t.equal({ #world:events(), world:stats().events_dropped }, { 65536, 1 })
end)

t.case("a flood of print is cut off, with one warning", function()
  t.equal(t.world("for i = 1, 1000 do print(i) end"):warnings(), {})
  t.contains(h.only(t.world("for i = 1, 1002 do print(i) end"):warnings()), 'pack "test" prints too much')
  local world = t.world(s.module("update = function() for i = 1, 10 do print(i) end end"))
  world:play("e")
  t.advance(world, 3)
  for _, warning in ipairs(world:warnings()) do t.contains(warning, "JIT") end
end)

t.case("definitions that multiply shared parts are stopped", function()
  local message = h.refused('pack "test" is disabled', [[
    local function times(count, item) local list = {} for i = 1, count do list[i] = item end return list end
    local module = fx.size_over_life(fx.curve(times(64, { 0, 1 })))
    local emitters = times(64, fx.emitter { modules = times(64, module) })
    for i = 1, 1000 do fx.effect { name = "e" .. i, emitters = emitters } end]])
  t.contains(message, "too large")
end)

-- A run-length encoded grey TGA, of a few hundred kilobytes however large.
local function image(width, height)
  local function word(number) return string.char(number % 256, math.floor(number / 256)) end
  return "\0\0\11" .. ("\0"):rep(9) .. word(width) .. word(height) .. "\8\0" .. ("\255a"):rep(width * height / 128 + 1)
end

t.case("an image's side and a pack's images in all are limited", function()
  local function mount(files)
    local emitters = {}
    for name in pairs(files) do emitters[#emitters + 1] = ('render = fx.sprite { texture = "%s" }'):format(name) end
    table.sort(emitters)
    return t.world():mount(s.pack("p", effect_of(unpack(emitters)), nil, files))
  end
  t.fails("a side must be 1 to 8192", mount({ ["a.tga"] = image(8193, 1) }))
  t.fails("images may be 512 MiB in all",
    mount({ ["a.tga"] = image(8192, 8192), ["b.tga"] = image(8192, 8192), ["c.tga"] = image(1, 1) }))
end)

t.case("the world's options are checked", function()
  for _, key in ipairs({ "script_budget", "script_memory" }) do
    t.raises(key .. " must be a whole number", function() t.world(nil, { [key] = -1 }) end)
  end
end)

t.run(...)
