local rows = require("rows")
local s = require("scene_helpers")
local t = require("harness")

local times = rows.times

local function load(source, name)
  local world, message = rows.mount(s.KINDS .. source, { trusted = true })
  if not world then return nil, message end
  return world:load_scene(name or "s")
end

local function scene(keys) return load(('fx.scene { name = "s", %s }'):format(keys)) end

-- 1,024 copies of a scene of `inner` actors, and `extra` ones beside them. Each actor has the keys `more`.
local function nested(inner, extra, more)
  return load(([[local function many(count, make)
      local list = {}
      for i = 1, count do list[i] = make(tostring(i)) end
      return list
    end
    fx.scene { name = "block", actors = many(%d, function(name) return dot(name, 0, { %s }) end) }
    local actors = many(1024, function(name) return { name = name, scene = "block" } end)
    for _, actor in ipairs { %s } do table.insert(actors, actor) end
    fx.scene { name = "s", actors = actors }]]):format(inner, more, extra))
end

rows.case("Actors in a scene, with all that is nested in it", function(most)
  rows.edge(most, function(n) return nested(most / 1024 - 1, times(n - most, 'dot("x#", 0)'), "") end)
end, true)

rows.case("Their references, layers and params, and 8 for each override", function(most)
  local layers = ("layers = { %s }"):format(times(128, '"l#"'))
  rows.edge(most, function(n)
    return nested(most / 1024 / 128, times(n - most, 'dot("x#", 0, { layers = { "l1" } })'), layers)
  end)
end, true)

local function tower(levels, name)
  return load(([[fx.scene { name = "1", actors = { dot(%q, 0) } }
    for level = 2, %d do fx.scene { name = tostring(level),
      actors = { { name = "n", scene = tostring(level - 1) } } } end]])
    :format(name, levels), tostring(levels))
end

rows.refuses("Levels of nesting", function(n) return tower(n, "a") end)
rows.refuses("An actor's full name", function(n) return tower(2, ("a"):rep(n - #"n/")) end)

rows.refuses("Grids, `main` among them", function(n)
  return scene(("grids = { %s }"):format(times(n - 1, "g# = {}")))
end)

rows.refuses("Layers", function(n) return scene(("layers = { %s }"):format(times(n, 'l# = "loaded"'))) end)

rows.case("A grid's or a layer's name", function(most)
  for _, format in ipairs { "grids = { %s = {} }", 'layers = { %s = "loaded" }' } do
    rows.edge(most, function(n) return scene(format:format(("n"):rep(n))) end)
  end
end)

rows.refuses("A scene's name, with its `pack:`", function(n)
  local name = ("n"):rep(n - #"test:")
  return load(("fx.scene { name = %q }"):format(name), name)
end)

rows.case("Notes about a scene that can be read", function(most)
  local source = ('fx.scene { name = "s", actors = { %s } }')
    :format(times(most + 1, 'dot("a#", 0, { references = { "x" } })'))
  local world = assert(rows.mount(s.KINDS .. source))
  assert(world:load_scene("s"))
  local C = require("tephra.host").C
  t.equal(C.tephra_world_loaded_scene_at(world:pointer(), 0).note_count, most + 1)
  t.truthy(C.tephra_scene_note_at(world:pointer(), 0, most - 1) ~= nil
    and C.tephra_scene_note_at(world:pointer(), 0, most) == nil)
end)

rows.run("Scenes", ...)
