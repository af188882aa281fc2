-- The game's scenery, which fragments bounce off.
local ffi = require("ffi")
local check = require("tephra.host.check")
local native = require("tephra.host.native")

local C, outcome = native.C, native.outcome

---@class tephra.host.Collider
---@field user any
---@field package _world tephra.host.World
---@field package _handle any
local Collider = {}
Collider.__index = Collider

---@class tephra.host.ColliderOptions
---@field shape "plane"|"box"|"sphere"|"capsule"|"mesh"
---@field position? tephra.VectorLike
---@field center? tephra.VectorLike Another name for `position`.
---@field rotation? tephra.RotationLike
---@field normal? tephra.VectorLike A plane's: up by default. It is solid where dot(normal, x) < offset.
---@field offset? number
---@field size? tephra.VectorLike|number A box's whole sides.
---@field radius? number Of a sphere or a capsule.
---@field height? number A capsule's, along Y and from tip to tip.
---@field vertices? tephra.VectorLike[]|number[] A mesh's. Without `triangles`, each three make one.
---@field triangles? integer[][]|integer[] Three places in `vertices` for each, counted from 1.
---@field indices? integer[][]|integer[] Another name for `triangles`.
---@field mesh? string A .glb, .gltf or .obj file, in place of `vertices`.
---@field user? any Comes back from `raycast`.

local SHAPES = {
  plane = C.TEPHRA_SHAPE_PLANE, box = C.TEPHRA_SHAPE_BOX, sphere = C.TEPHRA_SHAPE_SPHERE,
  capsule = C.TEPHRA_SHAPE_CAPSULE, mesh = C.TEPHRA_SHAPE_MESH,
}
local OPTIONS = {
  plane = { normal = "any", offset = "number" },
  box = { size = "any" },
  sphere = { radius = "number" },
  capsule = { radius = "number", height = "number" },
  mesh = { vertices = "table", triangles = "table", indices = "table", mesh = "string" },
}
for _, valid in pairs(OPTIONS) do
  valid.shape, valid.position, valid.center, valid.rotation, valid.user = "any", "any", "any", "any", "any"
end

---@type table<string, any>
local scratch = { position = native.new("tephra_position"), rotation = native.new("tephra_quat") }

---@param list any[] Of triples, or flat.
---@param what string
---@return any[] triples
local function in_threes(list, what)
  if type(list[1]) ~= "number" then return list end
  if #list % 3 ~= 0 then check.fail("%s must have three numbers for each, but has %d in all", what, #list) end
  local triples = {}
  for index = 1, #list / 3 do triples[index] = { list[3 * index - 2], list[3 * index - 1], list[3 * index] } end
  return triples
end

---@param desc any A tephra_collider_desc.
---@param options tephra.host.ColliderOptions
---@return any[] arrays What `desc` now points at.
local function add_triangles(desc, options)
  local points = in_threes(check.type(options.vertices, "table", "a mesh collider's vertices"), "vertices")
  local vertices = native.new("tephra_vec3[?]", #points)
  for index = 1, #points do check.vector(vertices[index - 1], points[index], "each of the vertices") end

  local given = options.triangles or options.indices
  local triangles = given and in_threes(given, "triangles")
  local count = triangles and 3 * #triangles or #points
  local indices = native.new("uint32_t[?]", count)
  for index = 0, count - 1 do
    local triangle = triangles and check.type(triangles[math.floor(index / 3) + 1], "table", "a triangle")
    if triangle and #triangle ~= 3 then check.fail("a triangle must have 3 corners, not %d", #triangle) end
    indices[index] = triangle and check.integer(triangle[index % 3 + 1], "a corner", 1, #points) - 1 or index
  end
  desc.vertices, desc.vertex_count, desc.indices, desc.index_count = vertices, #points, indices, count
  return { vertices, indices }
end

---@param desc any A tephra_collider_desc.
---@param options tephra.host.ColliderOptions
local function add_measures(desc, options)
  local size, position = options.size, options.position or options.center
  if position ~= nil then check.vector(desc.position, position, "position") end
  if options.rotation ~= nil then check.rotation(desc.rotation, options.rotation) end
  if options.normal ~= nil then check.vector(desc.normal, options.normal, "normal") end
  if size ~= nil then check.vector(desc.box, type(size) == "number" and { size, size, size } or size, "size") end
  desc.offset, desc.radius, desc.height = options.offset or 0, options.radius or desc.radius,
    options.height or desc.height
end

---@param owner tephra.host.World
---@param options tephra.host.ColliderOptions
---@return tephra.host.Collider? collider, string? message
function Collider._add(owner, options)
  local world, desc = check.open(owner), native.default("tephra_collider_desc")
  check.type(options, "table", "what collider is given")
  desc.shape = check.choice(options.shape, "shape", SHAPES)
  check.options(options, ("a %s collider"):format(options.shape), OPTIONS[options.shape])
  add_measures(desc, options)
  if options.mesh then
    local file = native.default("tephra_mesh_desc")
    file.path = options.mesh
    desc.mesh = C.tephra_mesh_open(world, file)
    if desc.mesh.generation == 0 then return nil, native.last_error(world) end
  elseif options.shape == "mesh" then
    scratch.arrays = add_triangles(desc, options) -- A pointer in a descriptor would not keep them.
  end
  local handle = C.tephra_world_add_collider(world, desc)
  local message = handle.generation == 0 and native.last_error(world)
  scratch.arrays = nil
  if options.mesh then C.tephra_mesh_release(world, desc.mesh) end
  if message then return nil, message end
  local self = { user = options.user, _world = owner, _handle = ffi.new("tephra_collider", handle) }
  owner._colliders[handle.index] = self
  return (setmetatable(self, Collider))
end

---@param self tephra.host.Collider
---@param call any
---@param position any
---@param rotation any
---@return true?, string?
local function place(self, call, position, rotation)
  check.self(self, Collider, "collider")
  local world = check.world(self._world)
  if position ~= nil then position = check.vector(scratch.position, position, "position") end
  if rotation ~= nil then rotation = check.rotation(scratch.rotation, rotation) end
  return outcome(world, call(world, self._handle, position, rotation))
end

---Travels there during the next step, and pushes or carries what it meets. What is nil stays as it is.
---@param position? tephra.VectorLike
---@param rotation? tephra.RotationLike
---@return true? ok, string? message
function Collider:move(position, rotation)
  return place(self, C.tephra_collider_move, position, rotation)
end

---As `move`, but at once, and passing on no velocity.
---@param position? tephra.VectorLike
---@param rotation? tephra.RotationLike
---@return true? ok, string? message
function Collider:teleport(position, rotation)
  return place(self, C.tephra_collider_teleport, position, rotation)
end

---What rested on it wakes and falls.
---@return true? ok, string? message
function Collider:remove()
  check.self(self, Collider, "collider")
  local world = check.world(self._world)
  local ok, message = outcome(world, C.tephra_collider_remove(world, self._handle))
  if ok then self._world._colliders[self._handle.index] = nil end
  return ok, message
end

return Collider
