-- LuaJIT's order of keys differs from one process to the next. This one does not.
local meter = require("tephra.fx.sandbox.meter")

local order = {}

---@param a any
---@param b any
---@return boolean
local function before(a, b)
  local kind = type(a)
  if kind ~= type(b) then return kind < type(b) end
  if kind == "boolean" then return b and not a end
  return (kind == "string" or kind == "number") and a < b
end

---@param map table
---@return any[] keys Booleans, numbers and strings are each in rising order.
function order.keys(map)
  local keys, count, bytes, sorted = {}, 0, 0, true
  for key in next, map do
    sorted = sorted and key == count + 1
    keys[count + 1], count, bytes = key, count + 1, bytes + (type(key) == "string" and #key or 0)
  end
  meter.charge(12 + 2 * count)
  if sorted then return keys end
  meter.charge((4 * count + bytes / 64) * math.log(count, 2))
  table.sort(keys, before)
  return keys
end

---As `pairs`, in the order of `order.keys`.
---@param map table
---@return function iterator, table map, nil
function order.pairs(map)
  local keys, index = order.keys(map), 0
  return function()
    repeat index = index + 1 until keys[index] == nil or rawget(map, keys[index]) ~= nil
    return keys[index], rawget(map, keys[index])
  end, map, nil
end

return order
