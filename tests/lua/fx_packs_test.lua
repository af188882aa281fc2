local ffi = require("ffi")
local h = require("fx_helpers")
local host = require("tephra.host")
local t = require("harness")

local FX = 'local fx = require("tephra") '
local EFFECT = FX .. 'fx.effect { name = "e" }'

local function mounted(path, options)
  local world = t.world()
  assert(world:mount(path, options))
  return world
end

local function utf16(text, big_endian)
  return (text:gsub(".", big_endian and "\0%0" or "%0\0"))
end

-- An uncompressed 1 by 1 TGA.
local function image(red)
  return "\0\0\2" .. ("\0"):rep(9) .. "\1\0\1\0\24\0" .. string.char(0, 0, red)
end

t.case("a lone file is named after itself, and a folder by its manifest", function()
  local folder = t.pack("dir", { ["pack.json"] = '{ "name": "winter", "version": "1.2.0" }', ["init.lua"] = EFFECT })
  local world = mounted({ t.file("my snow.lua", EFFECT), folder .. "/" })
  t.equal(world:effects(), { "my snow:e", "winter:e" })
  t.equal(world:packs()[2].version, "1.2.0")
  t.equal(world:play("e").name, "my snow:e")
end)

t.case("require runs each of the pack's files once, however it is spelt", function()
  mounted(t.pack("p", {
    ["init.lua"] = [[local a = require("lib.util")
      assert(a == require("lib/util") and a == require("p:lib.util") and runs == 1 and require("lib") == true)]],
    ["lib/util.lua"] = "runs = (runs or 0) + 1 return {}",
    ["lib/init.lua"] = "",
  }))
end)

t.case("require and textures cannot leave the pack", function()
  t.file("secret.lua", "")
  t.file("secret.tga", image(1))
  for _, source in ipairs({
    'require("../secret")', 'require("..\\\\secret")', ("require(%q)"):format(t.path("secret")),
    FX .. h.effect("", 'render = fx.sprite { texture = "a/../../secret.tga" }'),
  }) do
    t.fails("outside the pack", t.world():mount(t.pack("p", { ["init.lua"] = source })))
  end
end)

t.case("a fault in a required file names that file", function()
  for source, part in pairs({
    ["\nlocal = 1"] = "p/a.lua:2: '<name>' expected", ["\n\nerror('no')"] = "p/a.lua:3: no",
    ["require('a')"] = 'p/a.lua:1: "a" is required again', ["return require('b')"] = 'p/a.lua:1: cannot require "b"',
  }) do
    t.fails(part, t.world():mount(t.pack("p", { ["init.lua"] = "require('a')", ["a.lua"] = source })))
  end
end)

t.case("a long path is given in full", function()
  local path = t.file(("folder/"):rep(15) .. "long.lua", FX .. h.effect([[
    fx.module { name = "m", spawn = function() error("deep") end } {}]]))
  local world = mounted(path)
  world:play("e")
  world:step(0.1)
  t.equal(h.only(world:errors()):match("^.-deep"), path .. ":1: deep")
  t.equal(select(2, world:mount(t.file(("folder/"):rep(15) .. "long.lua", "x ="))):sub(1, #path + 3), path .. ":1:")
end)

t.case("files read alike in every encoding that editors save", function()
  local source = FX .. '\n-- note\nfx.effect { name = "fl\246ck" }\n'
  local utf8 = source:gsub("\246", "ö")
  for _, bytes in ipairs({
    "\239\187\191" .. utf8, (utf8:gsub("\n", "\r\n")), (utf8:gsub("\n", "\r")), source, utf8 .. "\26",
    (utf8:gsub(" ", "\194\160")),
    "\255\254" .. utf16(source), "\254\255" .. utf16(source, true), utf16(source),
  }) do
    t.equal(mounted(t.file("p.lua", bytes)):effects(), { "p:flöck" })
  end
  local manifest = "\255\254" .. utf16('{\r\n"name": "') .. "\61\216\37\221" .. utf16('"}')
  t.equal(mounted(t.pack("p", { ["pack.json"] = manifest, ["init.lua"] = EFFECT })):effects(), { "🔥:e" })
  t.fails("p.lua:3: ", t.world():mount(t.file("p.lua", FX .. "fx.module {\r\nname = 'm',\r\nupdtae = 1 }")))
end)

t.case("what is not a pack is refused with the cause", function()
  local world = t.world()
  t.fails("none.lua: no such file", world:mount(t.path("none.lua")))
  t.fails("none: no such file", world:mount(t.path("none")))
  t.fails("a pack is a .lua or .xml file", world:mount(t.file("a.txt", "")))
  t.fails("a terminal's escape code", world:mount(t.file("b.lua", "\27[32mreturn 1\27[0m")))
  t.fails("is compiled Lua", world:mount(t.file("b.lua", string.dump(function() end))))
  t.fails("b.lua", world:mount(t.file("b.lua", "#!\n" .. string.dump(function() end))))
  t.fails("needs a pack.json", world:mount((t.file("bare/init.lua", ""):gsub("/init.lua", ""))))
  t.fails("init.lua: no such file", world:mount(t.pack("empty", {})))
  for manifest, part in pairs({
    ['{\n"name": "p",\n}'] = "pack.json:2: JSON allows no comma",
    ['{\n\n"name" "p"}'] = "pack.json:3: this is not valid",
    ['{\n"nmae": "p" }'] = 'pack.json:2: a pack has no setting "nmae" (did you mean "name"?)',
    ['{ "name": "p", "version": 1.2 }'] = '"version" must be a string', ["{}"] = 'needs a "name"',
    ['{ "name": "p " }'] = "cannot start or end with a space",
    ['{ "name": "a:b" }'] = 'no ":"', ["[]"] = "must be an object", [""] = "pack.json:1: is empty",
  }) do
    t.fails(part, world:mount(t.pack("p", { ["pack.json"] = manifest, ["init.lua"] = "" })))
  end
  t.equal(world:packs(), {})
end)

t.case("a broken pack adds nothing, and does not keep the others out", function()
  local world = t.world()
  local message = t.fails("bad.lua:1:", world:mount({
    t.file("bad.lua", EFFECT .. ' fx.effect { name = "f", emitters = 1 }'), t.file("good.lua", EFFECT),
    t.file("worse.lua", "("),
  }))
  t.contains(message, "worse.lua:1:")
  t.equal(world:effects(), { "good:e" })
end)

t.case("mounting a path again replaces its pack, unless that fails", function()
  local world = mounted(t.file("p.lua", EFFECT))
  t.fails("p.lua:1:", world:mount(t.file("p.lua", "(")))
  t.equal(world:effects(), { "p:e" })
  assert(world:mount(t.file("p.lua", FX .. 'fx.effect { name = "f" }')))
  t.equal({ world:effects(), #world:packs() }, { { "p:f" }, 1 })
  t.fails('a pack called "p" is already mounted', world:mount(t.file("other/p.lua", EFFECT)))
end)

t.case("an effect runs out after its pack is unmounted, and memory comes back", function()
  local path = t.script(h.effect([[fx.lifetime(1),
    fx.module { name = "m", update = function(p) p.velocity = p.velocity + { 1, 0, 0 } end } {}]]))
  local world, least = t.world(), { math.huge, math.huge }
  for round = 1, 300 do
    assert(world:mount(path))
    local effect = world:play("e")
    world:step(0.1)
    assert(world:unmount("test"))
    t.advance(world, 0.4, 10)
    t.near(effect:particles()[1].position.x, 0.5)
    effect:kill()
    local half = round > 150 and 2 or 1
    if round > 50 then least[half] = math.min(least[half], world:stats().script_bytes) end
  end
  t.between(least[2], 0, least[1] * 1.5)
  t.fails("", world:play("e"))
  t.fails('no pack "test" is mounted', world:unmount("test"))
end)

t.case("a texture is read from the pack, and shared when named twice", function()
  local world = mounted(t.pack("p", { ["art/a.tga"] = image(200), ["init.lua"] = FX .. [[
    local function emitter(path)
      return fx.emitter { bursts = { { count = 1 } }, render = fx.sprite { texture = path, blend = "additive" } }
    end
    fx.effect { name = "e", emitters = { emitter("art/a.tga"), emitter(".\\art\\a.tga") } }]] }))
  world:play("e")
  world:step(0.1)
  local C, view = host.C, ffi.new("tephra_view")
  C.tephra_view_init(view, ffi.sizeof(view))
  C.tephra_view_look_at(view, { 0, 0, 8 }, { 0, 0, 0 }, 1, 1, 0.1, 100)
  local list = C.tephra_world_draw_list(world:pointer(), view)
  local material = list.items[0].material
  t.equal({ list.item_count, list.sprite_count, material.image.pixels[0], material.blend },
    { 1, 2, 200, C.TEPHRA_BLEND_ADDITIVE })
  h.refused("test.lua:2: sprite: texture cannot be loaded: ",
    h.effect("", 'render = fx.sprite {\ntexture = "no.png" }'))
end)

t.case("an untrusted pack has no way out", function()
  t.world([[
    local names = "ffi io os debug jit package load loadstring loadfile dofile getfenv setfenv newproxy"
    for name in names:gmatch("%a+") do
      assert(_G[name] == nil, name)
      assert(not pcall(require, name), name)
    end
    for _, name in ipairs { "_G", "jit.util", "string.buffer", "tephra.fx.native", "tephra.host" } do
      assert(not pcall(require, name), name)
    end
    assert(not getmetatable("") and not getmetatable(fx.vec3()) and not getmetatable(fx.drag(1)))]])
  t.equal(h.first([[spawn = function(p, own, ctx)
    for _, view in ipairs { p, own, ctx, p.position, ctx.params } do assert(getmetatable(view) == false) end
    assert(type(p.id) == "number" and type(ctx.random()) == "number" and type(p.frozen) == "boolean")
  end]]).id, 0)
end)

t.case("a trusted pack has the whole standard library", function()
  t.world('assert(require("ffi").sizeof("float") == 4 and os.time and io.open)', { trusted = true })
end)

t.case("packs share no globals or library tables", function()
  mounted({
    t.file("a.lua", 'secret = 1  rawset(math, "pi", 3)  require("tephra").drag = nil'),
    t.file("b.lua", 'assert(secret == nil and math.pi > 3.14 and require("tephra").drag)'),
  })
end)

t.case("pairs goes in order, and lets keys be removed", function()
  t.world([[
    local map, seen = { b = 1, a = 1, d = 1, c = 1, [10] = 1, [2] = 1, [true] = 1 }, ""
    for key in pairs(map) do seen, map.c = seen .. tostring(key) .. " ", nil end
    assert(seen == "true 2 10 a b d ", seen)]])
end)

t.case("print goes to the logger", function()
  local script = t.file("game.lua", ('require("tephra.host").world():mount(%q)'):format(
    t.script('print("100%s", nil, fx.vec3(1, 2, 3))')))
  t.contains(t.tephra("run", script).err, "100%s\tnil\tvec3(1, 2, 3)")
end)

t.run(...)
