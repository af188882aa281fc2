-- What a reload does. tests/unit/watch_test.c has how saves are noticed.
local m = require("mod_helpers")
local only = require("fx_helpers").only
local t = require("harness")

local function playing(source)
  local world = t.world(source)
  local effect = assert(world:play("e"))
  t.advance(world, 1, 4)
  return world, effect
end

local function save(world, source, name)
  t.script(source, name)
  return world:reload()
end

local function with_module(fields, rate)
  return m.effect("e", rate or 4, ('fx.module { name = "m", %s } {}'):format(fields))
end

local function patch(body)
  return ('fx.patch("base:e", function(def) %s end)'):format(body)
end

t.case("live particles keep their fields, and get new ones from spawn", function()
  local world, effect = playing(with_module('payload = "float a;", spawn = function(p, own) own.a = p.id end'))
  assert(save(world, with_module([[payload = "float b, a;",
    spawn = function(p, own) own.a, own.b, p.size = -1, p.id * 10, 7 end]])))
  local particle = effect:particles()[3]
  t.equal({ effect:count(), particle.payloads.m, particle.size.x }, { 4, { a = 2, b = 20 }, 1 })
  t.equal(world:stats().reloads, 1)
end)

t.case("a parameter keeps its value, and follows a change of type", function()
  local source = 'fx.effect { name = "e", params = { a = 1, b = %s }, emitters = { fx.emitter { rate = 1 } } }'
  local world, effect = playing(source:format("1"))
  assert(effect:set("a", 5) and effect:set("b", 5))
  assert(save(world, source:format("{ 1, 2, 3 }")))
  t.equal({ effect:get("a"), (effect:get("b")) }, { 5, { x = 1, y = 2, z = 3 } })
  assert(effect:set("b", { 4, 5, 6 }))
end)

t.case("a deleted effect runs out", function()
  local world, effect = playing(m.effect("other", 4) .. m.effect("e", 4, "fx.lifetime(2)"))
  assert(save(world, m.effect("other", 4)))
  t.equal({ world:effects(), m.rate(world, effect) }, { { "test:other" }, 0 })
  t.advance(world, 2, 4)
  t.equal(effect:alive(), false)
end)

t.case("a pack's only effect is deleted as soon as the host asks", function()
  local text = m.FX .. m.effect("e", 4, "fx.lifetime(2)")
  local world = m.mounted(t.file("test.lua", text))
  local effect = world:play("e")
  t.advance(world, 1, 4)
  t.file("test.lua", m.FX)
  assert(world:reload())
  t.equal({ world:effects(), m.rate(world, effect) }, { {}, 0 })
  t.advance(world, 2, 4)
  t.equal(effect:alive(), false)
end)

t.case("an effect that ran out in a file that was cut short plays on when the rest arrives", function()
  local start = m.FX .. m.effect("first", 4)
  local whole = start .. m.effect("e", 4, "fx.lifetime(2)")
    .. m.effect("once", 4, "fx.lifetime(0.5)", "duration = 1.5, loop = false")
  local world = m.mounted(t.file("test.lua", whole))
  local effect, stopped, once = world:play("e"), world:play("e"), world:play("once")
  t.advance(world, 1, 4)
  t.file("test.lua", start)
  assert(world:reload())
  stopped:stop()
  t.advance(world, 3, 4)
  t.equal({ effect:alive(), #world:events() }, { false, 3 })
  t.file("test.lua", whole)
  assert(world:reload())
  t.equal({ m.rate(world, effect), stopped:alive(), once:alive(), world:events() }, { 4, false, false, {} })
  local slots = world:stats().effects
  effect:stop()
  t.advance(world, 3, 4)
  t.equal(world:stats().effects, slots - 1)
end)

t.case("a bad save is reported once, changes nothing, and the next good one recovers", function()
  local world, effect = playing(m.effect("e", 4))
  for _, bad in ipairs({ "fx.effect {", "error('no')", "fx.effect { name = 'f', emitters = 1 }" }) do
    local message = t.fails("test.lua:2:", save(world, m.effect("e", 8) .. bad))
    assert(world:reload())
    t.equal({ world:errors(), world:pack_errors(), m.rate(world, effect) }, { { message }, { message }, 4 })
  end
  assert(save(world, m.effect("e", 8)))
  t.equal({ m.rate(world, effect), world:pack_errors() }, { 8, {} })
end)

t.case("code that fails its first step gives way to the last good version", function()
  local world, effect = playing(with_module("update = function(p) p.size = 2 end"))
  assert(save(world, m.effect("added", 4) .. with_module("update = function(p) p.size = nil + 1 end", 8)))
  t.equal({ m.rate(world, effect), effect:particles()[1].size.x, world:effects() }, { 4, 2, { "test:e" } })
  assert(world:reload())
  t.equal(m.rate(world, effect), 4)
  t.contains(only(world:errors()), "test.lua:2:")
  t.contains(only(world:pack_errors()), "test.lua:2:")
  assert(save(world, with_module("update = function(p) p.size = 3 end", 8)))
  t.equal({ m.rate(world, effect), effect:particles()[1].size.x, world:pack_errors() }, { 8, 3, {} })
end)

t.case("a save revives an emitter that an error had stopped", function()
  local world, effect = playing(with_module("update = function(p) assert(p.id < 2) end"))
  t.equal({ #world:errors(), m.rate(world, effect) }, { 1, 0 })
  assert(save(world, with_module("update = function() end")))
  t.equal(m.rate(world, effect), 4)
end)

t.case("an endless loop fails its trial, and one that comes later disables the pack until the next save", function()
  local world, effect = playing(with_module("update = function() end"))
  assert(world:mount(m.pack("fan", "", '"test"')))
  assert(save(world, with_module("update = function() while true do end end", 8)))
  t.equal({ m.rate(world, effect), m.order(world) }, { 4, "test fan" })
  t.contains(only(world:errors()), "budget")

  assert(save(world, with_module("update = function(p) while p.id > 10 do end end")))
  t.advance(world, 2, 4)
  t.equal({ m.order(world), #world:errors() }, { "", #world:pack_errors() })
  assert(save(world, with_module("update = function() end", 8)))
  t.equal({ m.order(world), m.rate(world, effect), world:pack_errors() }, { "test fan", 8, {} })
end)

t.case("a pack whose manifest was broken becomes the default once it has a name", function()
  local world = t.world()
  t.fails("pack.json", world:mount(m.pack("p", m.effect("e", 4), nil, { ["pack.json"] = "{" })))
  m.pack("p", m.effect("e", 4))
  assert(world:reload())
  t.equal(m.rate(world, "e"), 4)
end)

t.case("a pack that was broken when it was mounted comes in with its dependants", function()
  local world = t.world()
  t.fails("there is no file", world:mount({ m.pack("base", 'require("util")'), m.pack("mod", "", '"base"') }))
  t.file("base/util.lua", m.FX .. m.effect("e", 4))
  assert(world:reload())
  t.equal({ m.order(world), m.rate(world, "e") }, { "base mod", 4 })
end)

t.case("only the pack and its dependants run again, and what they patch follows", function()
  local log = t.file("log", "")
  local function noted(name, source)
    return ('local f = io.open(%q, "a") f:write("%s ") f:close() %s'):format(log, name, source or "")
  end
  local function runs()
    local file = assert(io.open(log))
    local text = file:read("*a")
    file:close()
    t.file("log", "")
    return text
  end
  local world, double = t.world(), patch("def.emitters[1].rate = def.emitters[1].rate * 2")
  assert(world:mount({
    m.pack("base", noted("base", m.effect("e", 4))), m.pack("mod", noted("mod", double), '"base"'),
    m.pack("other", noted("other")),
  }, { trusted = true }))
  local effect = world:play("e")
  t.equal(runs(), "base mod other ")
  m.pack("base", noted("base", m.effect("e", 8)))
  assert(world:reload())
  t.equal({ runs(), m.rate(world, effect) }, { "base mod ", 16 })
  m.pack("mod", noted("mod", patch("def.emitters[1].rate = 12")), '"base"')
  assert(world:reload())
  t.equal({ runs(), m.rate(world, effect) }, { "mod ", 12 })
  m.pack("mod", noted("mod", patch("def.emitters[1].rate = 12")), '"base"')
  assert(world:reload())
  t.equal(runs(), "", "after a save of the same bytes")
end)

t.case("a save that breaks a dependant waits until that is mended or gone", function()
  local renamed = m.effect("e", 8):gsub("flame", "blaze")
  for _, mend in ipairs({
    function() m.pack("mod", patch("def.emitters.blaze.max = 99"), '"base"') end,
    function(world) assert(world:unmount("mod")) end,
  }) do
    local world = m.mounted({
      m.pack("base", m.effect("e", 4)), m.pack("mod", patch("def.emitters.flame.max = 99"), '"base"'),
    })
    m.pack("base", renamed)
    t.fails("mod/init.lua:1:", world:reload())
    t.equal({ #world:errors(), m.order(world), m.rate(world, "e") }, { 1, "base mod", 4 })
    mend(world)
    assert(world:reload())
    t.equal({ m.rate(world, "e"), world:pack_errors() }, { 8, {} })
  end
end)

t.case("a bad save in one pack never loses a good save in another", function()
  for _, bad in ipairs({ "(", with_module("update = function() error('no') end", 8) }) do
    for _, names in ipairs({ { "a", "b" }, { "b", "a" } }) do
      local good, broken = names[1], names[2]
      local fine = with_module("update = function() end")
      local world = m.mounted({ t.script(fine, good), t.script(fine, broken) })
      local effects = { a = world:play("a:e"), b = world:play("b:e") }
      t.advance(world, 1, 4)
      t.script(with_module("update = function() end", 8), good)
      save(world, bad, broken)
      t.advance(world, 1, 4)
      t.equal({ effects[good]:count(), effects[broken]:count() }, { 4 + 8, 4 + 4 })
      t.contains(only(world:errors()), broken .. ".lua:1:")
    end
  end
end)

t.case("a manifest reloads", function()
  local world = m.mounted({ m.pack("a"), m.pack("b") })
  t.file("a/pack.json", '{ "name": "a", "version": "2.0", "depends": ["b"] }')
  assert(world:reload())
  t.equal({ m.order(world), world:packs()[2].version }, { "b a", "2.0" })
  t.file("a/pack.json", '{ "name": "a", "depends": ["c"] }')
  t.fails('needs "c"', world:reload())
  t.equal({ m.order(world), #world:errors() }, { "b a", 1 })
end)

t.case("a texture reloads, and is not decoded again while it is unchanged", function()
  local function source(rate) return m.effect("e", rate, "", 'render = fx.sprite { texture = "a.tga" }') end
  local world = m.mounted(m.pack("p", source(4), nil, { ["a.tga"] = m.image(10) }))
  local effect = world:play("e")
  m.rate(world, effect)
  local before = { m.drawn_image(world) }
  m.pack("p", source(8))
  assert(world:reload())
  t.equal({ m.rate(world, effect), m.drawn_image(world) }, { 8, unpack(before) })
  t.file("p/a.tga", m.image(20))
  assert(world:reload())
  t.equal(m.drawn_image(world), 20)
  t.file("p/a.tga", m.image(30):sub(1, 10))
  t.fails("a.tga", world:reload())
  t.equal({ #world:errors(), (m.drawn_image(world)) }, { 1, 20 })
end)

t.case("no start of a file wipes an effect, even if reload comes at that moment", function()
  local text = m.FX .. "\n-- Two effects.\n" .. m.effect("first", 4) .. m.effect("e", 4)
  local path = t.file("test.lua", text)
  local world = m.mounted(path)
  local effect, file = world:play("e"), assert(io.open(path, "wb"))
  for index = 1, #text do
    world:reload()
    t.equal({ world:effects(), m.rate(world, effect) }, { { "test:first", "test:e" }, 4 }, "at byte " .. index)
    assert(file:write(text:sub(index, index)) and file:flush())
  end
  file:close()
  assert(world:reload())
  t.equal(world:pack_errors(), {})
  world:errors()
end)

t.case("an empty or missing file wipes nothing after its writer has let go", function()
  local world, effect = playing(m.effect("e", 4))
  for _, text in ipairs({ "", "\n", "\239\187\191" }) do
    t.file("test.lua", text)
    assert(world:reload())
    t.equal(m.rate(world, effect), 4)
  end
  os.remove(t.path("test.lua"))
  t.fails("no such file", world:reload())
  t.equal({ #world:errors(), m.rate(world, effect) }, { 1, 4 })
  assert(save(world, m.effect("e", 8)))
  t.equal(m.rate(world, effect), 8)
end)

t.case("steps take up a save on disk, however the editor makes it", function()
  local function text(value)
    return m.FX
      .. ('fx.effect { name = "e", params = { v = %d }, emitters = { fx.emitter { rate = 1 } } }'):format(value)
  end
  local path = t.file("p.lua", text(0))
  local world = m.mounted(path, { watch = true })
  local effect = world:play("e")
  for value, write in ipairs({
    function(bytes) t.file("p.lua", bytes) end,
    function(bytes) assert(os.remove(path) and os.rename(t.file("p.tmp", bytes), path)) end,
    function(bytes) return t.file("p.lua", "") and world:step(0.01) and t.file("p.lua", bytes) end,
  }) do
    write(text(value))
    local deadline = os.time() + 20 -- Only a failure waits this long.
    while effect:get("v") ~= value do assert(world:step(1e-6) and os.time() < deadline) end
  end
end)

t.case("a trusted pack that declares C types can be reloaded", function()
  local source = 'require("ffi").cdef("struct reloaded { int x; };") '
  local world = t.world(source .. m.effect("e", 4), { trusted = true })
  assert(save(world, source .. m.effect("e", 8)))
end)

t.run(...)
