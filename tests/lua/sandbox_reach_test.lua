-- What an untrusted pack can get hold of, and what it can change.
local h = require("fx_helpers")
local s = require("sandbox_helpers")
local t = require("harness")

t.case("an untrusted pack's globals are the documented ones and no more", function()
  t.world([[
    local function keys(map)
      local list = {}
      for key in pairs(map) do list[#list + 1] = key end
      return table.concat(list, " ")
    end
    assert(keys(_G) == "_G _VERSION assert bit coroutine error getmetatable ipairs math next pairs pcall print "
      .. "rawequal rawget rawset require select setmetatable string table tonumber tostring type unpack xpcall")
    assert(keys(string) == "byte char find format gmatch gsub len lower match rep reverse sub upper", keys(string))
    assert(keys(table) == "concat getn insert maxn move remove sort unpack", keys(table))
    assert(("").dump == nil and require("string") == string)
    for name in ("ffi io os debug jit package _G jit.util string.buffer table.new tephra.fx.sandbox"):gmatch("%S+") do
      assert(not pcall(require, name), name)
    end]])
end)

t.case("a number that would be cdata is refused on its line", function()
  for _, number in ipairs({ "1LL", "1ull", "1LLU", "0x1Fll", "1i", "1.5e-3I", ".5i" }) do
    h.refused(("test.lua:2: %s is an FFI number"):format(number), "local a\nreturn 1, " .. number)
  end
  t.world("local a1LL, s = 0xE + 1e+1, '1LL' -- 1i")
  t.world("assert(type(1LL) == 'cdata')", { trusted = true })
end)

t.case("the libraries are read-only, and no shared metatable can be reached", function()
  for _, change in ipairs({ "math.pi = 3", "string.shout = print", "table.insert = nil", "bit.band = 1" }) do
    t.contains(h.refused("is read-only", change), "test.lua:1: ")
  end
  t.world([[
    for _, value in ipairs { "", math, fx, fx.vec3(), fx.drag(1), fx.module { name = "m" } } do
      assert(getmetatable(value) == false and not pcall(setmetatable, value, {}))
    end
    assert(not getmetatable(1) and not getmetatable(print) and not getmetatable(coroutine.create(print)))]])
end)

t.case("what a pack does to all that it can reach changes nothing for another", function()
  local world = t.world(s.hooked("on_start = function(effect) seen = effect end") .. [[
    local next, rawset, type, seen = next, rawset, type, {}
    local function wreck(value)
      if type(value) ~= "table" or seen[value] then return end
      seen[value] = true
      for _, item in next, value do wreck(item) end
      for _, key in next, { "sin", "format", "insert", "vec3", "drag", "dot", "label", "x", "type", "pairs" } do
        rawset(value, key, false)
      end
    end
    wreck({ fx.vec3(1, 2, 3), fx.drag(1), select(2, pairs(math)), getmetatable(_G), fx, _G })]])
  assert(world:mount(t.script(h.effect([[fx.drag(0):label("air"), fx.module { name = "m", update = function(p)
    p.rotation = fx.vec3(math.sin(0), 2, 3):dot({ 1, 1, 1 }) + #("%d"):format(10) end } {}]]), "other")))
  local effect = world:play("other:e")
  world:step(0.1)
  t.equal(effect:particles()[1].rotation, 7)
end)

t.case("a dependant cannot alter its owner, or gain its trust, through require", function()
  local world = t.world()
  assert(world:mount(s.pack("base", [[local lib = require("lib")
    ]] .. s.module("update = function(p) p.rotation = lib.new().speed + lib.settings.speed + (bonus or 0) end"), nil, {
    ["lib.lua"] = [[local lib = { settings = { speed = 1 }, speed = 2, io = io, globals = _G }
      lib.__index = lib
      function lib.new() return setmetatable({}, lib) end
      return lib]],
  }), { trusted = true }))
  assert(world:mount(s.pack("mod", [[local lib = require("base:lib")
    assert(lib.io == nil and lib.globals.debug == nil)
    lib.settings.speed, getmetatable(lib.new()).speed, lib.globals.bonus, lib.new = 10, 20, 30, nil]], '"base"')))
  local effect = world:play("base:e")
  world:step(0.1)
  t.equal(effect:particles()[1].rotation, 3)
end)

t.case("no address shows", function()
  t.world([[
    local a, b = {}, {}
    assert(tostring(a) == "table: #1" and ("%s %s"):format(b, a) == "table: #2 table: #1")
    assert(tostring(type) == "function: #3" and tostring(coroutine.create(print)) == "thread: #4")
    assert(not pcall(string.format, "%p", a) and not pcall(string.format, "%-9p", "text"))
    assert(("%%p"):format() == "%p")
    assert(select(2, pcall(fx.vec3, setmetatable(a, { __metatable = false }))):find("not table: #1$"))]])
end)

t.case("a finaliser never runs", function()
  t.world([[
    for _ = 1, 1e5 do setmetatable({}, { __gc = function() ran = true end }) end
    assert(not ran and newproxy == nil and collectgarbage == nil)]])
end)

t.case("the library runs no metamethod to describe a value, and asks none twice", function()
  local trap = "local trap = setmetatable({}, { __tostring = function() error('sprung') end }) "
  h.refused("has no setting a table", trap .. "fx.effect { name = 'e', [trap] = 1 }")
  h.refused("tephra has no a table", trap .. "return fx[trap]")
  local world = t.world(s.hooked([[on_start = function(effect)
    local asked = {}
    effect:teleport(setmetatable({}, { __index = function(_, key)
      asked[key] = asked[key] and "text" or 4
      return asked[key]
    end }))
    assert(effect.position.z == 4)
  end]]))
  world:play("e")
end)

t.case("a file cannot yield out of require", function()
  local pack = s.pack("p", [[local ok, message = coroutine.resume(coroutine.create(require), "lazy")
    assert(not ok and message:find("yield"), message)]], nil, { ["lazy.lua"] = "coroutine.yield()" })
  assert(t.world():mount(pack))
end)

t.case("a module cannot get hold of the coroutine of another pack's hook", function()
  local world = t.world()
  assert(world:mount({
    s.pack("base", [[fx.effect { name = "e", emitters = { fx.emitter {} }, on_start = function(effect)
      coroutine.wrap(function() assert(coroutine.running()) effect:emit() end)() end }]]),
    s.pack("mod", [[fx.patch("base:e", function(def) def.emitters[1].modules[1] = fx.module { name = "m",
      spawn = function(p) p.rotation = coroutine.running() and 1 or 2 end } {} end)]], '"base"'),
  }))
  t.equal(world:play("base:e"):particles()[1].rotation, 2)
end)

local KEEPER = [[
  local function keep(p, own, ctx)
    local position, kill, random, emit, unpack = p.position, p.kill, ctx.random, ctx.emit, p.velocity.unpack
    uses = {
      function() p.rotation = 9 end, function() return p.id end, function() own.n = 1 end,
      function() position.x = 9 end, function() return position * 2 end, function() return ctx.dt end,
      kill, random, unpack, function() emit("late") end,
    }
    thread = coroutine.wrap(function() coroutine.yield() p.rotation = 9 end)
    thread()
  end
  local function all_closed()
    uses[#uses + 1] = thread
    for index, use in ipairs(uses) do
      local ok, message = pcall(use)
      assert(not ok and message:find("can only be used inside the call"), index)
    end
    uses[#uses] = nil
  end
  fx.effect { name = "keeper", emitters = { fx.emitter { bursts = { { count = 500 } }, modules = {
    fx.module { name = "keep", payload = "float n;", spawn = keep } {} } } } }
]]

t.case("kept views are closed in hooks, in other modules and in coroutines, once their memory has gone", function()
  local world = t.world(KEEPER .. [[
    local m = fx.module { name = "m", spawn = function(p) all_closed() p.rotation = 1 end }
    fx.effect { name = "module", emitters = { fx.emitter { bursts = { { count = 1 } }, modules = { m {} } } } }
    fx.effect { name = "hook", on_start = function(effect) all_closed() effect:kill() end }]])
  for _, name in ipairs({ "module", "hook" }) do
    local keeper = world:play("keeper")
    world:step(0.1)
    keeper:kill()
    world:trim()
    local effect = world:play(name)
    world:step(0.1)
    t.equal(world:errors(), {})
    t.equal(name == "hook" and 1 or effect:particles()[1].rotation, 1)
  end
end)

t.case("a kept view cannot reach another pack's particles, before or after a reload", function()
  local world = t.world()
  local victim = s.module("update = function(p) p.size = %d end")
  assert(world:mount({ s.pack("base", victim:format(1)), s.pack("mod", KEEPER .. [[
    fx.patch("base:e", function(def) def.on_start = function(effect) all_closed() effect:emit() end end)]], '"? base"'),
  }))
  for size = 1, 2 do
    world:play("mod:keeper")
    world:step(0.1)
    s.pack("base", victim:format(size * 10))
    local effect = world:play("base:e")
    assert(world:reload())
    t.advance(world, 0.1)
    t.equal({ effect:count(), effect:particles()[1].rotation, effect:particles()[1].size.x }, { 2, 0, size * 10 })
  end
end)

t.case("a kept effect cannot reach the one that takes its place, or act outside a hook", function()
  local world = t.world(s.hooked("on_start = function(effect) kept = effect end") .. [[
    fx.effect { name = "meddle", on_start = function()
      kept:kill() kept:teleport({ 9, 9, 9 }) kept:emit()
      assert(not kept:alive() and kept:count() == 0 and kept.position == nil)
    end }
    fx.effect { name = "module", emitters = { fx.emitter { bursts = { { count = 1 } }, modules = {
      fx.module { name = "m", spawn = function() coroutine.wrap(kept.kill)(kept) end } {} } } } }]])
  assert(world:mount(t.script(h.effect(""), "other")))
  world:play("e"):kill()
  local other = world:play("other:e")
  world:play("meddle")
  world:play("module")
  world:step(0.1)
  t.contains(h.only(world:errors()), "effect:kill only works inside on_start")
  t.equal({ other:count(), other:particles()[1].position.x }, { 1, 0 })
end)

t.run(...)
