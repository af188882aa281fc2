-- Shared by the tests of destruction.
local t = require("harness")

local helpers = {}

local FACES = { { 1, 3, 4, 2 }, { 5, 6, 8, 7 }, { 1, 2, 6, 5 }, { 3, 7, 8, 4 }, { 1, 5, 7, 3 }, { 2, 4, 8, 6 } }

---An OBJ file with a cube for each { name, x, y, z, side }. The side is 1 by default.
function helpers.cubes(list)
  local lines = {}
  for index, cube in ipairs(list) do
    local side = cube[5] or 1
    lines[#lines + 1] = "o " .. cube[1]
    for corner = 0, 7 do
      local function at(axis) return cube[axis + 1] + side * (math.floor(corner / 2 ^ (axis - 1)) % 2 - 0.5) end
      lines[#lines + 1] = ("v %g %g %g"):format(at(1), at(2), at(3))
    end
    for _, face in ipairs(FACES) do
      local base = 8 * (index - 1)
      lines[#lines + 1] = ("f %d %d %d %d"):format(base + face[1], base + face[2], base + face[3], base + face[4])
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

---Unit cubes side by side along X, and one on top of another.
helpers.ROW = helpers.cubes { { "A", -1, 0, 0 }, { "B", 0, 0, 0 }, { "C", 1, 0, 0 } }
helpers.TOWER = helpers.cubes { { "Base", 0, 0, 0 }, { "Middle", 0, 1, 0 }, { "Top", 0, 2, 0 } }

---Source for a 1 m crate. Later keys of `keys` win.
function helpers.crate(keys, name, pieces)
  local shape = "mesh = fx.box_mesh { 1, 1, 1 }, fragments = fx.voronoi { pieces = %d }"
  return ('fx.destructible { name = "%s", ' .. shape .. ", %s }\n"):format(name or "crate", pieces or 24, keys or "")
end

---Source for "wall", the partial ROW.
function helpers.wall(keys)
  return ([[fx.destructible { name = "wall", fragments = "row.obj", health = 1000, partial = { radius = 1 },
    fragment = { only_on_full_destruction = false }, %s }]] .. "\n"):format(keys or "")
end

---A world with no gravity, whose pack has row.obj and tower.obj beside it.
function helpers.world(source, options)
  t.file("row.obj", helpers.ROW)
  t.file("tower.obj", helpers.TOWER)
  local settings = { gravity = { 0, 0, 0 }, debris_loading = "wait" }
  for key, value in pairs(options or {}) do settings[key] = value end
  return t.world(source, settings)
end

---Places `count` along X, `spacing` apart.
function helpers.line(world, name, count, spacing)
  local objects = {}
  for index = 1, count do objects[index] = assert(world:place(name, { position = { (index - 1) * spacing, 0, 0 } })) end
  return objects
end

function helpers.count(objects, state)
  local count = 0
  for _, object in ipairs(objects) do count = count + (object:state() == state and 1 or 0) end
  return count
end

function helpers.by_name(object)
  local fragments = {}
  for _, fragment in ipairs(object:fragments()) do fragments[fragment.name] = fragment end
  return fragments
end

---The names of the loose fragments, as "A C".
function helpers.loose(object)
  local names = {}
  for _, fragment in ipairs(object:fragments()) do
    if not fragment.attached then names[#names + 1] = fragment.name end
  end
  table.sort(names)
  return table.concat(names, " ")
end

function helpers.mass(object)
  local mass = 0
  for _, fragment in ipairs(object:fragments()) do mass = mass + fragment.mass end
  return mass
end

---Hits the middle of the front of the unit cube at `x`, `y`.
function helpers.hit(object, amount, x, y)
  assert(object:damage(amount, { point = { x, y or 0, 0.5 }, normal = { 0, 0, 1 } }))
end

function helpers.length(v) return math.sqrt(v.x ^ 2 + v.y ^ 2 + v.z ^ 2) end

---The unread events' types, as "damaged broken".
function helpers.events(world)
  local types = {}
  for index, event in ipairs(world:events()) do types[index] = event.type end
  return table.concat(types, " ")
end

return helpers
