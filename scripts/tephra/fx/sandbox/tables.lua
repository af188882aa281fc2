-- The table library of untrusted packs. Each function pays for the range that it is given, which can be far larger
-- than the table.
local meter = require("tephra.fx.sandbox.meter")
local shared = require("tephra.fx.stages.shared")
local strings = require("tephra.fx.sandbox.strings")

shared.compile_caller()

local measures = meter.compiled_measures()
local charge, charge_string, sized = measures.charge, measures.charge_string, measures.sized
local concat, insert, move, remove, unpack = table.concat, table.insert, rawget(table, "move"), table.remove, unpack

local CALL_COST, SORT_COST = 8, 32
local SLOTS_IN_AN_OPERATION = 4
local NUMBER_BYTES = 24
local NUMBER_COST = 8 -- Of printing one.

---@type table<string, function>
local tables = { getn = rawget(table, "getn") }

---@param value any
---@param call string
local function check_table(value, call)
  if type(value) == "table" then return end
  error(("bad argument #1 to '%s' (table expected, got %s)"):format(call, type(value)), 0)
end

---@param value any
---@param position integer
---@param call string
---@return integer index One that LuaJIT will not wrap round.
local function index_argument(value, position, call)
  local index = tonumber(strings.numeric(value))
  if index and index > -2 ^ 30 and index < 2 ^ 30 then return index - index % 1 end
  local fault = index and "index out of range" or "number expected, got " .. type(value)
  error(("bad argument #%d to '%s' (%s)"):format(position, call, fault), 0)
end

---@param first integer
---@param last integer
local function charge_range(first, last)
  charge(CALL_COST + math.max(last - first, 0) / SLOTS_IN_AN_OPERATION)
end

function tables.insert(list, ...)
  if select("#", ...) ~= 2 then
    insert(list, ...)
    return
  end
  check_table(list, "insert")
  local index, value = ...
  index = index_argument(index, 2, "insert")
  charge_range(index, #list)
  insert(list, index, value)
end

function tables.remove(list, index)
  check_table(list, "remove")
  if index == nil then return remove(list) end
  index = index_argument(index, 2, "remove")
  charge_range(index, #list)
  return remove(list, index)
end

function tables.move(from, first, last, target, to)
  check_table(from, "move")
  first, last = index_argument(first, 2, "move"), index_argument(last, 3, "move")
  charge_range(first, last)
  return (move(from, first, last, index_argument(target, 4, "move"), to))
end

function tables.unpack(list, first, last)
  check_table(list, "unpack")
  first, last = index_argument(first or 1, 2, "unpack"), index_argument(last or #list, 3, "unpack")
  charge_range(first, last)
  return unpack(list, first, last)
end

function tables.concat(list, separator, first, last)
  check_table(list, "concat")
  first, last = index_argument(first or 1, 3, "concat"), index_argument(last or #list, 4, "concat")
  charge_range(first, last)
  local bytes, gap = 0, type(separator) == "string" and #separator or separator and NUMBER_BYTES or 0
  for index = first, last do
    local item = rawget(list, index)
    if type(item) == "number" then charge(NUMBER_COST) elseif type(item) ~= "string" then break end
    bytes = bytes + (type(item) == "string" and #item or NUMBER_BYTES) + (index > first and gap or 0)
  end
  charge_string(bytes)
  return (concat(list, separator, first, last))
end

function tables.maxn(map)
  check_table(map, "maxn")
  local largest = 0
  for key in next, map do
    charge(1)
    if type(key) == "number" and key > largest then largest = key end
  end
  return largest
end

---@param a any
---@param b any
---@return boolean
local function less(a, b)
  return a < sized(b)
end

---Merges the sorted runs of `width` items in `from`, two by two, into `to`.
---@param from any[]
---@param to any[]
---@param count integer
---@param width integer
---@param before fun(a: any, b: any): any
local function merge_runs(from, to, count, width, before)
  for first = 1, count, 2 * width do
    local middle, last = math.min(first + width - 1, count), math.min(first + 2 * width - 1, count)
    local left, right = first, middle + 1
    for index = first, last do
      if left > middle or (right <= last and before(from[right], from[left])) then
        to[index], right = from[right], right + 1
      else
        to[index], left = from[left], left + 1
      end
    end
  end
end

---A merge sort: no input makes it slow, equal items keep their order, and `before` is not called from C.
function tables.sort(list, before)
  check_table(list, "sort")
  if before ~= nil and type(before) ~= "function" then
    error(("bad argument #2 to 'sort' (function expected, got %s)"):format(type(before)), 0)
  end
  local count, width = #list, 1
  charge(SORT_COST + count)
  local from, to = move(list, 1, count, 1, {}), {}
  while width < count do
    charge(count)
    merge_runs(from, to, count, width, before or less)
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

return tables
