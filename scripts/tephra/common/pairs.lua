-- `pairs`, without a fault of some LuaJIT builds, Debian 12's among them.
--
-- LuaJIT has a special loop for `next`. When it gives up compiling one, as it does if another loop is inside, it
-- rewrites it as a plain loop while it runs. That loop can then end early or never. Any other iterator gets a plain
-- loop from the start, which compiles as well.
local next, type = next, type

---@param map table
---@param key any
---@return any key, any value
local function step(map, key)
  return next(map, key)
end

---@generic K, V
---@param map table<K, V>
---@return fun(map: table<K, V>, key: K?): K, V
---@return table<K, V>
---@return nil
return function(map)
  if type(map) ~= "table" then error(("bad argument #1 to 'pairs' (table expected, got %s)"):format(type(map)), 2) end
  return step, map, nil
end
