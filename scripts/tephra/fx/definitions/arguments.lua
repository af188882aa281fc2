-- Checks on how an fx.* constructor is called.
local names = require("tephra.common.names")
local nodes = require("tephra.fx.definitions.nodes")

local arguments = {}

---@param call string
---@param value any
---@return table
function arguments.settings(call, value)
  if value == nil then return {} end
  if type(value) ~= "table" or nodes.origin(value) then
    local found = nodes.origin(value) and "fx." .. nodes.kind(value) or names.describe(value)
    error(("%s takes a table, as in %s {...}, not %s"):format(call, call, found), 0)
  end
  return value
end

---@param call string
---@param limit integer
---@param ... any
function arguments.check_count(call, limit, ...)
  if select("#", ...) <= limit then return end
  error(("%s takes %s, not %d: a vector is { x, y, z }, and a range is fx.range(min, max)"):format(call,
    limit == 1 and "one value" or limit .. " values", select("#", ...)), 0)
end

return arguments
