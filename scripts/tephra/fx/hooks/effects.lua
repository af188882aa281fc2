-- The effect object that hooks receive.
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local requests = require("tephra.fx.hooks.requests")
local vectors = require("tephra.fx.stages.vectors")

local effects = {}

local METHOD_COST, BIRTH_COST = 50, 1 / 4 -- Operations.
local DEFAULT_MAX = 2048

---@class tephra.fx.Handle
---@field [1] integer
---@field [2] integer
---@field definition tephra.fx.EffectDefinition

---@type table<string, fun(...): table>
local constructors = {}
for shape in pairs(vectors.KEYS) do constructors[shape] = vectors.library(shape).new end
constructors.point = constructors.vec3
effects.vec3 = constructors.vec3

---@param handle tephra.fx.Handle
---@param action string
---@param request table
local function act(handle, action, request)
  request.effect = handle
  local done, fault = native.act(action, request)
  if not done then error(fault, 0) end
end

---@type table<string, fun(handle: tephra.fx.Handle, ...): any>
local methods = {}

for _, action in ipairs({ "stop", "kill" }) do
  methods[action] = function(handle) act(handle, action, {}) end
end

for _, action in ipairs({ "move", "teleport" }) do
  methods[action] = function(handle, position, rotation)
    act(handle, action, {
      position = position ~= nil and requests.vector(position, "the position") or nil,
      rotation = rotation ~= nil and requests.rotation(rotation, "the rotation") or nil,
    })
  end
end

function methods.set(handle, name, value)
  act(handle, "set", { params = { requests.argument(name, value) } })
end

function methods.get(handle, name)
  local params = handle.definition.params_by_name
  if not params[name] then
    error(('effect "%s" has no parameter %s%s'):format(handle.definition.name, names.describe(name),
      names.suggest(name, params)), 0)
  end
  local kind, x, y, z, w = params[name].type, native.get(handle[1], handle[2], name)
  if x == nil or kind == "float" then return x end
  return kind ~= "bool" and constructors[kind](x, y, z, w) or kind == "bool" and x ~= 0
end

function methods.emit(handle, emitter, options)
  local request = requests.options("effect:emit", options)
  request.name = emitter ~= nil and requests.name(emitter, "the emitter's name") or nil
  local most = 0
  for _, described in ipairs(handle.definition.emitters) do most = math.max(most, described.max or DEFAULT_MAX) end
  meter.charge(math.min(request.count or 1, most) * BIRTH_COST)
  act(handle, "emit", request)
end

function methods.alive(handle)
  return native.alive(handle[1], handle[2])
end

function methods.count(handle, emitter)
  return native.count(handle[1], handle[2], emitter ~= nil and requests.name(emitter, "the emitter's name") or nil)
end

---@type table<string, fun(handle: tephra.fx.Handle): any>
local fields = {}

function fields.name(handle)
  return handle.definition.name
end

function fields.position(handle)
  local x, y, z = native.pose(handle[1], handle[2])
  return x and constructors.vec3(x, y, z)
end

function fields.rotation(handle)
  local _, _, _, x, y, z, w = native.pose(handle[1], handle[2])
  return x and constructors.vec4(x, y, z, w)
end

local HANDLE = {} -- A key in each object's metatable that no script can spell.

---@param value any
---@return boolean
function effects.is_object(value)
  local meta = type(value) == "userdata" and debug.getmetatable(value)
  return meta and rawget(meta, HANDLE) ~= nil or false
end

---@param name string?
---@param object userdata?
---@param ... number Its position, velocity, normal and age.
---@return table event
function effects.event(name, object, ...)
  local px, py, pz, vx, vy, vz, nx, ny, nz, age = ...
  local vec3 = effects.vec3
  return {
    type = name, object = object, age = age,
    position = vec3(px, py, pz), velocity = vec3(vx, vy, vz), normal = vec3(nx, ny, nz),
  }
end

---@param event any From a script.
---@param object userdata
---@return table event With nothing of the script's in it.
function effects.copy_event(event, object)
  local name = type(event) == "table" and rawget(event, "type")
  if type(name) ~= "string" then error("on_event must be passed an event, with a type and a position", 0) end
  local age = rawget(event, "age")
  local copy = { type = name, object = object, age = type(age) == "number" and age or 0 }
  for _, key in ipairs({ "position", "velocity", "normal" }) do
    local given = rawget(event, key) or key ~= "position" and { 0, 0, 0 } or nil
    copy[key] = effects.vec3(unpack(requests.vector(given, "the event's " .. key)))
  end
  return copy
end

---@param check_in_hook fun(call: string)
---@param defer fun(call: string, action: string, request: table)
---@return table<string, function>
local function guarded_methods(check_in_hook, defer)
  ---@type table<string, function>
  local all = { restart = function(handle) defer("effect:restart", "restart", { effect = handle }) end }
  for name, method in pairs(methods) do all[name] = method end
  local guarded = {}
  for name, method in pairs(all) do
    local call = "effect:" .. name
    guarded[name] = function(object, ...)
      local meta = debug.getmetatable(object)
      if not (meta and rawget(meta, HANDLE)) then error(("call it with a colon, as in %s()"):format(call), 0) end
      check_in_hook(call)
      meter.charge(METHOD_COST)
      ---@cast method fun(...): ...
      return method(meta[HANDLE], ...)
    end
  end
  return guarded
end

---@param check_in_hook fun(call: string)
---@param defer fun(call: string, action: string, request: table)
---@return fun(definition: tephra.fx.EffectDefinition, index: integer, generation: integer): userdata
function effects.factory(check_in_hook, defer)
  local guarded = guarded_methods(check_in_hook, defer)
  local objects = setmetatable({}, { __mode = "v" }) -- By index, so an effect that a script keeps stays one object.

  local function lookup(object, key)
    meter.charge(fields[key] and METHOD_COST / 8 or 0)
    if fields[key] then return fields[key](debug.getmetatable(object)[HANDLE]) end
    if guarded[key] then return guarded[key] end
    local valid = {}
    for name in pairs(fields) do valid[name] = true end
    for name in pairs(guarded) do valid[name] = true end
    error(("an effect has no field %s%s"):format(names.describe(key), names.suggest(key, valid)), 0)
  end

  local function refuse(_, key)
    error(("an effect's %s cannot be assigned: use its methods, such as move and set"):format(names.describe(key)), 0)
  end

  return function(definition, index, generation)
    local object = objects[index]
    local handle = object and debug.getmetatable(object)[HANDLE]
    if handle and handle[2] == generation then
      handle.definition = definition -- A reload may have replaced it.
      return object
    end
    object = newproxy(false)
    debug.setmetatable(object, {
      [HANDLE] = { index, generation, definition = definition },
      __index = lookup, __newindex = refuse, __metatable = false,
    })
    objects[index] = object
    return object
  end
end

return effects
