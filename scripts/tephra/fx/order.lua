-- LuaJIT's order of keys differs from one process to the next. This one does not.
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
  local keys = {}
  for key in next, map do keys[#keys + 1] = key end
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
