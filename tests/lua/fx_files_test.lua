-- How a pack's files are found, in folders and in zips alike.
local helpers = require("fx_helpers")
local system = require("system")
local t = require("harness")
local zips = require("zips")

local MANIFEST = '{ "name": "winter" }'
local IMAGE = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\24\0abc" -- A TGA of one pixel.
local COMPOSED, DECOMPOSED = "caf\195\169", "cafe\204\129"

---A script whose effect "e" bursts `count` particles, on its second line.
local function script(count, texture)
  return ('local fx = require("tephra")\nfx.effect { name = "e", emitters = { fx.emitter { '
    .. "bursts = { { count = %s } }, render = fx.sprite { texture = %s } } } }\n")
    :format(count, texture and ("%q"):format(texture) or "nil")
end

local function requiring(name) return script(("require(%q)"):format(name)) end

local function as_folder(files)
  files["pack.json"] = files["pack.json"] or MANIFEST
  return t.pack("winter", files)
end

local function as_zip(files, top)
  files["pack.json"] = files["pack.json"] or MANIFEST
  local entries = {}
  for name, bytes in pairs(files) do entries[#entries + 1] = { (top or "") .. name, bytes } end
  return t.file("winter.zip", zips.make(entries))
end

local function zip_of(entries, count) return t.file("winter.zip", zips.make(entries, count)) end

---A zip with a good pack.json and init.lua, and these entries after them.
local function zip_with(init, ...) return zip_of({ { "pack.json", MANIFEST }, { "init.lua", init }, ... }) end

---How many particles the effect bursts.
local function play(world)
  local effect = assert(world:play("e"))
  assert(world:step(1 / 60))
  return #effect:particles()
end

local function burst(path, world)
  world = world or t.world()
  assert(world:mount(path))
  return play(world), world:warnings()
end

local function loads(path, count) t.equal({ burst(path) }, { count, {} }, path) end
local function refused(part, path) return t.fails(part, t.world():mount(path)) end

local function in_each_form(name, fn)
  t.case(name .. ", in a folder", function() fn(as_folder) end)
  t.case(name .. ", in a zip", function() fn(as_zip) end)
  t.case(name .. ", in a zip's top folder", function() fn(function(files) return as_zip(files, "Winter 1.2/") end) end)
end

in_each_form("scripts and textures are found", function(make)
  loads(make({ ["init.lua"] = script('require("a.b")', "t/a.tga"), ["a/b.lua"] = "return 3", ["t/a.tga"] = IMAGE }), 3)
end)

in_each_form("paths may have backslashes, dots, spaces and any letters", function(make)
  loads(make({
    ["init.lua"] = script([[require("my lib\\雪")]], ".\\my lib\\..\\тек стура\\a b.tga"),
    ["my lib/雪.lua"] = "return 4",
    ["тек стура/a b.tga"] = IMAGE,
  }), 4)
end)

in_each_form("letter case that matches only on Windows loads, with a warning", function(make)
  local count, warnings = burst(make({ ["init.lua"] = script(2, "Art/ÉTÉ.TGA"), ["art/été.tga"] = IMAGE }))
  t.equal(count, 2)
  t.contains(helpers.only(warnings), 'init.lua:2: "Art/ÉTÉ.TGA" differs in letter case')
  t.contains(warnings[1], 'called "art/été.tga"')
end)

in_each_form("a script runs once, however it is spelt", function(make)
  local count, warnings = burst(make({
    ["init.lua"] = script('require("Util") + require("util") + require("Util")'),
    ["util.lua"] = "runs = (runs or 0) + 1 return runs",
  }))
  t.equal(count, 3)
  t.contains(helpers.only(warnings), 'init.lua:2: "Util.lua" differs in letter case')
end)

in_each_form("a file that was found by another letter case reloads", function(make)
  local world = t.world(nil, { watch = false })
  t.equal(burst(make({ ["init.lua"] = requiring("Util"), ["util.lua"] = "return 2" }), world), 2)
  make({ ["init.lua"] = requiring("Util"), ["util.lua"] = "return 30" })
  assert(world:reload())
  t.equal(play(world), 30)
end)

in_each_form("accents match however they are encoded", function(make)
  loads(make({
    ["init.lua"] = script(("require(%q)"):format(COMPOSED), DECOMPOSED .. ".tga"),
    [DECOMPOSED .. ".lua"] = "return 5",
    [COMPOSED .. ".tga"] = IMAGE,
  }), 5)
end)

in_each_form("a missing file and a faulty line are named", function(make)
  t.contains(refused("/gone.tga: no such file", make({ ["init.lua"] = script(1, "gone.tga") })), "/init.lua:2: ")
  refused("/a.lua:2: boom", make({ ["init.lua"] = 'require("a")', ["a.lua"] = '\r\nerror("boom")' }))
end)

in_each_form("no path leads outside", function(make)
  local image = t.file("secret.tga", IMAGE)
  t.file("secret.lua", "return 1")
  for _, path in ipairs({ "../secret.tga", "..\\secret.tga", "a/../../secret.tga", ".. /secret.tga", image,
    "C:secret.tga", "init.lua:stream", "\\secret.tga", "../winter/init.lua", "a\0/../../secret.tga" }) do
    refused(path:find("%z") and "init.lua" or "outside the pack", make({ ["init.lua"] = script(1, path) }))
  end
  for _, name in ipairs({ "../secret", "..\\secret", (image:gsub("%.tga$", "")) }) do
    refused("outside the pack", make({ ["init.lua"] = requiring(name) }))
  end
  refused("the limit is 1024 bytes", make({ ["init.lua"] = script(1, ("a/"):rep(600)) }))
end)

local function utf16(format) return function(text) return (text:gsub(".", format)) end end
local SAVED = {
  ["a byte-order mark"] = function(text) return "\239\187\191" .. text end,
  ["CRLF"] = function(text) return (text:gsub("\n", "\r\n")) end,
  ["UTF-16"] = function(text) return "\255\254" .. utf16("%0\0")(text) end,
  ["UTF-16 with no mark"] = utf16("%0\0"),
  ["big-endian UTF-16"] = function(text) return "\254\255" .. utf16("\0%0")(text) end,
  ["big-endian UTF-16 with no mark"] = utf16("\0%0"),
}

in_each_form("text reads the same however it was saved", function(make)
  for _, save in pairs(SAVED) do
    loads(make({ ["pack.json"] = save(MANIFEST .. "\n"), ["init.lua"] = save(requiring("a")),
      ["a.lua"] = save("return #[[a\nb]]") }), 3)
  end
end)

t.case("pack.json and init.lua may differ in letter case too", function()
  t.file("winter/Pack.JSON", MANIFEST)
  local folder = t.file("winter/INIT.lua", script(2)):gsub("/INIT.lua$", "")
  for _, path in ipairs({ folder, zip_of({ { "w/Pack.JSON", MANIFEST }, { "w/INIT.lua", script(2) } }) }) do
    local count, warnings = burst(path)
    t.equal({ count, #warnings }, { 2, 2 })
  end
end)

t.case("of files that differ only in letter case, the exact one is taken and no other is guessed", function()
  for _, make in ipairs(system.windows and { as_zip } or { as_zip, as_folder }) do
    local function pack(name)
      return make({ ["init.lua"] = requiring(name), ["lib/ab.lua"] = "return 1", ["lib/Ab.lua"] = "return 2",
        ["Lib/other.lua"] = "return 3" })
    end
    loads(pack("lib.ab"), 1)
    loads(pack("lib.Ab"), 2)
    t.equal(burst(pack("lib.other")), 3)
    refused("differ only in letter case", pack("lib.AB"))
  end
end)

-- Zips.

t.case("a zip from macOS loads", function()
  loads(zip_of({
    { "__MACOSX/" }, { "__MACOSX/winter/._pack.json", "\0\5" }, { "__MACOSX/winter/pack.json", "\0\5" },
    { ".DS_Store", "\0" }, { "._winter", "\0" }, { "winter/" }, { "winter/.DS_Store" }, { "winter/.DS_Store" },
    { "winter/._init.lua", "\0\5" }, { "winter/pack.json", MANIFEST }, { "winter/init.lua", script(2) },
  }), 2)
end)

t.case("entries may have backslashes or start with a dot, and lie deep or beside a note", function()
  for _, top in ipairs({ "winter\\", "./", ".\\", "mods/winter/", "a//" }) do
    loads(zip_of({ { "readme.txt" }, { top }, { top .. "pack.json", MANIFEST }, { top .. "init.lua", requiring("a.b") },
      { top .. "a\\b.lua", "return 2", method = 0 }, { top .. "examples/one/pack.json", "{}" } }), 2)
  end
end)

t.case("entry names may be CP437, or UTF-8 with or without its flag", function()
  loads(zip_with(requiring(COMPOSED), { "caf\130.lua", "return 2" }), 2)
  loads(zip_with(requiring(COMPOSED), { COMPOSED .. ".lua", "return 3" }), 3)
  loads(zip_with(requiring(COMPOSED), { COMPOSED .. ".lua", "return 4", flags = 0x800 }), 4)
end)

t.case("an entry's name that only resembles UTF-8 is CP437, and refused if flagged as UTF-8", function()
  local overlong, surrogate, past_unicode = "\192\169", "\237\160\128", "\244\144\128\128"
  for bytes, meant in pairs({ [overlong] = "└⌐", [surrogate] = "φáÇ", [past_unicode] = "⌠ÉÇÇ" }) do
    loads(zip_with(requiring(meant), { bytes .. ".lua", "return 2" }), 2)
    local flagged = zip_with(script(2), { bytes .. ".lua", "return 2", flags = 0x800 })
    refused("winter.zip: the zip is damaged", flagged)
  end
end)

t.case("a zip is not held, so it can be saved over and mounted again", function()
  local world = t.world()
  t.equal(burst(zip_with(script(2)), world), 2)
  assert(os.remove(t.path("winter.zip")))
  t.equal(burst(zip_with(script(3)), world), 3)
end)

t.case("a zip that is half saved changes nothing, and reloads once it is whole", function()
  local world = t.world(nil, { watch = false })
  assert(world:mount(zip_with(script(2))))
  local whole = t.read(zip_with(script(3)))
  t.file("winter.zip", whole:sub(1, 100))
  t.fails("truncated", world:reload())
  t.contains(helpers.only(world:errors()), "winter.zip: ")
  t.equal(play(world), 2)
  t.file("winter.zip", whole)
  assert(world:reload())
  t.equal(play(world), 3)
end)

t.case("what is no zip is named", function()
  for bytes, cause in pairs({ [""] = "is empty", ["<html>"] = "is not a zip", ["Rar!\26\7"] = "is a RAR archive",
    ["7z\188\175\39\28"] = "is a 7z archive", ["\31\139\8"] = "is a gzip archive" }) do
    refused("winter.zip: " .. cause, t.file("winter.zip", bytes))
  end
  refused("gone.zip: no such file", t.path("gone.zip"))
end)

t.case("a zip cut short anywhere is refused as truncated", function()
  local whole, world = t.read(zip_with(script(1))), t.world()
  for size = 2, #whole - 1, 7 do t.fails("truncated", world:mount(t.file("winter.zip", whole:sub(1, size)))) end
end)

t.case("a zip with any one byte changed is refused by name or loads the same", function()
  local whole, world, refusals = t.read(zip_with(script(2))), t.world(), 0
  for at = 1, #whole do
    local path = t.file("winter.zip", whole:sub(1, at - 1) .. string.char(255 - whole:byte(at)) .. whole:sub(at + 1))
    local mounted, fault = world:mount(path)
    if mounted then t.equal(burst(path, world), 2) else t.contains(fault, "winter.zip") end
    refusals = refusals + (mounted and 0 or 1)
  end
  t.truthy(refusals > #script(2) + #MANIFEST)
end)

t.case("an entry that cannot be read is named, with the cause", function()
  for cause, entry in pairs({
    ["is encrypted"] = { flags = 1 },
    ["the zip is damaged: the file's checksum"] = { crc = 1 },
    ["its compression method, 14 (LZMA)"] = { method = 14 },
    ["its compression method, 9 (Deflate64)"] = { method = 9 },
    ["its compression method, 777 (unknown)"] = { method = 777 },
    ["the zip is damaged"] = { size = 2 },
    ["has 100000000 bytes, and the limit is"] = { size = 1e8 },
  }) do
    entry[1], entry[2] = "a.lua", "return 1"
    refused("winter.zip/a.lua: " .. cause, zip_with(requiring("a"), entry))
  end
  refused("winter.zip/a.tga: the zip is damaged", zip_with(script(1, "a.tga"), { "a.tga", IMAGE, crc = 1 }))
  refused("winter.zip/a.lua: the zip is damaged", zip_with(requiring("a"), { "a.lua", "return 1", size = 99 }))
end)

t.case("a zip must hold one pack, and each file once", function()
  refused("has no pack.json", zip_of({}))
  refused("has no pack.json", zip_of({ { "init.lua", script(1) } }))
  refused('if the pack is "inner.zip"', zip_of({ { "inner.zip", "PK" } }))
  refused("init.lua: no such file", zip_of({ { "pack.json", MANIFEST } }))
  refused('several packs ("a/pack.json" and "b/c/pack.json")', zip_of({ { "b/c/pack.json" }, { "a/pack.json" } }))
  refused('duplicate entry: "init.lua"', zip_with(script(1), { "init.lua", script(2) }))
  refused('duplicate entry: "a/b.lua"', zip_with(script(1), { "a/b.lua" }, { "a\\b.lua" }))
end)

t.case("a zip with an entry that leads outside is refused", function()
  for _, name in ipairs({ "../a.lua", "..\\a.lua", "a/../../a.lua", "/a.lua", "\\a.lua", "C:\\a.lua" }) do
    refused(('the entry "%s" is outside the pack'):format(name), zip_with(script(1), { name, "return 1" }))
  end
end)

t.case("a zip whose entries claim more bytes than it has is refused", function()
  refused("do not fit", zip_with(script(2), { "a", packed_size = 1e6 }))
end)

t.case("links in a zip are followed only inside the pack", function()
  local function pack(name, target)
    return zip_of({ { "secret.lua", "return 9" }, { "w/pack.json", MANIFEST }, { "w/init.lua", requiring(name) },
      { "w/lib/real.lua", "return 2" }, { "w/lib/file.lua", target, link = true }, { "w/dir", target, link = true } })
  end
  loads(pack("lib.file", "real.lua"), 2)
  loads(pack("lib.file", "../lib/./real.lua"), 2)
  loads(pack("dir.real", "lib"), 2)
  refused("outside the pack", pack("lib.file", "../../secret.lua"))
  refused("outside the pack", pack("lib.file", t.file("secret.lua", "return 9")))
  refused("outside the pack", pack("lib.file", "C:/secret.lua"))
  refused("outside the pack", pack("dir.secret", ".."))
  refused("or to nothing", pack("dir.real", "dir"))
end)

-- Links in folders.

local function link_case(name, fn)
  if not system.windows then t.case(name, fn) end
end

local function link(name, target) return system.link(target, t.path(name)) end

link_case("links that stay inside a pack are followed, and so is a link to the pack", function()
  local pack = as_folder({ ["init.lua"] = script('require("alias") + require("dir.real")', "dir/up/dir/a.tga"),
    ["lib/real.lua"] = "return 2", ["lib/a.tga"] = IMAGE })
  link("winter/alias.lua", pack .. "/lib/real.lua")
  link("winter/dir", "lib")
  link("winter/lib/up", "..")
  loads(pack, 4)
  loads(link("elsewhere/mod", pack), 4)
  loads(link("elsewhere/lone.lua", t.file("lone.lua", script(3))), 3)
end)

link_case("a link to a file or folder outside is refused, whether or not that exists", function()
  t.file("winter-secrets/a.lua", "return 1") -- Its path starts like the pack's.
  t.file("winter-secrets/a.tga", IMAGE)
  link("winter/a.lua", "../winter-secrets/a.lua")
  link("winter/a.tga", t.path("winter-secrets/a.tga"))
  link("winter/dir", "../winter-secrets")
  link("winter/chain.lua", "a.lua")
  link("winter/gone.lua", "../winter-secrets/gone.lua")
  link("winter/loop.lua", "loop.lua")
  for _, init in ipairs({ requiring("a"), requiring("A"), requiring("dir.a"), requiring("dir.gone"), requiring("chain"),
    requiring("gone"), requiring("loop"), script(1, "a.tga"), script(1, "DIR/a.tga") }) do
    refused("is a link that leads outside the pack", as_folder({ ["init.lua"] = init }))
    refused("is a link that leads outside the pack", t.file("winter/lone.lua", init))
  end
end)

link_case("pack.json and init.lua cannot be links to outside", function()
  link("one/init.lua", t.file("outside.lua", script(1)))
  refused("init.lua is a link that leads outside the pack", t.pack("one", {}))
  t.file("two/init.lua", script(1))
  refused("pack.json is a link that leads outside the pack",
    (link("two/pack.json", t.file("outside.json", MANIFEST)):gsub("/pack.json$", "")))
end)

t.run(...)
