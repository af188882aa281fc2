-- Builds an OBJ file from boxes, prisms and turned profiles.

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

---@param pack string Names the tool that makes it, and its file of materials.
---@return Model
function Model.new(pack)
  local lines = { ("# Made by tools/%s_meshes.lua"):format(pack), ("mtllib %s.mtl"):format(pack) }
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

---Into the folder that the tool's command line names.
---@param name string
function Model:save(name)
  local file = assert(io.open(assert(arg[1], "give the folder to write to") .. "/" .. name, "wb"))
  assert(file:write(table.concat(self.lines, "\n"), "\n"))
  assert(file:close())
end

---The two axes that lie in a box's face, as its texture has them: across, and up.
local ACROSS, UPWARD = { 3, 1, 1 }, { 2, 3, 2 }
Model.ACROSS, Model.UPWARD = ACROSS, UPWARD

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

---An outline that is drawn out along Z.
---@param outline number[][] Convex, and anticlockwise in X and Y.
---@param from_z number
---@param to_z number The greater.
---@param ends string The material of the two outlines.
---@param sides string That of the rest.
function Model:prism(outline, from_z, to_z, ends, sides)
  local function corner(point, z, normal)
    return { position = { point[1], point[2], z }, normal = normal, uv = { point[1] / 1.2 + 0.5, point[2] / 1.6 } }
  end

  local front, back = {}, {}
  for index, point in ipairs(outline) do
    front[index], back[#outline + 1 - index] = corner(point, to_z, { 0, 0, 1 }), corner(point, from_z, { 0, 0, -1 })
  end
  self:face(ends, front)
  self:face(ends, back)
  for index, from in ipairs(outline) do
    local to = outline[index % #outline + 1]
    local x, y = outward(from, to)
    local normal = { x, y, 0 }
    self:face(sides, { corner(from, from_z, normal), corner(to, from_z, normal), corner(to, to_z, normal),
      corner(from, to_z, normal) })
  end
end

return Model
