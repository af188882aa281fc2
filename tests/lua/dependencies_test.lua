local m = require("mod_helpers")
local only = require("fx_helpers").only
local t = require("harness")

local function permutations(list)
  if #list == 1 then return { list } end
  local all = {}
  for index, first in ipairs(list) do
    local rest = { unpack(list) }
    table.remove(rest, index)
    for _, tail in ipairs(permutations(rest)) do all[#all + 1] = { first, unpack(tail) } end
  end
  return all
end

t.case("load order is by dependency and then name, however the packs are mounted", function()
  local paths = {
    m.pack("a", 'fx.patch("z:e", function(def) def.emitters.flame.rate = def.emitters.flame.rate + 4 end)', '"z"'),
    m.pack("b", 'fx.patch("z:e", function(def) def.emitters.flame.rate = def.emitters.flame.rate * 3 end)', '"? z"'),
    m.pack("z", m.effect("e", 8)),
  }
  for _, listed in ipairs(permutations(paths)) do
    local at_once, one_by_one = m.mounted(listed), t.world()
    for _, path in ipairs(listed) do one_by_one:mount(path) end
    for _, world in ipairs({ at_once, one_by_one }) do
      t.equal({ m.order(world), m.rate(world, "z:e"), world:pack_errors() }, { "z a b", (8 + 4) * 3, {} })
    end
  end
end)

t.case("a bare name means the first pack named, wherever that loads", function()
  local world = m.mounted({ m.pack("mod", m.effect("e", 4), '"base"'), m.pack("base", m.effect("e", 8)) })
  assert(world:mount(m.pack("aaa", m.effect("e", 12))))
  t.equal({ m.order(world), world:play("e").name }, { "aaa base mod", "mod:e" })
end)

t.case("versions compare by number, and a preview comes before its release", function()
  local world = t.world()
  for _, row in ipairs({
    { "1.10.0", ">= 1.9", true }, { "1.9", ">=1.10", false }, { "1.0.0", "= 1", true }, { "1.0.1", "== 1.0", false },
    { "2.0.0", "> 2", false }, { "2.0.0", "<= 2", true }, { "1.5", ">= 1 < 2", true }, { "2.0", ">= 1, < 2", false },
    { "2.0.0-rc.1", ">= 2.0.0", false }, { "2.0.0-rc.10", "> 2.0.0-rc.9", true }, { "v1.0.0+7", "= 1.0.0", true },
    { "1-10", "< 1-1a", true }, { "1-9", "< 1-1a", true },
  }) do
    local manifest = ('{ "name": "my base", "version": "%s" }'):format(row[1])
    local base = m.pack("my base", "", nil, { ["pack.json"] = manifest })
    local ok, message = world:mount({ base, m.pack("mod", "", ('"my base %s"'):format(row[2])) })
    t.equal(ok == true, row[3], row[1] .. " " .. row[2])
    if not ok then t.contains(message, ('needs "my base %s", but "my base" is version %s'):format(row[2], row[1])) end
    assert(world:unmount("mod") and world:unmount("my base"))
  end
end)

t.case("a manifest's mistakes are named with their line", function()
  for fields, part in pairs({
    ['"version": "one"'] = '"version" must be like "1.2.0"', ['"version": "1..2"'] = '"version" must be like',
    ['"tephra": "0.9"'] = "the pack needs Tephra 0.9, but this is Tephra 0.1",
    ['"tephra": "< 0.1"'] = "the pack needs Tephra < 0.1", ['"tephra": "new"'] = '"tephra" must be a version',
    ['"depends": { "base": "1.0" }'] = '"depends" must be a list', ['"depends": [1]'] = "cannot read the dependency 1",
    ['"depends": ["base => 1"]'] = "cannot read the dependency", ['"depends": ["?"]'] = "cannot read the dependency",
    ['"depends": ["base ^1.0"]'] = "cannot read the dependency", ['"depends": ["! p"]'] = "a pack cannot conflict",
  }) do
    local path = m.pack("p", "", nil, { ["pack.json"] = '{ "name": "p",\n' .. fields .. " }" })
    t.fails("p/pack.json:2: " .. part, t.world():mount(path))
  end
  m.mounted(m.pack("p", "", nil, { ["pack.json"] = '{ "name": "p", "tephra": "0.1" }' }))
end)

t.case("a missing dependency is named, and the pack comes in when it does", function()
  local world = t.world()
  t.fails('mod/pack.json:2: pack "mod" needs "base >= 1.0", which is not mounted',
    world:mount(m.pack("mod", m.effect("e", 4), '"base >= 1.0"')))
  t.contains(only(world:pack_errors()), "is not mounted")
  assert(world:mount(m.pack("base")))
  t.equal({ m.order(world), m.rate(world, "e"), world:pack_errors() }, { "base mod", 4, {} })
end)

t.case("an optional dependency may be absent or broken, but not of the wrong version", function()
  local mod = m.pack("mod", 'fx.patch("w:rain", error) assert(not pcall(require, "w:util"))', '"? w >= 1"')
  t.equal(m.order(m.mounted(mod)), "mod")
  local world = t.world()
  t.fails("w/init.lua:1:", world:mount({ mod, m.pack("w", "error('no')") }))
  t.equal(m.order(world), "mod")
  t.fails('needs "w >= 1", but "w" gives no version', t.world():mount({ mod, t.file("w.lua", "") }))
end)

t.case("a cycle is spelt out, and only it and its dependants are skipped", function()
  local world = t.world()
  local message = t.fails('pack "b" is in a cycle of dependencies: b -> c -> d -> b', world:mount({
    m.pack("a", "", '"b"'), m.pack("b", "", '"c"'), m.pack("c", "", '"d"'), m.pack("d", "", '"b"'), m.pack("e"),
    m.pack("self", "", '"self"'),
  }))
  t.contains(message, 'pack "a" needs "b", which could not be loaded')
  t.contains(message, "self -> self")
  t.equal(m.order(world), "e")
end)

t.case("the pack that declares a conflict is the one that is skipped, in either order", function()
  local winter, summer = m.pack("winter", "", '"! summer"'), m.pack("summer")
  for _, listed in ipairs(permutations({ winter, summer })) do
    local world = m.mounted(listed[1])
    t.fails('pack "winter" conflicts with "summer", which is mounted', world:mount(listed[2]))
    t.equal(m.order(world), "summer")
    assert(world:unmount("summer"))
    t.equal(m.order(world), "winter")
  end
  t.equal(m.order(m.mounted({ m.pack("winter", "", '"! summer < 1"'), summer })), "summer winter")
end)

t.case("a broken pack is skipped with its dependants, and the rest load", function()
  local world = t.world()
  local message = t.fails("base/init.lua:2: no", world:mount({
    m.pack("top", "", '"mid"'), m.pack("mid", "", '"base"'), m.pack("base", "\nerror('no')"), m.pack("other"),
  }))
  t.contains(message, 'pack "top" needs "mid", which could not be loaded')
  t.equal({ m.order(world), #world:pack_errors() }, { "other", 3 })
  assert(world:unmount("base"))
  t.contains(only(world:warnings()), 'pack "mid" needs "base", which is not mounted')
end)

t.case("unmount takes dependants out with a warning, until their dependency is back", function()
  local base = m.pack("base")
  local world = m.mounted({ base, m.pack("mod", m.effect("e", 4), '"base"'), m.pack("fan", "", '"? base"') })
  assert(world:unmount(base))
  t.equal(m.order(world), "fan")
  t.contains(only(world:warnings()), 'pack "mod" needs "base"')
  assert(world:mount(base))
  t.equal({ m.order(world), m.rate(world, "mod:e") }, { "base fan mod", 4 })
end)

t.case("a dependency's file runs with its own names, and shares nothing with its pack", function()
  local check = 'local util = require("util") fx.patch("e", function() assert(util.rate == 4) end)'
  local base = m.pack("base", check, nil, {
    ["util.lua"] = m.FX .. m.effect("e", 1)
      .. 'return { rate = require("rate"), look = fx.sprite { texture = "a.tga" } }',
    ["rate.lua"] = "return 4", ["a.tga"] = m.image(10),
  })
  local world = m.mounted({ base, m.pack("mod", [[
    local util = require("base:util")
    assert(util == require("base:util"))
    util.rate = util.rate * 2
  ]] .. m.effect("e", "util.rate", "", "render = util.look"), '"base"', { ["a.tga"] = m.image(20) }) })
  t.equal(world:effects(), { "base:e", "mod:e" })
  t.equal({ m.rate(world, world:play("mod:e")), (m.drawn_image(world)) }, { 8, 10 })
  t.fails('cannot require "base:util": "base" is not under "depends"', world:mount(m.pack("x", 'require("base:util")')))
end)

t.case("a required file has no more trust than either pack", function()
  local files = { ["probe.lua"] = "return io ~= nil" }
  for _, row in ipairs({ { true, true, true }, { true, false, false }, { false, true, false } }) do
    local world = t.world()
    assert(world:mount(m.pack("base", "", nil, files), { trusted = row[1] }))
    assert(world:mount(m.pack("mod", ('assert(require("base:probe") == %s)'):format(row[3]), '"base"'),
      { trusted = row[2] }))
  end
end)

t.run(...)
