local here = debug.getinfo(1, "S").source:match("^@(.-)pack_test%.lua$")
package.path = here .. "../lua/?.lua;" .. package.path
local system = require("system")
local t = require("harness")
local zips = require("zips")

local EFFECT = [[require("tephra").effect { name = "e", emitters = { require("tephra").emitter { rate = 5, %s } } }]]
local INIT = EFFECT:format("")
local IMAGE = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\24\0abc" -- A TGA of one pixel.

local function with_texture(path)
  return EFFECT:format(("render = require('tephra').sprite { texture = %q }"):format(path))
end

---Returns the zip's bytes.
local function pack(folder, out, ...)
  out = out or t.path("out.zip")
  local result = t.tephra("pack", folder, "--out", out, ...)
  t.equal(result.status, 0, result.err)
  return t.read(out)
end

---Expects a failure that leaves an earlier zip as it was.
local function refused(part, folder)
  local out = t.file("kept.zip", "earlier")
  local result = t.tephra("pack", folder, "--out", out)
  t.equal(result.status, 1, result.err)
  t.contains(result.err, part)
  t.equal(t.read(out), "earlier")
end

t.case("the starter pack's zip plays as its folder does", function()
  local function play(path)
    local world, seen = t.world(), {}
    assert(world:mount(path))
    for index, name in ipairs({ "fire", "snow", "explosion" }) do
      local effect = assert(world:play(name))
      t.advance(world, 0.25)
      local particles = effect:particles()
      seen[index] = { #particles, particles[1].position.y, particles[#particles].position.x }
    end
    return seen, world:warnings()
  end
  pack(t.root .. "content/starter")
  t.equal({ play(t.path("out.zip")) }, { play(t.root .. "content/starter") })
end)

t.case("the zip holds the pack's files in order, and no litter", function()
  local files = { ["init.lua"] = INIT, ["b/é 雪.txt"] = "x", ["B.txt"] = "", ["a/z.lua"] = "", ["a.txt"] = "" }
  for _, litter in ipairs({ ".git/HEAD", ".svn/x", "CVS/Root", ".vscode/settings.json", ".luarc.json", "a/.DS_Store",
    "__MACOSX/x", "._init.lua", "b/Thumbs.db", "Desktop.ini", "init.lua~", "#init.lua#", ".init.lua.swp", "a.bak",
    "init.lua.orig", "x.tmp", "old.ZIP" }) do
    files[litter] = "x"
  end
  t.equal(zips.names(pack(t.pack("winter", files))),
    { "B.txt", "a.txt", "a/z.lua", "b/é 雪.txt", "init.lua", "pack.json" })
end)

t.case("an output inside the pack is not packed", function()
  local folder = t.pack("winter", { ["init.lua"] = INIT })
  local first = pack(folder, t.path("winter/a.zip"))
  t.equal(pack(folder .. "/", t.path("winter/a.zip")), first)
  t.equal(pack(folder), first)
end)

t.case("a pack that fails the check is not written", function()
  refused("init.lua:1: boom", t.pack("a", { ["init.lua"] = 'error("boom")' }))
  refused("gone.png", t.pack("b", { ["init.lua"] = with_texture("gone.png") }))
  refused("late", t.pack("c", { ["init.lua"] = EFFECT:format(
    'modules = { require("tephra").module { name = "m", update = function() error("late") end } {} }') }))
  refused("no such folder", t.script(""))
end)

t.case("a pack that needs a file which is left out is not written", function()
  refused("would not load", t.pack("winter", { ["init.lua"] = with_texture(".art/a.tga"), [".art/a.tga"] = IMAGE }))
end)

t.case("dependencies are named with --pack, and stay out of the zip", function()
  local base = t.pack("base", { ["init.lua"] = "", ["util.lua"] = "" })
  local mod = t.pack("mod", { ["pack.json"] = '{ "name": "mod", "depends": ["base"] }',
    ["init.lua"] = 'require("base:util")' })
  refused("base", mod)
  t.equal(zips.names(pack(mod, nil, "--pack", base)), { "init.lua", "pack.json" })
end)

t.case("the output must be a zip that can be written", function()
  local folder = t.pack("winter", { ["init.lua"] = INIT })
  t.equal(t.tephra("pack", folder).status, 2)
  t.equal(t.tephra("pack", folder, "--out", folder .. "/init.lua").status, 2)
  t.equal(t.read(folder .. "/init.lua"), INIT)
  local inside = t.file("folder.zip/mine", "mine")
  for _, out in ipairs({ t.path("gone") .. "/a.zip", t.path("folder.zip") }) do
    local result = t.tephra("pack", folder, "--out", out)
    t.equal(result.status, 1)
    t.contains(result.err, "cannot write " .. out)
    t.equal(t.read(out .. ".0.tmp"), nil)
  end
  t.equal(t.read(inside), "mine")
end)

if system.windows then return t.run(...) end

t.case("the bytes do not depend on times, order, permissions, umask or time zone", function()
  local contents = { { "pack.json", '{ "name": "w" }' }, { "init.lua", INIT }, { "a/x", "1" }, { "a/y", "2" } }
  for _, file in ipairs(contents) do t.file("one/" .. file[1], file[2]) end
  for index = #contents, 1, -1 do
    local path = t.file("two/" .. contents[index][1], contents[index][2])
    t.equal(t.execute("sh", "-c", 'touch -t 199907010000 "$0" && chmod 700 "$0"', path).status, 0)
  end
  local expected = pack(t.path("one"))
  for _, zone in ipairs({ "EAST-14", "WEST12", "AEST-10AEDT,M10.1.0,M4.1.0/3" }) do
    local result = t.execute("sh", "-c", 'umask 077 && TZ=$0 exec "$@"', zone, os.getenv("TEPHRA"), "pack",
      t.path("two"), "--out", t.path("two.zip"))
    t.equal(result.status, 0, result.err)
    t.truthy(t.read(t.path("two.zip")) == expected, zone)
  end
end)

t.case("a link inside is packed as a copy, and one that leads outside is refused", function()
  local folder = t.pack("winter", { ["init.lua"] = with_texture("dir/a.tga"), ["art/a.tga"] = IMAGE })
  system.link("art", t.path("winter/dir"))
  system.link("..", t.path("winter/art/up"))
  t.equal(zips.names(pack(folder)), { "art/a.tga", "dir/a.tga", "init.lua", "pack.json" })
  t.file("winter-secrets/key", "secret")
  for _, target in ipairs({ "../winter-secrets/key", "../winter-secrets", "gone" }) do
    local link = system.link(target, t.path("winter/unused"))
    refused("unused: is a link that leads outside the pack", folder)
    os.remove(link)
  end
end)

t.case("a name that other systems would misread is refused", function()
  refused("must be UTF-8", t.pack("a", { ["init.lua"] = INIT, ["caf\233"] = "" }))
  refused("no backslash", t.pack("b", { ["init.lua"] = INIT, ["a\\b"] = "" }))
end)

t.run(...)
