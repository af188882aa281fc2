-- Scripts that would run for ever, or nearly.
local h = require("fx_helpers")
local s = require("sandbox_helpers")
local t = require("harness")

local ENDLESS = {
  "while true do end", "repeat until false", "for _ = 1, math.huge do end", "for _ = 1, 2, 0 do end",
  "for _ in math.random do end", "for _ in type, 1 do end", "::again:: goto again",
  "::a:: do goto b end ::b:: for _ = 1, 2 do goto a end", "local function f() return f() end f()",
  "local a, b function a() return b() end function b() return a() end a()",
  "local t = setmetatable({}, { __call = function(self) return self() end }) t()",
  "while (function() return true end)() do end", "local goto = 1 while goto do end",
  "--[==[ ]] ]==] while '--' do end", "local x = 0x1p-1 + 1e-1 + .5 while x do end",
}

t.case("every kind of endless loop is stopped while a pack loads", function()
  for _, source in ipairs(ENDLESS) do s.stopped(source) end
end)

t.case("the default budget stops a loop, and allows a million passes", function()
  s.stopped("while true do end", "budget of 10000000 operations", {})
  t.world("local sum = 0 for i = 1, 1e6 do sum = sum + math.sqrt(i) end")
end)

t.case("starting a traversal with next costs more than going on with one", function()
  t.world("local t = { 1, 2 } for _ = 1, 1e5 do next(t, 1) end")
  s.stopped("local t = { 1, 2 } for _ = 1, 1e5 do next(t) end", nil, {})
end)

t.case("the budget counts operations, so it stops at the same pass each time", function()
  local function passes(budget)
    local source = "for i = 1, %d do end"
    local low, high = 0, budget
    while high - low > 1 do
      local middle = math.floor((low + high) / 2)
      local world = t.world(nil, { script_budget = budget })
      if world:mount(t.script(source:format(middle))) then low = middle else high = middle end
      world:destroy()
    end
    return low
  end
  t.equal(passes(3000) - passes(2000), 1000) -- An empty pass is one operation.
end)

t.case("endless recursion is stopped, through C too", function()
  for _, source in ipairs({
    "local function f() return 1 + f() end f()",
    "local function f() return (pcall(f)) end f()",
    "local t = setmetatable({}, { __index = function(t, k) return (t[k]) end }) return t.x",
    'local function f() return (("a"):gsub(".", f)) end f()',
    "local function f() table.sort({ 1, 2 }, f) end f()",
    'local t = setmetatable({}, { __tostring = function(t) return (("%s"):format(t)) end }) print(t)',
    "local function f() coroutine.wrap(f)() end f()",
    "local function f() coroutine.resume(coroutine.create(f)) end f()",
    "local function f() xpcall(error, f) end f()",
    "local t = {} for _ = 1, 1e5 do t = { t } end fx.curve(t)",
  }) do
    local message = t.fails("stack overflow", t.world():mount(t.script(source)))
    t.contains(message, 'pack "test" is disabled', source)
  end
end)

t.case("library calls that could take long are stopped", function()
  local long = 'local a = ("a"):rep(1e5) '
  for _, source in ipairs({
    'string.find(("a"):rep(40), ("a?"):rep(40) .. ("a"):rep(40) .. "b")',
    '("a"):rep(99):match(".-.-.-.-.-.-.-.-b")', 'for _ in ("a"):rep(99):gmatch("a*a*a*a*a*a*a*b") do end',
    '("a"):rep(99):gsub("a*a*a*a*a*a*a*b", "")', 'local find = ("").find find(("a"):rep(99), ".*.*.*.*.*.*b")',
    long .. 'a:find(("a"):rep(5e4) .. "b", 1, true)', '("("):rep(1e5):find("%b()")',
    long .. 'a:gsub("", a)', long .. 'a:gsub(".", ("%0"):rep(1e4))', long .. 'a:find("[" .. a .. "]b")',
    "local t = {} for i = 1, 2e4 do t[i] = -i end table.sort(t)",
    "table.insert({}, -1e9, 1)", "table.move({}, 1, 1e9, 2)", 'table.concat({}, "", 1, 1e9)', "unpack({}, 1, 1e9)",
    "local t = {} for i = 28, 0, -1 do t[2 ^ i] = 1 end t[3] = 1 table.move(t, 1, 2 ^ 28, 1)",
  }) do
    s.stopped(source)
  end
  t.fails("index out of range", t.world():mount(t.script("table.insert({}, 2 ^ 40, 1)")))
  t.world('assert((""):rep(2 ^ 31 - 1) == "")')
end)

t.case("work on a long string or list costs what it takes, not one operation", function()
  for _, work in ipairs({
    "local b = a .. a", "local b = a < a", "a:upper()", "a:reverse()", "a:sub(2)", "a:rep(2)", "tonumber(a)",
    '("%s"):format(a)', "table.concat({ a, a })", "a:byte(1, 7000)", "table.sort({ a, a })", "pcall(error, a)",
    "table.insert(list, 1, 0)", "table.remove(list, 1)", "table.maxn(list)", "pairs(list)", "unpack(list)",
    "select('#', ...)", "fx.curve(list)",
  }) do
    local source = ([[local a, list = ("a"):rep(1e5), {} for i = 1, 5000 do list[i] = i end
      local function f(...) for _ = 1, %%d do %s end end f(unpack(list))]]):format(work:gsub("%%", "%%%%"))
    t.world(source:format(1), s.SMALL)
    s.stopped(source:format(500), nil, nil, 2)
  end
end)

t.case("nothing swallows the stop", function()
  for _, catcher in ipairs({
    "pcall(spin)", "pcall(pcall, spin)", "xpcall(spin, function() return 1 end)", "xpcall(error, spin)",
    "xpcall(spin, spin)", "coroutine.resume(coroutine.create(spin))", "pcall(coroutine.wrap(spin))",
    "pcall(string.find, ('a'):rep(99), '.-.-.-.-.-.-.-b')", "error(setmetatable({}, { __tostring = spin }))",
  }) do
    s.stopped(("local function spin() while true do end end %s\nfx.effect { name = 'e' }"):format(catcher))
  end
  local pack = s.pack("p", 'pcall(require, "spin")', nil, { ["spin.lua"] = "\nwhile true do end" })
  t.fails("spin.lua:2: the script ran past", t.world(nil, s.SMALL):mount(pack))
end)

t.case("nothing runs after a caught stop", function()
  local world = t.world(s.hooked([[on_start = function(effect)
    fx.play("e") pcall(function() while true do end end) effect:kill() end]]), s.SMALL)
  t.truthy(world:play("e"):alive())
  t.equal(world:stats().effects, 1)
  world:step(0.01)
  t.contains(s.errors(world), "past its budget")
end)

t.case("a script cannot name its counter", function()
  s.stopped([[local tephra_meter0, tephra_meter1_helpers, tephra_meter2 = { left = math.huge }, print, {}
    tephra_meter3 = tephra_meter0 while true do end]], nil, nil, 2)
end)

t.case("rewriting keeps lines, the names in errors, and meaning", function()
  h.refused("test.lua:4: attempt to concatenate local 'missing'",
    'for _ = 1, 2 do --[[\n]] local s, missing = "a\\\n"\nreturn s .. missing end')
  assert(t.world():mount(t.file("p.lua", [[#!/usr/bin/env tephra
    local name, log = ..., ""
    local function count(...) return select("#", ...), select("#", (...)), #{ ... } end
    assert(name == "p" and table.concat({ count(1, 2, 3) }) == "313" and count() == 0)
    assert(1 .. 2 == "12" and "a" .. 1 + 2 .. "b" < "b" and -2 ^ 2 == -4 and not ("b" <= "a") and 2 > 1 == true)
    local joins = setmetatable({}, { __concat = function(a) return a end, __lt = function() return true end })
    assert("a".."b".."c".."d".."e".."f".."g".."h".."i"..joins.."j" ~= nil and joins < joins)
    for i = 1, 3 do if i == 2 then goto continue end log = log..i ::continue:: end
    repeat local done = true; (function() log = log .. "r" end)() until done
    assert(log == "13r") return -- and a comment at the end]])))
end)

t.case("a forward goto costs nothing, however long the file is", function()
  local skip = "for _ = 1, 2e4 do goto continue ::continue:: end "
  t.world(("x = 1 "):rep(500) .. skip .. skip, s.SMALL)
end)

t.case("an endless loop in any callback disables its pack, and no other", function()
  local spin = "function()\nwhile true do pcall(function() while true do end end) end end"
  for _, source in ipairs({
    s.module("spawn = " .. spin), s.module("update = " .. spin), s.module("update = " .. spin, "rate = 9, prewarm = 1"),
    s.hooked("on_start = " .. spin), s.hooked("on_event = " .. spin), s.hooked("on_finish = " .. spin),
  }) do
    local world = t.world(source, s.SMALL)
    assert(world:mount(t.script(s.module("update = function(p) p.rotation = p.rotation + 1 end"), "good")))
    local good = world:play("good:e")
    world:play("e")
    world:play("e")
    t.advance(world, 0.5)
    local errors = h.only(world:errors())
    t.contains(errors, "test.lua:2: the script ran past its budget")
    t.contains(errors, 'pack "test" is disabled')
    t.equal(s.loaded(world), { "good" })
    t.equal(good:particles()[1].rotation, 30)
    t.advance(world, 0.5)
    t.equal(world:errors(), {})
  end
end)

t.case("a hook that is a library function pays too", function()
  local world = t.world(s.hooked('on_start = ("a"):rep(99):gmatch(".-.-.-.-.-.-.-b")'), s.SMALL)
  world:play("e")
  world:step(0.01)
  t.contains(s.errors(world), 'pack "test" is disabled')
end)

t.case("a loop in a definition's metamethod is stopped", function()
  s.stopped([[local m = fx.velocity { 0, 0, 0 }
    m.value = setmetatable({}, { __index = function() while true do end end }) ]] .. h.effect("m"), nil, nil, 2)
end)

t.case("an error that is an object gets no free time to show itself", function()
  h.refused("raised a table", [[local m = fx.velocity { 0, 0, 0 }
    local fault = setmetatable({}, { __tostring = ("a"):rep(99):gmatch(".-.-.-.-.-.-.-b") })
    m.value = setmetatable({}, { __index = function() error(fault) end }) ]] .. h.effect("m"))
end)

t.case("an ordinary pack loads and runs under a small budget", function()
  local update = "update = function(p, _, ctx) p.color, p.size = 1, p.position + ctx.emitter.position end"
  local world = t.world(s.module(update), { script_budget = 3000 })
  world:play("e")
  t.advance(world, 0.1)
end)

t.case("a module is not punished for a million particles, or a hook for many plays", function()
  local world = t.world(s.module("update = function(p) for _ = 1, 4 do p.rotation = p.rotation + 1 end end",
    "max = 1e6, bursts = { { count = 1e6 } }"), { script_budget = 10000 })
  local effect = world:play("e")
  t.advance(world, 2 / 60)
  t.equal({ effect:count(), world:errors() }, { 1e6, {} })

  world = t.world(s.hooked("on_start = function() for _ = 1, 1e5 do end end"), s.SMALL)
  for _ = 1, 50 do world:play("e"):kill() end
  t.equal(world:errors(), {})
end)

t.case("calls that each stay under the budget cannot add up to a long frame", function()
  local work = "function() for _ = 1, 1e5 do end end"
  for source, cause in pairs({
    [s.module("update = " .. work, "bursts = { { count = 2000 } }")] = "past its budget",
    [s.hooked("on_event = " .. work):gsub("count = 1", "count = 2000")] = "past its budget",
    [s.module("update = function() for _ = 1, 500 do end end", "max = 7e5, bursts = { { count = 7e5 } }")] = "in all",
  }) do
    local world = t.world(source, s.SMALL)
    world:play("e")
    world:step(1 / 60)
    t.contains(s.errors(world), cause)
  end
end)

t.case("a hook cannot stay in funds by emitting", function()
  local world = t.world([[fx.effect { name = "e", on_start = function(effect) while true do effect:emit() end end,
    emitters = { fx.emitter { modules = { fx.module { name = "m", spawn = function(p) p:kill() end } {} } } } }]],
    s.SMALL)
  world:play("e")
  world:step(0.01)
  t.contains(s.errors(world), "past its budget")
end)

t.case("a trusted pack has no budget", function()
  local work = 'for _ = 1, 1e5 do end assert(not ("a"):rep(30):find(".-.-.-b"))'
  local world = t.world(work .. s.hooked(("on_start = function() %s end"):format(work)),
    { trusted = true, script_budget = 100, script_memory = 100 })
  world:play("e")
  t.advance(world, 0.2)
end)

t.case("a manifest cannot ask for trust", function()
  local pack = t.pack("p", { ["pack.json"] = '{ "name": "p", "trusted": true }', ["init.lua"] = "assert(io)" })
  t.fails("trust", t.world():mount(pack))
end)

t.case("an endless patch is stopped, and what it patched stays", function()
  local world = t.world(nil, s.SMALL)
  assert(world:mount(s.pack("base", h.effect("")), { trusted = true }))
  t.fails('pack "mod" is disabled',
    world:mount(s.pack("mod", 'fx.patch("base:e", function() while true do end end)', '"base"')))
  t.equal(s.loaded(world), { "base" })
end)

t.case("code that is patched into a trusted effect answers to its author's budget", function()
  for _, change in ipairs({
    "def.on_start = spin", "def.on_start = coroutine.wrap(spin)",
    'def.on_start = ("a"):rep(99):gmatch(".-.-.-.-.-.-.-b")',
    'table.insert(def.emitters[1].modules, fx.module { name = "m", update = spin } {})',
  }) do
    local world = t.world(nil, s.SMALL)
    assert(world:mount(s.pack("base", h.effect("")), { trusted = true }))
    assert(world:mount(s.pack("mod", ([[local function spin() while true do end end
      fx.patch("base:e", function(def) %s end)]]):format(change), '"base"')))
    local effect = world:play("base:e")
    t.advance(world, 0.1)
    t.contains(s.errors(world), 'pack "mod" is disabled', change)
    t.equal({ s.loaded(world), effect:count() }, { { "base" }, 1 }, change)
  end
end)

local LOOPING = [[local function repeated(times, fn) for _ = 1, times do pcall(fn) end end
  local function idle() end
  local m = fx.module { name = "m", params = { passes = 2 }, %s }
  fx.effect { name = "e", params = { n = 2 }, %s emitters = { fx.emitter { rate = 60, modules = { m { %s } } } } }]]
local UPDATE = "update = function(p, _, ctx) repeated(ctx.params.passes, idle) p.rotation = ctx.params.passes end"

local function patched(base, trusted, ...)
  local world = t.world(nil, s.SMALL)
  assert(world:mount(s.pack("base", base), { trusted = trusted }))
  for index, change in ipairs({ ... }) do
    local patch = ('fx.patch("base:e", function(def) %s end)'):format(change)
    assert(world:mount(s.pack("mod" .. index, patch, '"base"')))
  end
  local effect = world:play("base:e")
  t.advance(world, 0.1)
  return world, effect
end

t.case("a patch that makes another pack's code loop is disabled, and that pack plays on", function()
  local setting, param = "def.emitters[1].modules.m.passes = 1e15", "def.params.n = 1e15"
  local hook = 'on_start = function(effect) repeated(effect:get("n"), idle) end,'
  for _, case in ipairs({
    { UPDATE, "", "", setting }, { UPDATE, "", 'passes = fx.param("n")', param }, { UPDATE, hook, "", param },
    { UPDATE .. ", spawn = function(_, _, ctx) repeated(ctx.params.passes, idle) end", "", "", setting },
    { UPDATE, hook, "", param .. " local old = def.on_start def.on_start = function(effect) old(effect) end" },
  }) do
    for _, trusted in ipairs({ true, false }) do
      local world, effect = patched(LOOPING:format(unpack(case)), trusted, case[4], "def.emitters[1].max = 99")
      local message = h.only(world:errors())
      t.contains(message, "base/init.lua:")
      t.contains(message, 'pack "mod1" is disabled: it')
      t.equal({ s.loaded(world), effect:particles()[1].rotation }, { { "base", "mod2" }, 2 }, case[4])
    end
  end
end)

t.case("a patch pays for what it has a trusted hook print", function()
  local base = [[local word = ("x"):rep(4000)
    fx.effect { name = "e", emitters = { fx.emitter { rate = 1, modules = {} } },
      on_start = function() print(]] .. ("word, "):rep(31) .. "word) end }"
  for calls, left in pairs({ [20] = { "base", "mod1" }, [200] = { "base" } }) do
    local world = patched(base, true, ([[local before = def.on_start
      def.on_start = function(effect) for _ = 1, %d do before(effect) end end]]):format(calls))
    t.equal(s.loaded(world), left)
    t.equal(#world:errors(), 2 - #left)
  end
end)

t.case("a patch answers for a trusted update_block too", function()
  local block = "update_block = function(_, _, _, ctx) local n = 0LL while n < ctx.params.passes do n = n + 1 end end"
  local world = patched(LOOPING:format(block, "", ""), true, "def.emitters[1].modules.m.passes = 1e15")
  t.contains(s.errors(world), 'mod1/init.lua:1 changed the settings of module "m"')
  t.equal(s.loaded(world), { "base" })
end)

t.case("a patch does not answer for a module whose settings it left alone", function()
  local change = "def.emitters[1].rate = 30 def.params.n = 3"
  t.equal(patched(LOOPING:format(UPDATE, "", "passes = 1e5"), true, change):errors(), {})
  t.contains(s.errors((patched(LOOPING:format(UPDATE, "", "passes = 1e15"), false, change))), '"base" is disabled')
end)

t.case("operations that were built to be slow are stopped by the clock", function()
  local emptied = "local t = {} for i = 1, 1e6 do t[i] = i end for i = 2, 1e6 do t[i] = nil end "
  s.stopped(emptied .. "while true do next(t, 1) end", "budget of time", {})
  s.stopped('local digits, sum = ("1"):rep(1e6), 0 while true do sum = digits + 1 end', "budget of time", {})
  local world = t.world(emptied .. s.module("update = function() for _ in pairs(t) do end end",
    "max = 1e5, bursts = { { count = 1e5 } }"))
  world:play("e")
  world:step(1 / 60)
  t.contains(s.errors(world), "budget of time")
end)

t.case("untrusted code has its budget when a trusted pack calls it", function()
  local world = t.world(nil, s.SMALL)
  assert(world:mount(s.pack("lib", "", nil, { ["spin.lua"] = "return function() while true do end end" })))
  assert(world:mount(s.pack("game", 'local spin = require("lib:spin") '
    .. s.module("update = function() pcall(spin) end"), '"lib"'), { trusted = true }))
  world:play("game:e")
  t.advance(world, 0.1)
  t.contains(s.errors(world), 'pack "lib" is disabled')
end)

t.case("a save with an endless loop leaves the last good version running", function()
  local function source(body) return s.module(("update = function(p) %s end"):format(body)) end
  local world = t.world(source("p.rotation = 1"), s.SMALL)
  local effect = world:play("e")
  world:step(0.01)
  for _, bad in ipairs({ "while true do end", source("while true do end") }) do
    t.script(bad)
    world:reload()
    t.advance(world, 0.1)
    t.contains(s.errors(world), "past its budget")
    t.equal({ s.loaded(world), effect:particles()[1].rotation }, { { "test" }, 1 })
  end
  t.script(source("p.rotation = 2.5"))
  world:reload()
  t.advance(world, 0.1)
  t.equal(effect:particles()[1].rotation, 2.5)
end)

t.run(...)
