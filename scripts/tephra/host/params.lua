-- Converts effect parameters between Lua and C, by the type that the effect declares.
local ffi = require("ffi")
local forms = require("tephra.common.forms")
local names = require("tephra.common.names")
local check = require("tephra.host.check")
local C = require("tephra.host.native").C

local params = {}

---@param definition any A tephra_effect_info.
---@param name any
---@return any param A tephra_param, or nil.
---@return string? message
function params.find(definition, name)
  local valid = {}
  for index = 0, definition.param_count - 1 do
    valid[index + 1] = ffi.string(definition.params[index].name)
    if valid[index + 1] == name then return definition.params[index] end
  end
  return nil, ('%seffect "%s" has no parameter %s%s'):format(
    check.where(), ffi.string(definition.name), names.describe(name), names.suggest(name, valid))
end

---@param kind integer A tephra_type.
---@param value any
---@return number? x, any y_or_fault, any z, any w
local function components(kind, value)
  if kind == C.TEPHRA_TYPE_COLOR then return forms.color(value) end
  if kind == C.TEPHRA_TYPE_BOOL then
    if type(value) == "boolean" then return value and 1 or 0 end
    return nil, "must be true or false, not " .. names.describe(value)
  end
  if type(value) == "number" and kind ~= C.TEPHRA_TYPE_POINT then return value, value, value, value end
  if kind == C.TEPHRA_TYPE_FLOAT then return nil, "must be a number, not " .. names.describe(value) end
  return forms.vector(value, C.tephra_type_components(kind))
end

local staged = {} -- Assigning a whole array makes no garbage, but indexing into one does.

---@param argument any The tephra_argument to fill.
---@param param any A tephra_param.
---@param value any
---@return true?, string?
function params.write(argument, param, value)
  local x, y, z, w = components(param.type, value)
  if not x then return nil, ('%sparameter "%s" %s'):format(check.where(), ffi.string(param.name), y) end
  argument.name, argument.count = param.name, C.tephra_type_components(param.type)
  staged[1], staged[2], staged[3], staged[4] = x, y or 0, z or 0, w or 0
  argument.value = staged
  return true
end

---@param kind integer A tephra_type.
---@param numbers any The first component.
---@param stride integer Elements from one component to the next.
---@return any
function params.read(kind, numbers, stride)
  if kind == C.TEPHRA_TYPE_BOOL then return numbers[0] ~= 0 end
  if kind == C.TEPHRA_TYPE_COLOR then
    return { r = numbers[0], g = numbers[stride], b = numbers[2 * stride], a = numbers[3 * stride] }
  end
  local count = C.tephra_type_components(kind)
  if count == 1 then return numbers[0] end
  return {
    x = numbers[0],
    y = numbers[stride],
    z = count > 2 and numbers[2 * stride] or nil,
    w = count > 3 and numbers[3 * stride] or nil,
  }
end

return params
