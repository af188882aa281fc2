-- tephra partition
package.path = debug.getinfo(1, "S").source:match("^@(.-)partition_test%.lua$") .. "../lua/?.lua;" .. package.path
local t = require("harness")

local SCENES = [[
  fx.effect { name = "e", emitters = { fx.emitter {} } }
  fx.scene { name = "farm", actors = { { name = "door", effect = "e", grid = "far" } } }
  fx.scene { name = "town", grids = { far = { cell_size = 64 } }, actors = {
    { name = "sky", effect = "e", always_loaded = true },
    { name = "gate", effect = "e", position = { 200, 1, 1 } },
    { name = "torch", effect = "e", position = { 201, 1, 1 }, references = { "gate", "ghost" } },
    { name = "farm", scene = "farm", position = { 900, 1, -1 } },
  } }]]

t.case("it prints the outermost scene's containers, clusters, notes and cells", function()
  local result = t.tephra("partition", t.script(SCENES))
  t.equal(result.status, 0, result.err)
  for _, part in ipairs({
    "Scene test:town: 4 actors in 3 cells\n", "  farm: scene test:farm at (900, 1, -1), 1 actor\n",
    "  gate, torch: in main_1_0_0_0\n", 'test.lua:6: actor "torch" has a dangling reference to "ghost"',
    "Persistent cell\n  persistent: 1 actor, from (-0.5, -0.5, -0.5) to (0.5, 0.5, 0.5)\n    sky (effect test:e)\n",
    "  far_14_0_-1_0: 1 actor, from (899.5, 0.5, -1.5) to (900.5, 1.5, -0.5)\n    farm/door (effect test:e)\n",
  }) do t.contains(result.out, part) end
  t.equal(result.out:find("Scene test:farm", 1, true), nil)
end)

t.case("--map writes a picture that follows the scene", function()
  local function map(source)
    t.equal(t.tephra("partition", "test:town", "--pack", t.script(source), "--map", t.path("map.png")).status, 0)
    return t.read(t.path("map.png"))
  end
  local first = map(SCENES)
  t.equal(first:sub(1, 24), "\137PNG\r\n\26\n\0\0\0\13IHDR\0\0\4\0\0\0\4\0")
  t.truthy(map(SCENES) == first and map((SCENES:gsub("900", "700"))) ~= first)
end)

t.case("a cycle, a missing scene and a map that cannot be written are the input's fault", function()
  for part, words in pairs({
    ["contains itself"] = { t.script('fx.scene { name = "a", actors = { { name = "x", scene = "a" } } }', "cycle") },
    ["defines no scene"] = { t.script("", "empty") },
    ['did you mean "test:town"'] = { "test:twon", "--pack", t.script(SCENES) },
    ["cannot write"] = { t.script(SCENES), "--map", t.path("none") .. "/a.png" },
  }) do
    local result = t.tephra("partition", unpack(words))
    t.equal(result.status, 1)
    t.contains(result.err, part)
  end
  t.equal(t.tephra("partition").status, 2)
end)

t.case("check loads the outermost scenes", function()
  local result = t.tephra("check", t.script(SCENES))
  t.equal(result.out, "ok: 1 effect, 1 scene, 1 warning\n")
  t.contains(result.err, "dangling")
  result = t.tephra("check", t.script((SCENES:gsub('grid = "far"', 'grid = "fra"'))))
  t.equal(result.status, 1)
  t.contains(result.err, 'test.lua:2: actor "farm/door" cannot load: no grid is called "fra"')
end)

t.case("the starter pack's town has no faults", function()
  local result = t.tephra("partition", "town")
  t.equal({ result.status, result.err }, { 0, "" })
  t.contains(result.out, ("Scene starter:town: %d actors"):format(900 * 5 + 9 + 1))
end)

t.run(...)
