-- The forms in which people write vectors, colours and rotations.
--
-- Each reader returns the components, or nil and a phrase that follows the name of the setting, as in
-- `position` .. " " .. `needs a number for z, not nil`. Reading a good table makes no garbage. NaN and infinity are
-- numbers here: whether they are allowed is the caller's business.
local names = require("tephra.common.names")
local pairs = require("tephra.common.pairs")

local forms = {}

---@alias tephra.VectorLike number[]|{x: number, y: number, z: number}
---@alias tephra.ColorLike string|number[]|{r: number, g: number, b: number, a: number?}
---@alias tephra.Angles {yaw: number?, pitch: number?, roll: number?}
---@alias tephra.RotationLike number[]|{x: number, y: number, z: number, w: number}|tephra.Angles

local AXES = { { "x" }, { "x", "y" }, { "x", "y", "z" }, { "x", "y", "z", "w" } }
local CHANNELS = { "r", "g", "b", "a" }
local ANGLES = { "yaw", "pitch", "roll" }
local ROTATION_KEYS = { "x", "y", "z", "w", "yaw", "pitch", "roll" }

---@param list string[]
---@param key any
---@return integer?
local function position_in(list, key)
  for index = 1, #list do
    if list[index] == key then return index end
  end
  return nil
end

---@param value table
---@param keys string[]
---@return string? fault
local function check_keys(value, keys)
  for key in pairs(value) do
    local index = position_in(keys, key)
    if index and rawget(value, index) ~= nil then return ("gives %s twice, by name and by place"):format(key) end
    if type(key) == "number" and not keys[key] then return ("takes at most %d numbers"):format(#keys) end
    if type(key) ~= "number" and not index then
      return ("has no component %s%s"):format(names.describe(key), names.suggest(key, keys))
    end
  end
  return nil
end

---@param value table
---@param keys string[]
---@param index integer
---@return any
local function component(value, keys, index)
  local number = rawget(value, index)
  if number == nil and keys[index] then return value[keys[index]] end
  return number
end

---@param value table
---@param keys string[]
---@param required integer The components after these may be left out.
---@return number?, any, any, any
local function components(value, keys, required)
  local fault = check_keys(value, keys)
  if fault then return nil, fault end
  -- Each is read once, since a metamethod need not give the same answer twice.
  local x, y = component(value, keys, 1), component(value, keys, 2)
  local z, w = component(value, keys, 3), component(value, keys, 4)
  for index = 1, #keys do
    local number = select(index, x, y, z, w)
    if type(number) ~= "number" and (number ~= nil or index <= required) then
      return nil, ("needs a number for %s, not %s"):format(keys[index], names.describe(number))
    end
  end
  return x, y, z, w
end

---Reads `{1, 2, 3}` or `{x = 1, y = 2, z = 3}`.
---@param value any
---@param size? 2|3|4 3 by default.
---@return number? x, any y_or_fault, any z, any w
function forms.vector(value, size)
  local keys = AXES[size or 3]
  if type(value) ~= "table" then
    return nil, ("must be a vector { %s }, not %s"):format(table.concat(keys, ", "), names.describe(value))
  end
  return components(value, keys, #keys)
end

---@param digits string
---@param index integer
---@return number
local function hex_channel(digits, index)
  return tonumber(digits:sub(2 * index - 1, 2 * index), 16) / 255
end

---@param encoded number
---@return number
local function srgb_to_linear(encoded)
  return encoded <= 0.04045 and encoded / 12.92 or ((encoded + 0.055) / 1.055) ^ 2.4
end

---@param text string
---@return number?, any, any, any
local function srgb(text)
  local hex, times = text:match("^(#%x+) *%* *([%d.]+)$")
  local intensity = tonumber(times or "")
  if intensity then
    local r, g, b, a = srgb(hex)
    if not r then return nil, g end
    return r * intensity, g * intensity, b * intensity, a
  end
  local digits = text:match("^#(%x+)$") or ""
  if #digits == 3 or #digits == 4 then digits = digits:gsub(".", "%0%0") end
  if #digits ~= 6 and #digits ~= 8 then
    return nil, ('must be a colour such as "#ff8030" or "#ff803080", or "#ff8030 * 4" if brighter, not %s'):format(
      names.describe(text))
  end
  local alpha = #digits == 8 and hex_channel(digits, 4) or 1
  return srgb_to_linear(hex_channel(digits, 1)), srgb_to_linear(hex_channel(digits, 2)),
    srgb_to_linear(hex_channel(digits, 3)), alpha
end

---Reads linear `{1, 0.5, 0, 1}` or `{r =, g =, b =, a =}`, or sRGB "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa", and
---returns linear channels. Alpha is 1 if left out. In "#ff8030 * 4" the number multiplies linear r, g and b.
---@param value any
---@return number? r, any g_or_fault, any b, any a
function forms.color(value)
  if type(value) == "string" then return srgb(value) end
  if type(value) ~= "table" then
    return nil, ('must be a colour, { r, g, b, a } or "#rrggbb", not %s'):format(names.describe(value))
  end
  local r, g, b, a = components(value, CHANNELS, 3)
  if not r then return nil, g end
  return r, g, b, a or 1
end

---@param value table
---@return number?, any, any, any
local function from_angles(value)
  for key in pairs(value) do
    if not position_in(ANGLES, key) then
      return nil, ("has no angle %s%s"):format(names.describe(key), names.suggest(key, ANGLES))
    elseif type(value[key]) ~= "number" then
      return nil, ("needs a number for %s, not %s"):format(key, names.describe(value[key]))
    end
  end
  local yaw, pitch, roll = (value.yaw or 0) / 2, (value.pitch or 0) / 2, (value.roll or 0) / 2
  local sy, cy, sp, cp = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
  local sr, cr = math.sin(roll), math.cos(roll)
  return cy * sp * cr + sy * cp * sr, sy * cp * cr - cy * sp * sr, cy * cp * sr - sy * sp * cr,
    cy * cp * cr + sy * sp * sr
end

---Reads a quaternion, or `{yaw =, pitch =, roll =}`: roll about Z first, then pitch about X, then yaw about Y.
---Returns a quaternion, which it does not normalise.
---@param value any
---@return number? x, any y_or_fault, any z, any w
function forms.rotation(value)
  if type(value) ~= "table" then
    return nil, ("must be a quaternion { x, y, z, w } or { yaw =, pitch =, roll = }, not %s"):format(
      names.describe(value))
  end
  for key in pairs(value) do
    if position_in(ANGLES, key) then return from_angles(value) end
    if type(key) ~= "number" and not position_in(ROTATION_KEYS, key) then
      return nil, ("has no component %s%s"):format(names.describe(key), names.suggest(key, ROTATION_KEYS))
    end
  end
  return components(value, AXES[4], 4)
end

return forms
