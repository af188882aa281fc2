package.path = debug.getinfo(1, "S").source:match("^@(.-)new_test%.lua$") .. "../lua/?.lua;" .. package.path
local system = require("system")
local t = require("harness")

local WRITTEN = { "pack.json", "init.lua", ".luarc.json", ".tephra", ".tephra/tephra.lua" }

---Runs `tephra new` on a path in the case's folder, and has the case remove what that makes.
local function new(name)
  local path = t.path(name)
  local result = t.tephra("new", path)
  if result.status == 0 then
    for _, file in ipairs(WRITTEN) do t.path(name .. "/" .. file) end
  end
  return path, result
end

t.case("a new pack passes the check with no warning, and plays", function()
  local path, result = new("winter")
  t.equal({ result.status, result.err }, { 0, "" })
  t.equal(t.tephra("check", path), { status = 0, out = "ok: 1 effect\n", err = "" })
  local world = t.world()
  assert(world:mount(path))
  local effect = assert(world:play("winter:vortex"))
  t.advance(world, 0.5)
  t.between(#effect:particles(), 999, 1001) -- 2000 a second
end)

t.case("the pack is valid whatever its folder is called", function()
  local names = { ["my pack"] = "my pack", ["雪 é"] = "雪 é", ["it's ]] $(x) --"] = "it's ]] $(x) --",
    ["a=b!"] = "a_b_", [("火"):rep(30)] = ("火"):rep(21), ["slash/"] = "slash", ["dot/."] = "dot" }
  if not system.windows then
    names['a", "b": "\\'] = "a_, _b__ __"
    names["line\nbreak\255"] = "line_break_"
    names[" edges "] = "edges"
    names["  "] = "pack"
  end
  for folder, name in pairs(names) do
    local path, result = new(folder)
    t.equal(result.status, 0, result.err)
    local world = t.world()
    assert(world:mount(path))
    assert(world:play(name .. ":vortex"))
  end
end)

t.case("missing parent folders are made", function()
  local result = t.tephra("new", t.path("a") .. "/b/c")
  for _, file in ipairs(WRITTEN) do t.path("a/b/c/" .. file) end
  t.equal(result.status, 0, result.err)
  t.contains(t.read(t.path("a/b/c/pack.json")), '"name": "c"')
end)

t.case("if any of its files is there, nothing is written", function()
  for index, taken in ipairs(WRITTEN) do
    local mine = t.file(index .. "/" .. taken, "mine")
    local path, result = new(tostring(index))
    t.equal(result.status, 1)
    t.contains(result.err, "already exists")
    t.equal(t.read(mine), "mine")
    for _, other in ipairs({ "pack.json", "init.lua", ".luarc.json" }) do
      t.equal(t.read(path .. "/" .. other), other == taken and "mine" or nil)
    end
  end
  t.file("file", "mine")
  t.contains(select(2, new("file")).err, "is not a folder")
end)

t.case("other files in the folder do not stand in the way", function()
  local notes = t.file("winter/notes.txt", "mine")
  t.equal(select(2, new("winter")).status, 0)
  t.equal(t.read(notes), "mine")
end)

if not system.windows then
  t.case("it does not write through a link", function()
    system.link(t.path("target"), t.path("winter/init.lua"))
    t.equal(select(2, new("winter")).status, 1)
    t.equal(t.read(t.path("target")), nil)
  end)
end

t.case("the annotations declare every type that they use", function()
  local path = new("winter")
  t.contains(t.read(path .. "/.luarc.json"), '"workspace.library": [".tephra"]')
  local annotations = t.read(path .. "/.tephra/tephra.lua")
  t.contains(annotations, "---@meta tephra")
  for name in annotations:gmatch("tephra%.(%u%w*)") do
    local declared = " tephra%." .. name .. "%f[%W]"
    t.truthy(annotations:find("@class[^\n:]*" .. declared) or annotations:find("@alias" .. declared), name)
  end
end)

t.run(...)
