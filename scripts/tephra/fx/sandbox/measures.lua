-- What instrumented code passes its values through. tephra.fx.sandbox.meter loads a copy of this file for each user,
-- since the JIT holds every failure to compile a function against all of its callers.
local charge, charge_string = ...
local select, type = select, type

local VALUES_IN_AN_OPERATION = 8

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

return sized, counted
