-- How code pays for what it does. tephra.fx.sandbox.meter loads a copy of this file for each user, for the reason in
-- tephra.fx.stages.shared.
local cell, overdrawn, long_string, LONG_STRING = ...
local select, type = select, type

local BYTES_IN_AN_OPERATION = 64 -- Of those that are copied or compared in bulk.
local VALUES_IN_AN_OPERATION = 8

---Takes operations from the pack that is running, and stops it if it has too few. It is free while none is.
---@param operations number Not negative, and not NaN.
local function charge(operations)
  cell.left = cell.left - operations
  if cell.left < 0 then overdrawn() end
end

---@param bytes number The length of a string that the running pack is making.
local function charge_string(bytes)
  if bytes > LONG_STRING then long_string(bytes) end
  charge(bytes / BYTES_IN_AN_OPERATION)
end

---For the result of each `..`, and one side of each `<`.
---@generic T
---@param value T
---@return T
local function sized(value)
  if type(value) == "string" then charge_string(#value) end
  return value
end

---For each `...`.
---@param ... any
---@return any ...
local function counted(...)
  charge(select("#", ...) / VALUES_IN_AN_OPERATION)
  return ...
end

---@class tephra.fx.Measures
local measures = { charge = charge, charge_string = charge_string, sized = sized, counted = counted }
return measures
