-- A pack's globals. Library tables are copies, so what one pack does to them reaches no other.
local memory = require("tephra.fx.memory")
local native = require("tephra.fx.native")
local order = require("tephra.fx.order")

local sandbox = {}

local SAFE_GLOBALS = {
  "_VERSION", "assert", "error", "getmetatable", "ipairs", "next", "pcall", "rawequal", "rawget", "rawset",
  "select", "setmetatable", "tonumber", "tostring", "type", "unpack", "xpcall",
}
local SAFE_LIBRARIES = { bit = true, coroutine = true, math = true, string = true, table = true }

---@param source table
---@return table
local function copy(source)
  local result = {}
  for key, value in pairs(source) do result[key] = value end
  return result
end

---@param ... any
local function print(...)
  local words = { ... }
  for index = 1, select("#", ...) do words[index] = tostring(words[index]) end
  native.report("info", table.concat(words, "\t"))
end

---In order, so that a pack does the same in every process; but not for each particle, as a sort cannot be compiled.
---@param map any
---@return function, table, nil
local function ordered_pairs(map)
  if type(map) ~= "table" then error(("bad argument #1 to 'pairs' (table expected, got %s)"):format(type(map)), 0) end
  if memory.cursor.stage ~= 0 then return next, map, nil end
  return order.pairs(map)
end
jit.on(ordered_pairs)

---Gives a pack its `globals`. Call it once `name`, `trusted` and `fx` are set.
---@param pack tephra.fx.Pack
---@param require fun(name: any): any
function sandbox.furnish(pack, require)
  local globals = pack.trusted and copy(_G) or {}
  for _, name in ipairs(SAFE_GLOBALS) do globals[name] = _G[name] end
  for name in pairs(SAFE_LIBRARIES) do globals[name] = copy(_G[name]) end
  globals._G, globals.print, globals.pairs = globals, print, ordered_pairs
  globals.require, pack.globals = require, globals
end

---What `require` gives to one pack of another's file.
---@param _owner tephra.fx.Pack
---@param _user tephra.fx.Pack
---@param result any What the file returned.
---@return any
function sandbox.share(_owner, _user, result)
  return result
end

---@param name string
---@param globals table
---@param trusted boolean
---@return table? library Nil if Lua has no such library. One that the pack may not have is an error.
function sandbox.library(name, globals, trusted)
  if SAFE_LIBRARIES[name] then return globals[name] end
  if name:find("^tephra%.") or not (package.loaded[name] or package.preload[name]) then return nil end
  if not trusted then error(('only a trusted pack may require "%s"'):format(name), 0) end
  return (require(name))
end

return sandbox
