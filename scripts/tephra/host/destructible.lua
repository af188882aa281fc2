-- A placed object that can break, or a piece of debris.
local ffi = require("ffi")
local names = require("tephra.common.names")
local check = require("tephra.host.check")
local Effect = require("tephra.host.effect")
local native = require("tephra.host.native")

local C, outcome = native.C, native.outcome

---Once it has been removed, `state` answers "gone", `health` 0 and `fragments` an empty list. The other calls return
---nil and a message.
---@class tephra.host.Destructible
---@field name string? "pack:name". Nil only for debris that was never made, or that ended before the game saw it.
---@field id integer|string|nil What was given to `place`.
---@field user any What was given to `place`. Events carry it.
---@field package _world tephra.host.World
---@field package _handle any
local Destructible = {}
Destructible.__index = Destructible

local STATES = {
  [C.TEPHRA_STATE_INTACT] = "intact", [C.TEPHRA_STATE_QUEUED] = "queued", [C.TEPHRA_STATE_BROKEN] = "broken",
  [C.TEPHRA_STATE_GONE] = "gone",
}
local REMOVED = "this object has been removed"

local scratch = {
  position = native.new("tephra_position"), rotation = native.new("tephra_quat"), vector = native.new("tephra_vec3"),
}

---@param world tephra.host.World
---@param handle any A tephra_destructible, which is copied.
---@return tephra.host.Destructible
function Destructible._new(world, handle)
  local self = setmetatable({ _world = world, _handle = native.new("tephra_destructible", handle) }, Destructible)
  local info = C.tephra_destructible_read(world._pointer, self._handle)
  if info == nil then return self end
  self.name = ffi.string(info.name)
  if info.identified then
    self.id = info.id_text ~= nil and ffi.string(info.id_text) or tonumber(ffi.cast("int64_t", info.id))
  end
  return self
end

---@return string
function Destructible:__tostring()
  return ("destructible %s (%d.%d)"):format(self.name or "?", self._handle.index, self._handle.generation)
end

---@param self tephra.host.Destructible
---@return any world, any handle
local function open(self)
  check.self(self, Destructible, "destructible")
  return check.world(self._world), self._handle
end

local HIT_OPTIONS = { point = "any", normal = "any" }

---A break that fits the budget happens in this call. It does nothing on a client.
---@param amount number
---@param hit? {point: tephra.VectorLike?, normal: tephra.VectorLike?} By default its own position, and up.
---@return true? ok, string? message
function Destructible:damage(amount, hit)
  local world, handle = open(self)
  check.type(amount, "number", "the amount")
  hit = check.options(hit, "damage", HIT_OPTIONS)
  local point = hit.point ~= nil and check.vector(scratch.position, hit.point, "point") or nil
  local normal = hit.normal ~= nil and check.vector(scratch.vector, hit.normal, "normal") or nil
  return outcome(world, C.tephra_destructible_damage(world, handle, amount, point, normal))
end

---@return number
function Destructible:health()
  local info = C.tephra_destructible_read(open(self))
  return info ~= nil and info.health or 0
end

---@return "intact"|"queued"|"broken"|"gone"
function Destructible:state()
  local info = C.tephra_destructible_read(open(self))
  return info ~= nil and STATES[info.state] or "gone"
end

---Where it was placed, or last moved to.
---@return tephra.host.Vector? position
---@return tephra.host.Quaternion|string rotation Or the message.
function Destructible:pose()
  local info = C.tephra_destructible_read(open(self))
  if info == nil then return nil, REMOVED end
  return native.vector(info.position), native.quaternion(info.rotation)
end

---@class tephra.host.Fragment
---@field name string
---@field index integer Its place among all of the object's fragments, from 1.
---@field attached boolean
---@field asleep boolean
---@field ignore_damage boolean
---@field only_on_full_destruction boolean
---@field health number
---@field mass number
---@field position tephra.host.Vector Of its centre of mass.
---@field rotation tephra.host.Quaternion
---@field velocity tephra.host.Vector
---@field angular_velocity tephra.host.Vector

---Copies of the fragments that exist now: none until it breaks, unless it is partial.
---@return tephra.host.Fragment[]
function Destructible:fragments()
  local world, handle = open(self)
  local list = {}
  for index = 1, C.tephra_destructible_fragment_count(world, handle) do
    local from = C.tephra_destructible_fragment(world, handle, index - 1)
    if from ~= nil and from.exists then
      list[#list + 1] = {
        name = ffi.string(from.name), index = index, attached = from.attached, asleep = from.asleep,
        ignore_damage = from.ignore_damage, only_on_full_destruction = from.only_on_full_destruction,
        health = from.health, mass = from.mass,
        position = native.vector(from.position), rotation = native.quaternion(from.rotation),
        velocity = native.vector(from.velocity), angular_velocity = native.vector(from.angular_velocity),
      }
    end
  end
  return list
end

---@param self tephra.host.Destructible
---@param name string
---@return integer? index, string? message
local function find_fragment(self, name)
  local valid = {}
  for _, fragment in ipairs(self:fragments()) do
    if fragment.name == name then return fragment.index end
    valid[#valid + 1] = fragment.name
  end
  return nil, ("%s has no fragment %s%s"):format(self, names.describe(name), names.suggest(name, valid))
end

---@param self tephra.host.Destructible
---@param fragment any
---@return integer? index, string? message
local function index_of(self, fragment)
  if type(fragment) == "string" then return find_fragment(self, fragment) end
  return check.integer(type(fragment) == "table" and fragment.index or fragment, "the fragment's index", 1, 2 ^ 32)
end

local ATTACH_OPTIONS = { offset = "any", duration = "number", upright = "boolean" }

---Has an effect follow a fragment, loose or not, and stop when that goes.
---@param fragment integer|string|tephra.host.Fragment Its `index`, its name, or an entry of `fragments`.
---@param effect tephra.host.Effect
---@param options? {offset: tephra.VectorLike?, duration: number?, upright: boolean?}
---@return true? ok, string? message
function Destructible:attach(fragment, effect, options)
  local world, handle = open(self)
  if getmetatable(effect) ~= Effect or effect._world ~= self._world then
    check.fail("attach needs an effect that this world's play returned, not %s", names.describe(effect))
  end
  options = check.options(options, "attach", ATTACH_OPTIONS)
  local desc = native.default("tephra_attach_desc")
  if options.offset ~= nil then check.vector(desc.offset, options.offset, "offset") end
  desc.duration, desc.upright = options.duration or desc.duration, options.upright == true
  local index, message = index_of(self, fragment)
  if not index then return nil, message end
  return outcome(world, C.tephra_effect_attach(world, effect._handle, handle, index - 1, desc))
end

---Gives a loose fragment an impulse in N s, through its centre of mass.
---@param fragment integer|string|tephra.host.Fragment Its `index`, its name, or an entry of `fragments`.
---@param impulse tephra.VectorLike
---@return true? ok, string? message
function Destructible:impulse(fragment, impulse)
  local world, handle = open(self)
  check.vector(scratch.vector, impulse, "the impulse")
  local index, message = index_of(self, fragment)
  if not index then return nil, message end
  return outcome(world, C.tephra_destructible_impulse(world, handle, index - 1, scratch.vector))
end

---Moves what is attached. What is nil stays as it is.
---@param position? tephra.VectorLike
---@param rotation? tephra.RotationLike
---@param velocity? tephra.VectorLike Passed on to the fragments. It does not move the object.
---@return true? ok, string? message
function Destructible:move(position, rotation, velocity)
  local world, handle = open(self)
  if position ~= nil then position = check.vector(scratch.position, position, "position") end
  if rotation ~= nil then rotation = check.rotation(scratch.rotation, rotation) end
  if velocity ~= nil then velocity = check.vector(scratch.vector, velocity, "velocity") end
  return outcome(world, C.tephra_destructible_move(world, handle, position, rotation, velocity))
end

---@param self tephra.host.Destructible
---@param call any
---@return true?, string?
local function take_away(self, call)
  local world, handle = open(self)
  local ok, message = outcome(world, call(world, handle))
  self._world._events:forget(self)
  return ok, message
end

---Frees the object and its fragments, and forgets its damage unless it is a scene's actor. No event fires.
---@return true? ok, string? message
function Destructible:remove()
  return take_away(self, C.tephra_destructible_remove)
end

---As `remove`, but the damage is remembered for the next object that is placed with its id.
---@return true? ok, string? message
function Destructible:unload()
  return take_away(self, C.tephra_destructible_unload)
end

return Destructible
