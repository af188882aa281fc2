-- Models the starter pack's destructibles and props, as OBJ files. Their materials are in meshes/starter.mtl.
--
--   luajit tools/starter_meshes.lua content/starter/meshes
local folder = assert(arg[1], "usage: luajit starter_meshes.lua FOLDER")

---@alias Triple number[]

---@class Corner
---@field position Triple
---@field normal Triple
---@field uv number[]

---@class Model
---@field lines string[]
---@field known table<string, integer> The index of each vertex, normal and UV, by its line.
---@field counts table<string, integer>
---@field material string?
local Model = {}
Model.__index = Model

---@return Model
local function model()
  local lines = { "# Made by tools/starter_meshes.lua", "mtllib starter.mtl" }
  return setmetatable({ lines = lines, known = {}, counts = { v = 0, vt = 0, vn = 0 } }, Model)
end

---@param kind "v"|"vt"|"vn"
---@param numbers number[]
---@return integer
function Model:index(kind, numbers)
  local line = kind
  for _, number in ipairs(numbers) do line = ("%s %g"):format(line, math.floor(number * 1e5 + 0.5) / 1e5 + 0) end
  if not self.known[line] then
    self.counts[kind] = self.counts[kind] + 1
    self.known[line] = self.counts[kind]
    table.insert(self.lines, line)
  end
  return self.known[line]
end

---@param name string
function Model:part(name)
  table.insert(self.lines, "o " .. name)
  self.material = nil
end

---@param material string
---@param corners Corner[] Anticlockwise from outside.
function Model:face(material, corners)
  local line = "f"
  for _, corner in ipairs(corners) do
    line = ("%s %d/%d/%d"):format(line, self:index("v", corner.position), self:index("vt", corner.uv),
      self:index("vn", corner.normal))
  end
  if material ~= self.material then table.insert(self.lines, "usemtl " .. material) end
  self.material = material
  table.insert(self.lines, line)
end

---@param name string
function Model:save(name)
  local file = assert(io.open(folder .. "/" .. name, "wb"))
  assert(file:write(table.concat(self.lines, "\n"), "\n"))
  assert(file:close())
end

---The two axes that lie in a box's face, as its texture has them: across, and up.
local ACROSS, UPWARD = { 3, 1, 1 }, { 2, 3, 2 }

---Gives the material of a box's face, and the UV of a point on it.
---@alias Skin fun(axis: integer, side: integer, across: number, up: number): string, number, number

---@param min Triple
---@param max Triple
---@param skin Skin
function Model:box(min, max, skin)
  for axis = 1, 3 do
    for side = -1, 1, 2 do
      local corners, material = {}, ""
      local anticlockwise = (axis == 3) == (side > 0)
      for step, ends in ipairs { { min, min }, { max, min }, { max, max }, { min, max } } do
        local position, normal, uv = {}, { 0, 0, 0 }, {}
        position[axis], normal[axis] = (side > 0 and max or min)[axis], side
        position[ACROSS[axis]], position[UPWARD[axis]] = ends[1][ACROSS[axis]], ends[2][UPWARD[axis]]
        material, uv[1], uv[2] = skin(axis, side, position[ACROSS[axis]], position[UPWARD[axis]])
        corners[anticlockwise and step or 5 - step] = { position = position, normal = normal, uv = uv }
      end
      self:face(material, corners)
    end
  end
end

---@class Station A point of a profile.
---@field [1] number Its radius.
---@field [2] number Its height.
---@field material string? Of the band that starts here, and of those that follow.
---@field sharp boolean?

---The outward normal of a profile between two stations, as radius and height.
---@param from Station
---@param to Station
---@return number, number
local function outward(from, to)
  local length = math.sqrt((to[1] - from[1]) ^ 2 + (to[2] - from[2]) ^ 2)
  return (to[2] - from[2]) / length, (from[1] - to[1]) / length
end

---Turns a profile about Y. The solid is on its left, and it starts and ends on the axis.
---@param profile Station[]
---@param sides integer
---@param height number At which the texture ends.
function Model:lathe(profile, sides, height)
  local function corner(band, at, side)
    local station, angle = profile[at], side / sides * 2 * math.pi
    local smooth = not station.sharp and profile[at - 1] and profile[at + 1]
    local out, up = outward(profile[smooth and at - 1 or band], profile[smooth and at + 1 or band + 1])
    local x, z = math.sin(angle), math.cos(angle)
    return {
      position = { station[1] * x, station[2], station[1] * z },
      normal = { out * x, up, out * z },
      uv = { 2 * side / sides + 0.4, station[2] / height },
    }
  end

  local material = ""
  for band = 1, #profile - 1 do
    material = profile[band].material or material
    for side = 0, sides - 1 do
      local corners = { corner(band, band, side), corner(band, band, side + 1), corner(band, band + 1, side + 1),
        corner(band, band + 1, side) }
      if profile[band + 1][1] == 0 then table.remove(corners, 4) end
      if profile[band][1] == 0 then table.remove(corners, 1) end
      self:face(material, corners)
    end
  end
end

---A flat piece of glass.
---@param outline number[][] Convex, and anticlockwise in X and Y.
---@param half number Of its thickness.
function Model:shard(outline, half)
  local function corner(point, z, normal)
    return { position = { point[1], point[2], z }, normal = normal, uv = { point[1] / 1.2 + 0.5, point[2] / 1.6 } }
  end

  local front, back = {}, {}
  for index, point in ipairs(outline) do
    front[index], back[#outline + 1 - index] = corner(point, half, { 0, 0, 1 }), corner(point, -half, { 0, 0, -1 })
  end
  self:face("glass", front)
  self:face("glass", back)
  for index, from in ipairs(outline) do
    local to = outline[index % #outline + 1]
    local x, y = outward(from, to)
    local normal = { x, y, 0 }
    self:face("glass_edge", { corner(from, -half, normal), corner(to, -half, normal), corner(to, half, normal),
      corner(from, half, normal) })
  end
end

---@type Skin
local function raw_wood(_, _, across, up) return "wood", across, up end

-- A cube of one metre, and the 24 planks that it is made of. Each side is inset so that no two overlap.
local function crate()
  local whole, planks, thickness = model(), model(), 0.05
  whole:part("Crate")
  whole:box({ -0.5, -0.5, -0.5 }, { 0.5, 0.5, 0.5 }, function(_, _, across, up)
    return "crate", across + 0.5, up + 0.5
  end)
  whole:save("crate.obj")

  for index = 0, 23 do
    local axis, side, row = math.floor(index / 8) + 1, index % 8 < 4 and -1 or 1, index % 4
    local min, max = {}, {}
    for other = 1, 3 do
      max[other] = other > axis and 0.5 - thickness or 0.5
      min[other] = -max[other]
    end
    min[axis], max[axis] = side > 0 and 0.5 - thickness or -0.5, side > 0 and 0.5 or thickness - 0.5
    local up = UPWARD[axis]
    min[up], max[up] = math.max(min[up], row / 4 - 0.5), math.min(max[up], row / 4 - 0.25)
    planks:part("Plank_" .. index + 1)
    planks:box(min, max, function(face, facing, across, upward)
      local is_outside = math.abs((facing > 0 and max or min)[face]) == 0.5
      return is_outside and "crate" or "wood", across + 0.5, upward + 0.5
    end)
  end
  planks:save("crate_planks.obj")
end

local function vase()
  local height, wall, steps = 0.8, 0.02, 16
  ---A foot, a full shoulder, a narrow neck and a lip that flares.
  local function radius(along)
    local function bulge(at, width) return math.exp(-((along - at) / width) ^ 2) end
    return 0.085 + 0.17 * bulge(0.47, 0.3) - 0.03 * bulge(0.8, 0.11) + 0.02 * bulge(0, 0.07) + 0.055 * bulge(1.03, 0.12)
  end

  local profile = { { 0, 0, material = "clay" } }
  for step = 0, steps do
    table.insert(profile, { radius(step / steps), height * step / steps, sharp = step % steps == 0, material = "vase" })
  end
  profile[#profile].material = "glaze"
  for step = steps, 1, -1 do
    table.insert(profile, { radius(step / steps) - wall, height * step / steps, sharp = step == steps or step == 1 })
  end
  table.insert(profile, { 0, height / steps })
  local whole = model()
  whole:part("Vase")
  whole:lathe(profile, 20, height)
  whole:save("vase.obj")
end

-- A steel drum with two hoops: one shell for its outside, and one that faces inwards.
local function barrel()
  local radius, height, wall = 0.3, 0.9, 0.025
  local outside = { { 0, 0, material = "lid" }, { radius + 0.012, 0, material = "barrel" }, { radius + 0.012, 0.025 },
    { radius, 0.035 } }
  for _, at in ipairs { 0.27, 0.63 } do
    for step = -1, 1 do table.insert(outside, { radius + (step == 0 and 0.014 or 0), at + step * 0.022 }) end
  end
  for _, station in ipairs {
    { radius, height - 0.035 }, { radius + 0.012, height - 0.025 }, { radius + 0.012, height, material = "steel" },
    { radius - 0.012, height }, { radius - 0.02, height - 0.025, material = "lid" }, { 0, height - 0.025 },
  } do
    table.insert(outside, station)
  end
  for _, station in ipairs(outside) do station.sharp = true end

  local whole, ceiling = model(), height - 0.025 - wall
  whole:part("Barrel")
  whole:lathe(outside, 20, height)
  whole:lathe({ { 0, ceiling, material = "soot" }, { radius - wall, ceiling, sharp = true },
    { radius - wall, wall, sharp = true }, { 0, wall } }, 20, height)
  whole:save("barrel.obj")
end

-- Glass cracks in rays from where it is struck, and in rings that join them.
local function pane()
  local left, right, bottom, top, half, bar = -0.6, 0.6, 0, 1.6, 0.008, 0.06
  local whole, shards = model(), model()
  for _, each in ipairs { whole, shards } do
    for index, box in ipairs {
      { { left - bar, bottom - bar, -0.1 }, { right + bar, bottom, 0.1 } },
      { { left - bar, top, -0.03 }, { right + bar, top + bar, 0.03 } },
      { { left - bar, bottom, -0.03 }, { left, top, 0.03 } },
      { { right, bottom, -0.03 }, { right + bar, top, 0.03 } },
    } do
      each:part("Frame_" .. index)
      each:box(box[1], box[2], raw_wood)
    end
  end
  local corners = { { left, bottom }, { right, bottom }, { right, top }, { left, top } }
  whole:part("Glass")
  whole:shard(corners, half)
  whole:save("pane.obj")

  local function between(from, to, share)
    return { from[1] + (to[1] - from[1]) * share, from[2] + (to[2] - from[2]) * share }
  end
  local rays, centre, count = {}, { 0.04, 0.85 }, 0
  math.randomseed(7)
  for side, from in ipairs(corners) do
    local steps = 4 - side % 2
    for step = 0, steps - 1 do
      local share = step == 0 and 0 or (step + math.random() * 0.5 - 0.25) / steps
      table.insert(rays, between(from, corners[side % 4 + 1], share))
    end
  end
  for index, ray in ipairs(rays) do
    local next_ray, inner = rays[index % #rays + 1], { centre }
    for _, ring in ipairs { 0.3, 0.62, 1 } do
      local function crack(along)
        return between(centre, along, ring < 1 and ring + math.random() * 0.26 - 0.13 or 1)
      end
      local from, to = crack(ray), crack(next_ray)
      count = count + 1
      shards:part("Shard_" .. count)
      shards:shard({ inner[1], from, to, inner[2] }, half)
      inner = { from, to }
    end
  end
  shards:save("pane_shards.obj")
end

-- Running bond. The texture has 4 by 4 bricks, each with half a joint round it.
local function wall()
  local length, height, depth, columns, rows = 0.4, 0.2, 0.2, 8, 10
  local bricks, edge = model(), columns * length / 2
  math.randomseed(3)
  for row = 0, rows - 1 do
    for column = 0, columns - 1 + row % 2 do
      local start = (column - row % 2 / 2) * length - edge
      local min = { math.max(start, -edge), row * height, -depth / 2 }
      local max = { math.min(start + length, edge), (row + 1) * height, depth / 2 }
      local u, v = math.random(0, 3), math.random(0, 3)
      bricks:part(("%s_%d_%d"):format(row == 0 and "Base" or "Brick", row + 1, column + 1))
      bricks:box(min, max, function(axis, _, across, up)
        local right, top = across == max[ACROSS[axis]] and 1 or 0, up == max[UPWARD[axis]] and 1 or 0
        return "brick", (u + right) / 4, (v + top) / 4
      end)
    end
  end
  bricks:save("wall.obj")
end

---Wraps a grid of `bands` by `sides` round an axis, closed to a point at each end.
---@param material string
---@param bands integer
---@param sides integer
---@param corner fun(band: integer, side: integer): Corner
function Model:wrap(material, bands, sides, corner)
  for band = 0, bands - 1 do
    for side = 0, sides - 1 do
      local corners = { corner(band, side), corner(band, side + 1), corner(band + 1, side + 1), corner(band + 1, side) }
      if band == bands - 1 then table.remove(corners, 4) end
      if band == 0 then table.remove(corners, 1) end
      self:face(material, corners)
    end
  end
end

---A ball with flats knocked off it at random. Gives the point that lies in a direction, and the normal there.
---@return fun(x: number, y: number, z: number): Triple, Triple
local function boulder()
  local flats = {}
  for index = 1, 16 do
    local y, yaw = 1 - (index - 0.5) / 8, index * 2.4 + math.random() * 1.5
    local level = math.sqrt(1 - y * y)
    flats[index] = { level * math.sin(yaw), y, level * math.cos(yaw), distance = 0.72 + 0.28 * math.random() }
  end
  return function(x, y, z)
    local sum, normal = 0, { 0, 0, 0 }
    for _, flat in ipairs(flats) do
      local weight = (math.max(0, x * flat[1] + y * flat[2] + z * flat[3]) / flat.distance) ^ 24 -- rounds the edges
      sum = sum + weight
      for axis = 1, 3 do normal[axis] = normal[axis] + weight * flat[axis] end
    end
    local radius = sum ^ (-1 / 24)
    return { x * radius, y * radius, z * radius }, { normal[1] / sum, normal[2] / sum, normal[3] / sum }
  end
end

-- The campfire's ring of stones, and the logs that lean together inside it.
local function hearth()
  local props, stones, logs = model(), 13, 7
  props:part("Hearth")
  math.randomseed(5)
  for stone = 1, stones do
    local bearing = (stone + 0.15 * math.sin(stone * 5)) / stones * 2 * math.pi
    local function placed(out, up, along)
      local cosine, sine = math.cos(bearing), math.sin(bearing)
      return { out * cosine - along * sine, up, out * sine + along * cosine }
    end
    local shape, size, squat = boulder(), 0.095 + 0.035 * math.random(), 0.65 + 0.25 * math.random()
    props:wrap("stone", 7, 12, function(band, side)
      local pitch, yaw = (band == 0 and 0 or band + 2) / 9 * math.pi, side / 12 * 2 * math.pi
      local at, normal = shape(math.sin(pitch) * math.sin(yaw), -math.cos(pitch), math.sin(pitch) * math.cos(yaw))
      return {
        position = placed(0.53 + at[1] * size, (at[2] + 0.4) * size * squat, at[3] * size * 1.2),
        normal = placed(normal[1], normal[2] / squat, normal[3] / 1.2),
        uv = { 0.5 - 0.45 * at[1], 0.3 * at[3] + 0.25 * at[2] + 0.5 },
      }
    end)
  end
  for log = 1, logs do
    local bearing, lean = (log + 0.2 * math.sin(log * 5)) / logs * 2 * math.pi, 1.15 + 0.1 * math.sin(log * 2.4)
    local function placed(x, y, z, out, up)
      x, y = x * math.cos(lean) - y * math.sin(lean) + out, x * math.sin(lean) + y * math.cos(lean) + up
      return { x * math.cos(bearing) - z * math.sin(bearing), y, x * math.sin(bearing) + z * math.cos(bearing) }
    end
    props:wrap("log", 3, 8, function(band, side)
      local x, z = math.sin(side / 4 * math.pi), math.cos(side / 4 * math.pi)
      local along, radius = band > 1 and 1 or 0, (band == 1 or band == 2) and 0.045 or 0
      return {
        position = placed(x * radius, 0.4 * along, z * radius, 0.37, 0.04),
        normal = radius > 0 and placed(x, 0, z, 0, 0) or placed(0, 2 * along - 1, 0, 0, 0),
        uv = { side / 4, along },
      }
    end)
  end
  props:save("hearth.obj")
end

crate()
vase()
barrel()
pane()
wall()
hearth()
