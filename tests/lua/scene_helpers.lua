-- What the tests of scenes share.
local t = require("harness")

local helpers = {}

---One line, so that what follows keeps its line numbers. `dot(name, x, more)` is an effect of no size.
helpers.KINDS = table.concat({
  'fx.effect { name = "fire", params = { rate = 100 }, emitters = { fx.emitter { name = "e", rate = fx.param("rate"),',
  "max = 512, modules = { fx.lifetime(0.5), fx.sphere { radius = 1 }, fx.velocity { 0, 0.2, 0 } } } } }",
  'fx.effect { name = "mark", emitters = { fx.emitter { max = 1 } } }',
  'fx.destructible { name = "crate", mesh = fx.box_mesh { 1, 1, 1 }, fragments = fx.voronoi { pieces = 6, seed = 1 } }',
  "local function dot(name, x, more) local actor = more or {};",
  "actor.name, actor.effect = name, actor.effect or 'mark';",
  "actor.position = type(x) == 'table' and x or { x, 0, 0 };",
  "actor.bounds = actor.bounds or { min = { 0, 0, 0 }, max = { 0, 0, 0 } }; return actor end; ",
}, " ")

---A world with the scene "s" of `source` loaded.
function helpers.world(source, options)
  local world = t.world(helpers.KINDS .. source, options)
  assert(world:load_scene("s"))
  return world
end

---Each actor's cell, by the actor's name.
function helpers.homes(world)
  local homes = {}
  for _, cell in ipairs(world:cells()) do
    for _, name in ipairs(cell.actors) do homes[name] = cell end
  end
  return homes
end

---One field of each actor's cell, by the actor's name.
function helpers.field(world, key)
  local fields = {}
  for name, cell in pairs(helpers.homes(world)) do fields[name] = cell[key] end
  return fields
end

function helpers.teleport(world, source, position)
  assert(source:move(position))
  assert(world:wait_for_assets())
end

return helpers
