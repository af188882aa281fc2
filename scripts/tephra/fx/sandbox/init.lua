-- What a pack can reach: its globals, and what it gets of another pack's files. docs/sandbox.md has the rules.
local catching = require("tephra.fx.sandbox.catching")
local memory = require("tephra.fx.stages.memory")
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local order = require("tephra.fx.sandbox.order")
local random = require("tephra.fx.sandbox.random")
local shared = require("tephra.fx.stages.shared")
local strings = require("tephra.fx.sandbox.strings")
local tables = require("tephra.fx.sandbox.tables")

local sandbox = {}

local LINES_AT_ONCE, LINES_IN_A_STEP = 1000, 10 -- That an untrusted pack may print.
local LONGEST_WORD = 4096
local PRINT_COST, SCAN_COST, REQUIRE_COST, SEARCH_COST = 50, 200, 8, 1000 -- Operations.

---Finding the first key passes every empty slot before it, so draining a table this way takes quadratic time.
---@param source table
---@param key any
---@return any key, any value
local function metered_next(source, key)
  if key == nil then meter.charge(SCAN_COST) end
  local found, value = next(source, key)
  if found == nil then return nil end
  return found, value
end

local SAFE_GLOBALS = {
  _VERSION = _VERSION, assert = assert, error = error, getmetatable = getmetatable, ipairs = ipairs,
  next = metered_next,
  rawequal = rawequal, rawget = rawget, rawset = rawset, select = select, setmetatable = setmetatable, type = type,
  pcall = catching.pcall, xpcall = catching.xpcall, unpack = tables.unpack,
  tostring = strings.tostring, tonumber = strings.tonumber,
}
local SAFE_LIBRARIES = {
  bit = bit, coroutine = catching.coroutine, math = math, string = strings.library, table = tables,
}

---@type table<table, tephra.fx.Pack>
local by_globals = setmetatable({}, { __mode = "kv" })

---What is behind each read-only table.
---@type table<table, table>
local contents = setmetatable({}, { __mode = "k" })

---@param source table
---@return table
local function copy(source)
  local result = {}
  for key, value in next, source do result[key] = value end
  return result
end

---@param name string
---@param library table One pack's own.
---@return table
local function read_only(name, library)
  local function refuse(_, key)
    error(("%s is read-only: keep %s in a table of your own"):format(name, names.describe(key)), 0)
  end
  local front = setmetatable({}, { __index = library, __newindex = refuse, __metatable = false })
  contents[front] = library
  return front
end

---@param pack tephra.fx.Pack
---@return fun(...: any)
local function printer(pack)
  local credit, step, warned = LINES_AT_ONCE, native.steps(), false
  local show = pack.trusted and tostring or strings.tostring
  return function(...)
    meter.charge(PRINT_COST)
    credit, step = math.min(credit + (native.steps() - step) * LINES_IN_A_STEP, LINES_AT_ONCE), native.steps()
    if credit > 0 or pack.trusted then
      local words = { ... }
      for index = 1, select("#", ...) do words[index] = string.sub(show(words[index]), 1, LONGEST_WORD) end
      credit = credit - 1
      native.report("info", tables.concat(words, "\t"))
    elseif not warned then
      warned = true
      native.report("warning", ('pack "%s" prints too much: past %d lines, only %d in each step are shown'):format(
        pack.name, LINES_AT_ONCE, LINES_IN_A_STEP))
    end
  end
end

---Not `next` itself, for the reason in common/pairs.lua. Only per-particle code calls this one, so it stays compiled.
---@param map table
---@param key any
---@return any key, any value
local function plain_next(map, key)
  return next(map, key)
end
shared.compile(plain_next)

---In order, so that a pack does the same in every process; but not for each particle, as a sort cannot be compiled.
---@param map any
---@return function, table, nil
local function ordered_pairs(map)
  if type(map) ~= "table" then error(("bad argument #1 to 'pairs' (table expected, got %s)"):format(type(map)), 0) end
  if memory.cursor.stage ~= 0 then return plain_next, map, nil end
  return order.pairs(contents[map] or map), map, nil
end
shared.compile(ordered_pairs)

---Gives a pack its `globals`, and its `account` if it is untrusted. Call it once `name`, `trusted` and `fx` are set.
---@param pack tephra.fx.Pack
---@param require fun(name: any): any
function sandbox.furnish(pack, require)
  local globals = copy(pack.trusted and _G or SAFE_GLOBALS)
  for name, safe in pairs(SAFE_LIBRARIES) do
    local library = copy(pack.trusted and _G[name] or safe)
    if name == "math" then library.random, library.randomseed = random.new(pack.name) end
    globals[name] = pack.trusted and library or read_only(name, library)
  end
  globals._G, globals.print, globals.pairs = globals, printer(pack), ordered_pairs
  local found = { tephra = pack.fx }
  function globals.require(name)
    meter.charge(REQUIRE_COST)
    if found[name] ~= nil then return found[name] end
    meter.charge(SEARCH_COST + (type(name) == "string" and #name or 0))
    found[name] = meter.free(require, name)
    return found[name]
  end
  pack.globals, by_globals[globals] = globals, pack
  meter.enrol(pack)
end

---@param fn function
---@return tephra.fx.Pack? pack The one in whose files it is written.
function sandbox.author(fn)
  return by_globals[getfenv(fn)]
end

---LuaJIT refuses to declare a type twice, as a pack does when it is reloaded.
---@return table ffi Its `cdef` skips text that it has had before.
local function forgiving_ffi()
  local ffi, declared = require("ffi"), {}
  local library = copy(ffi)
  function library.cdef(text, ...)
    if not declared[text] then ffi.cdef(text, ...) end
    declared[text] = select("#", ...) == 0
  end
  return library
end

local packs_ffi

---@param name string
---@param globals table
---@param trusted boolean
---@return table? library Nil if Lua has no such library. One that the pack may not have is an error.
function sandbox.library(name, globals, trusted)
  if SAFE_LIBRARIES[name] then return rawget(globals, name) end
  if name:find("^tephra%.") or not (package.loaded[name] or package.preload[name]) then return nil end
  if not trusted then error(('only a trusted pack may require "%s"'):format(name), 0) end
  if name ~= "ffi" then return (require(name)) end
  packs_ffi = packs_ffi or forgiving_ffi()
  return packs_ffi
end

return sandbox
