-- A world's calls for destructibles: placing, finding and blasting them.
local ffi = require("ffi")
local check = require("tephra.host.check")
local Collider = require("tephra.host.collider")
local Destructible = require("tephra.host.destructible")
local native = require("tephra.host.native")

local C, open, outcome = native.C, check.open, native.outcome

---@class tephra.host.World
local World = {}

---@class tephra.host.DebrisOptions
---@field position? tephra.VectorLike
---@field rotation? tephra.RotationLike
---@field scale? number
---@field velocity? tephra.VectorLike Passed on to the fragments.
---@field user? any Comes back in events.

---@class tephra.host.PlaceOptions: tephra.host.DebrisOptions
---@field id? integer|string By which messages and snapshots know the object. Without one it is local.

local DEBRIS_OPTIONS = { position = "any", rotation = "any", scale = "number", velocity = "any", user = "any" }
local PLACE_OPTIONS = { id = "any" }
for key, expected in pairs(DEBRIS_OPTIONS) do PLACE_OPTIONS[key] = expected end

---@param options tephra.host.PlaceOptions|tephra.host.DebrisOptions
---@return any desc A tephra_place_desc.
local function place_desc(options)
  local desc, id = native.default("tephra_place_desc"), options.id
  if options.position ~= nil then check.vector(desc.position, options.position, "position") end
  if options.rotation ~= nil then check.rotation(desc.rotation, options.rotation) end
  if options.velocity ~= nil then check.vector(desc.velocity, options.velocity, "velocity") end
  desc.scale = options.scale or desc.scale
  if type(id) == "string" then
    desc.id_text = check.string(id, "id")
  elseif id ~= nil then
    desc.identified, desc.id = true, native.new("int64_t", check.integer(id, "an id that is not text", -2 ^ 53, 2 ^ 53))
  end
  return desc
end

---Its meshes start to load. It takes on any damage that the world remembers for its id.
---@param name string "pack:name", or a bare name from the default pack.
---@param options? tephra.host.PlaceOptions
---@return tephra.host.Destructible? object, string? message
function World:place(name, options)
  local world = open(self)
  check.string(name, "the destructible's name")
  options = check.options(options, "place", PLACE_OPTIONS)
  self._events:tidy()
  local handle = C.tephra_world_place(world, name, place_desc(options))
  if handle.generation == 0 then return nil, native.last_error(world) end
  local object = self._events:destructible(handle)
  object.user = options.user
  return object
end

---The next object with that id, which must not be placed now, is whole. So is a scene's actor, when it comes back.
---@param id integer|string
---@return true? ok, string? message
function World:forget_damage(id)
  local world, desc = open(self), place_desc { id = id or false }
  return outcome(world, C.tephra_world_forget_damage(world, desc.identified and desc.id or C.tephra_id(desc.id_text)))
end

local made = native.new("tephra_destructible")

---Breaks a local object that exists only for the look of it. Where none is to be made, the result is already "gone".
---@param name string
---@param options? tephra.host.DebrisOptions
---@return tephra.host.Destructible? debris, string? message
function World:debris(name, options)
  local world = open(self)
  check.string(name, "the destructible's name")
  options = check.options(options, "debris", DEBRIS_OPTIONS)
  self._events:tidy()
  if C.tephra_world_debris(world, name, place_desc(options), made) ~= 0 then return nil, native.last_error(world) end
  local object = made.generation == 0 and Destructible._new(self, made) or self._events:destructible(made)
  object.user = options.user
  return object
end

local PRELOAD_OPTIONS = { health_fraction = "number" }
local fraction, started = native.new("float[1]"), native.new("bool[1]")

---Starts loading a kind's meshes, and keeps them. With a `health_fraction`, only if the policy says so.
---@param name string
---@param options? {health_fraction: number?}
---@return true? ok
---@return boolean|string started Or the message.
function World:preload(name, options)
  local world = open(self)
  check.string(name, "the destructible's name")
  local given = check.options(options, "preload", PRELOAD_OPTIONS).health_fraction
  fraction[0] = given or 0
  if C.tephra_world_preload(world, name, given and fraction, started) ~= 0 then return nil, native.last_error(world) end
  return true, started[0]
end

---Blocks until all that has been asked for has loaded or failed. A failure goes to `errors` too.
---@return true? ok, string? message
function World:wait_for_assets()
  local world = open(self)
  return outcome(world, C.tephra_world_wait_for_assets(world))
end

---The "pack:name" of everything that can be placed, in load order.
---@return string[]
function World:destructibles()
  return (native.list(open(self), C.tephra_world_destructible_name_at, ffi.string))
end

---Loads a kind's meshes now, and reports through `warnings` what `tephra check` would.
---@param name string
---@return true? ok, string? message
function World:check_destructible(name)
  local world = open(self)
  return outcome(world, C.tephra_world_check_destructible(world, check.string(name, "the destructible's name")))
end

local STATUS_OPTIONS = { fps = "number", wave_size = "number" }
local fps, wave_size = native.new("double[1]"), native.new("double[1]")

---Tells the policy how the game is doing. What is nil stays as it is.
---@param status {fps: number?, wave_size: number?} Until `fps` is given, it is smoothed from the steps.
---@return true? ok, string? message
function World:set_status(status)
  local world = open(self)
  status = check.options(status, "set_status", STATUS_OPTIONS)
  fps[0], wave_size[0] = status.fps or 0, status.wave_size or 0
  return outcome(world, C.tephra_world_set_status(world, status.fps and fps, status.wave_size and wave_size))
end

---What the policy is told now.
---@return tephra.Status
function World:status()
  local status = C.tephra_world_status(open(self))
  return {
    fps = status.fps, fps_reported = status.fps_reported, wave_size = status.wave_size, large_wave = status.large_wave,
    fragments = status.fragments, detail = native.name_of(native.DETAILS, status.detail),
    role = native.name_of(native.ROLES, status.role),
  }
end

---@param options tephra.host.ColliderOptions
---@return tephra.host.Collider? collider, string? message
function World:collider(options)
  return Collider._add(self, options)
end

---@class tephra.host.Hit
---@field object tephra.host.Destructible? This or `collider`.
---@field collider tephra.host.Collider?
---@field fragment integer? The `index` of the one that was hit.
---@field point tephra.host.Vector
---@field normal tephra.host.Vector
---@field distance number
---@field user any

local RAY_OPTIONS = { objects = "boolean", colliders = "boolean", fragments = "boolean" }
local start, finish = native.new("tephra_position"), native.new("tephra_position")

---The first thing on the segment, or nil.
---@param from tephra.VectorLike
---@param to tephra.VectorLike
---@param options? {objects: boolean?, colliders: boolean?, fragments: boolean?} Objects count unless turned off.
---@return tephra.host.Hit?
function World:raycast(from, to, options)
  local world = open(self)
  options = check.options(options, "raycast", RAY_OPTIONS)
  local targets = (options.objects ~= false and C.TEPHRA_RAY_OBJECTS or 0)
    + (options.colliders and C.TEPHRA_RAY_COLLIDERS or 0) + (options.fragments and C.TEPHRA_RAY_FRAGMENTS or 0)
  check.vector(start, from, "from")
  local found = C.tephra_world_raycast(world, start, check.vector(finish, to, "to"), targets)
  if found == nil then return nil end
  local hit = {
    point = native.vector(found.point), normal = native.vector(found.normal), distance = found.distance,
    fragment = found.fragment >= 0 and found.fragment + 1 or nil,
    collider = found.collider.generation ~= 0 and self._colliders[found.collider.index] or nil,
  }
  if found.object.generation ~= 0 then
    hit.object = self._events:destructible(native.new("tephra_destructible", found.object))
  end
  hit.user = (hit.object or hit.collider or hit).user
  return hit
end

local OVERLAP_OPTIONS = { origin = "any", radius = "number" }
local count = native.new("uint32_t[1]")

---The objects that still stand and reach into the sphere, nearest first.
---@param sphere {origin: tephra.VectorLike, radius: number}
---@return tephra.host.Destructible[]? objects, string? message
function World:overlap(sphere)
  local world = open(self)
  sphere = check.options(sphere, "overlap", OVERLAP_OPTIONS)
  check.vector(start, sphere.origin, "origin")
  local handles = C.tephra_world_overlap(world, start, check.type(sphere.radius, "number", "radius"), count)
  if handles == nil then return nil, native.last_error(world) end
  local objects = {}
  for index = 1, count[0] do objects[index] = self._events:destructible(handles[index - 1]) end
  return objects
end

---@class tephra.host.Blast
---@field origin tephra.VectorLike
---@field radius number Nothing beyond it is touched.
---@field falloff? "linear"|"constant" Linear, the default, is 1 - distance / radius.
---@field amount? number Of damage.
---@field strength? number Of an impulse, in N s.
---@field as_velocity? boolean The strength is in m/s.

local FALLOFFS = { linear = C.TEPHRA_FALLOFF_LINEAR, constant = C.TEPHRA_FALLOFF_CONSTANT }
local DAMAGE_OPTIONS = { origin = "any", radius = "any", falloff = "any", amount = "any" }
local IMPULSE_OPTIONS = { origin = "any", radius = "any", falloff = "any", strength = "any", as_velocity = "boolean" }

---@param blast tephra.host.Blast
---@param measure "amount"|"strength"
---@return any desc A tephra_blast_desc.
local function blast_desc(blast, measure)
  local desc = native.default("tephra_blast_desc")
  check.vector(desc.origin, blast.origin, "origin")
  desc.radius = check.type(blast.radius, "number", "radius")
  desc.strength = check.type(blast[measure], "number", measure)
  if blast.falloff ~= nil then desc.falloff = check.choice(blast.falloff, "falloff", FALLOFFS) end
  if blast.as_velocity ~= nil then desc.as_velocity = blast.as_velocity end
  return desc
end

---Damages each object that has health, nearest first.
---@param blast tephra.host.Blast
---@return true? ok, string? message
function World:radial_damage(blast)
  local world = open(self)
  local desc = blast_desc(check.options(blast, "radial_damage", DAMAGE_OPTIONS), "amount")
  return outcome(world, C.tephra_world_radial_damage(world, desc))
end

---Pushes each loose fragment away from the origin, by the distance to its centre of mass.
---@param blast tephra.host.Blast
---@return true? ok, string? message
function World:radial_impulse(blast)
  local world = open(self)
  local desc = blast_desc(check.options(blast, "radial_impulse", IMPULSE_OPTIONS), "strength")
  return outcome(world, C.tephra_world_radial_impulse(world, desc))
end

return World
