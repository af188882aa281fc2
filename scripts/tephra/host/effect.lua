-- A playing effect.
local ffi = require("ffi")
local forms = require("tephra.common.forms")
local names = require("tephra.common.names")
local check = require("tephra.host.check")
local native = require("tephra.host.native")
local params = require("tephra.host.params")
local append_particles = require("tephra.host.particles")

local C, outcome = native.C, native.outcome

---Once the effect is gone, `alive` answers false, `count` 0, `particles` an empty list and `bounds` nil. The other
---calls return nil and a message.
---@class tephra.host.Effect
---@field name string? "pack:name". Nil only for an effect that a pack started and that ended before the game saw it.
---@field user any What was given to `play`. Events carry it.
---@field _world tephra.host.World
---@field _handle any
local Effect = {}
Effect.__index = Effect

local GONE = "this effect has finished or was killed"

local scratch = {
  position = native.new("tephra_position"),
  rotation = native.new("tephra_quat"),
  argument = native.new("tephra_argument"),
  numbers = native.new("double[4]"),
  bounds = native.new("tephra_bounds"),
  type = native.new("tephra_type[1]"),
}
local found_param = {} -- In the shape of tephra_param.

---@param world tephra.host.World
---@param handle any A tephra_effect, which is copied.
---@return tephra.host.Effect
function Effect._new(world, handle)
  local definition = C.tephra_effect_definition(world._pointer, handle)
  return setmetatable({
    name = definition ~= nil and ffi.string(definition.name) or nil,
    _world = world,
    _handle = native.new("tephra_effect", handle),
  }, Effect)
end

---@return string
function Effect:__tostring()
  return ("effect %s (%d.%d)"):format(self.name or "?", self._handle.index, self._handle.generation)
end

---@param self tephra.host.Effect
---@return any world, any handle
local function open(self)
  check.self(self, Effect, "effect")
  return check.world(self._world), self._handle
end

---@param self tephra.host.Effect
---@param call any
---@param position any
---@param rotation any
---@return true?, string?
local function place(self, call, position, rotation)
  local world, handle = open(self)
  if position ~= nil then position = check.vector(scratch.position, position, "position") end
  if rotation ~= nil then rotation = check.rotation(scratch.rotation, rotation) end
  return outcome(world, call(world, handle, position, rotation))
end

---Travels there during the next step, and spawns along the way. What is nil stays as it is.
---@param position? tephra.VectorLike
---@param rotation? tephra.RotationLike
---@return true? ok, string? message
function Effect:move(position, rotation)
  return place(self, C.tephra_effect_move, position, rotation)
end

---As `move`, but at once, leaving no trail and passing on no velocity.
---@param position? tephra.VectorLike
---@param rotation? tephra.RotationLike
---@return true? ok, string? message
function Effect:teleport(position, rotation)
  return place(self, C.tephra_effect_teleport, position, rotation)
end

---Where the effect was last sent.
---@return tephra.host.Vector? position
---@return tephra.host.Quaternion|string rotation Or the message.
function Effect:pose()
  local world, handle = open(self)
  local q = scratch.rotation
  if C.tephra_effect_pose(world, handle, scratch.position, q) ~= 0 then return nil, native.last_error(world) end
  return native.vector(scratch.position), native.quaternion(q)
end

---@param self tephra.host.Effect
---@param name any
---@return any param, string? message
local function find_param(self, name)
  local world, handle = open(self)
  check.string(name, "the parameter's name")
  if C.tephra_effect_param_type(world, handle, name, scratch.type) == 0 then
    found_param.name, found_param.type = name, tonumber(scratch.type[0])
    return found_param
  end
  local definition = C.tephra_effect_definition(world, handle)
  if definition == nil then return nil, GONE end
  return params.find(definition, name)
end

---Sets one of the effect's parameters, from the next step or `emit` on.
---@param name string
---@param value number|boolean|tephra.VectorLike|tephra.ColorLike
---@return true? ok, string? message
function Effect:set(name, value)
  local param, message = find_param(self, name)
  if not param then return nil, message end
  local ok, fault = params.write(scratch.argument, param, value)
  if not ok then return nil, fault end
  local world, handle = open(self)
  return outcome(world, C.tephra_effect_set(world, handle, scratch.argument))
end

---@param name string
---@return any value, string? message
function Effect:get(name)
  local param, message = find_param(self, name)
  if not param then return nil, message end
  local world, handle = open(self)
  if C.tephra_effect_get(world, handle, name, scratch.numbers) ~= 0 then return nil, native.last_error(world) end
  return params.read(param.type, scratch.numbers, 1)
end

local RECOLOR_OPTIONS = { tint = "any", hue = "number" }

---Multiplies the definition's tint and adds to its hue, for this effect alone. Each call replaces the last.
---@param options? {tint: tephra.ColorLike?, hue: number?} White and 0 by default.
---@return true? ok, string? message
function Effect:recolor(options)
  local world, handle = open(self)
  options = check.options(options, "recolor", RECOLOR_OPTIONS)
  local r, g, b, a = forms.color(options.tint == nil and "#fff" or options.tint)
  if not r then check.fail("tint %s", g) end
  local tint = native.new("tephra_color", { r, g, b, a })
  return outcome(world, C.tephra_effect_recolor(world, handle, tint, options.hue or 0))
end

---@class tephra.host.EmitOptions
---@field count? integer 1 by default.
---@field position? tephra.VectorLike Stands in for the effect's position.
---@field velocity? tephra.VectorLike In the world, added to what the modules give.

local EMIT_OPTIONS = { count = "any", position = "any", velocity = "any" }

---Spawns at once, even from a stopped effect.
---@param emitter? string The first by default.
---@param options? tephra.host.EmitOptions
---@return true? ok, string? message
function Effect:emit(emitter, options)
  local world, handle = open(self)
  if emitter ~= nil then check.string(emitter, "the emitter's name") end
  options = check.options(options, "emit", EMIT_OPTIONS)
  local desc = native.default("tephra_emit_desc")
  if options.count ~= nil then desc.count = check.integer(options.count, "count", 0, 2 ^ 32 - 1) end
  if options.position ~= nil then desc.position = check.vector(scratch.position, options.position, "position") end
  if options.velocity ~= nil then check.vector(desc.velocity, options.velocity, "velocity") end
  return outcome(world, C.tephra_effect_emit(world, handle, emitter, desc))
end

---Stops spawning. Live particles run out their lives, then "finished" fires once.
---@return true? ok, string? message
function Effect:stop()
  local world, handle = open(self)
  return outcome(world, C.tephra_effect_stop(world, handle))
end

---Frees the effect and its particles at once, kept or not. No event fires.
---@return true? ok, string? message
function Effect:kill()
  local world, handle = open(self)
  local ok, message = outcome(world, C.tephra_effect_kill(world, handle))
  self._world._events:forget(self)
  return ok, message
end

---Starts the emitters' clocks again. Live particles stay.
---@return true? ok, string? message
function Effect:restart()
  local world, handle = open(self)
  return outcome(world, C.tephra_effect_restart(world, handle))
end

---Lets go of the fragment that a destructible's `attach` put it on. It plays on where it is.
---@return true? ok, string? message
function Effect:detach()
  local world, handle = open(self)
  return outcome(world, C.tephra_effect_detach(world, handle))
end

---Whether it is far out of view, and takes no steps. Counting or reading its particles has it catch up.
---@return boolean
function Effect:asleep()
  return C.tephra_effect_asleep(open(self))
end

---False once the effect has finished, kept or not.
---@return boolean
function Effect:alive()
  return C.tephra_effect_alive(open(self))
end

---The tephra_emitter_info of the named emitter, or of all. An effect that is gone has none.
---@param self tephra.host.Effect
---@param name any
---@return any[]? emitters, string? message
local function find_emitters(self, name)
  local definition = C.tephra_effect_definition(open(self))
  if name ~= nil then check.string(name, "the emitter's name") end
  if definition == nil then return {} end
  local emitters, valid = {}, {}
  for index = 1, definition.emitter_count do
    emitters[index] = definition.emitters[index - 1]
    valid[index] = ffi.string(emitters[index].name)
    if valid[index] == name then return { emitters[index] } end
  end
  if name == nil then return emitters end
  return nil, ('effect "%s" has no emitter %s%s'):format(self.name, names.describe(name), names.suggest(name, valid))
end

---The number of live particles.
---@param emitter? string All by default.
---@return integer? count, string? message
function Effect:count(emitter)
  local world, handle = open(self)
  if emitter ~= nil then check.string(emitter, "the emitter's name") end
  local count = C.tephra_effect_count(world, handle, emitter)
  if count == 0 and emitter then
    local found, message = find_emitters(self, emitter)
    if not found then return nil, message end
  end
  return count
end

---Copies of the live particles, in birth order. It is for tests and tools: a frame should not need it.
---@param emitter? string By default each emitter in turn.
---@return tephra.host.Particle[]? particles, string? message
function Effect:particles(emitter)
  local emitters, message = find_emitters(self, emitter)
  if not emitters then return nil, message end
  local world, handle = open(self)
  local list = {}
  for _, info in ipairs(emitters) do append_particles(list, world, handle, info) end
  return list
end

---The box round the live particles, sizes included, or nil if there is none.
---@return tephra.host.Bounds?
function Effect:bounds()
  local world, handle = open(self)
  return C.tephra_effect_bounds(world, handle, scratch.bounds) and native.bounds(scratch.bounds) or nil
end

return Effect
