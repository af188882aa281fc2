-- The functions with which an untrusted pack can catch an error. None of them catches a stop.
local meter = require("tephra.fx.sandbox.meter")
local native = require("tephra.fx.native")
local shared = require("tephra.fx.stages.shared")

shared.compile_caller()

local measures = meter.compiled_measures()
local charge, counted, sized = measures.charge, measures.counted, measures.sized
local create, resume = coroutine.create, coroutine.resume

local CATCH_COST = 200
local COROUTINE_COST, RESUME_COST = 32, 4
local DEEPEST_RESUME = 100 -- Each takes C stack, which LuaJIT does not check.

local catching = {}

---@param ok boolean
---@param ... any
---@return boolean ok, any ...
local function settle(ok, ...)
  if ok then return true, counted(...) end
  local stop = native.verdict((...))
  if stop then error(stop, 0) end
  charge(CATCH_COST)
  return false, sized((...))
end

function catching.pcall(...)
  return settle(pcall(...))
end

---@param handler function
---@param ok boolean
---@param ... any
---@return boolean ok, any ...
local function handle(handler, ok, ...)
  if ok then return true, ... end
  return false, (select(2, settle(pcall(handler, ...))))
end

---The handler runs once the stack has unwound, which a script without `debug` cannot tell.
function catching.xpcall(fn, handler, ...)
  if type(handler) ~= "function" then
    error(("bad argument #2 to 'xpcall' (function expected, got %s)"):format(type(handler)), 0)
  end
  return handle(handler, settle(pcall(fn, ...)))
end

---@type table<string, function>
local library = {}
for name, fn in pairs(coroutine) do library[name] = fn end
catching.coroutine = library

---How many resumes deep each coroutine was when it last ran.
local depths = setmetatable({}, { __mode = "k" })

---The purse of the pack that made each. A module can find itself inside another pack's, whose hook made it emit.
local makers = setmetatable({}, { __mode = "k" })

function library.create(fn)
  charge(COROUTINE_COST)
  local thread = create(fn)
  makers[thread] = native.purse()
  return thread
end

function library.running()
  local thread = coroutine.running()
  return thread and makers[thread] == native.purse() and thread or nil
end

function library.resume(thread, ...)
  charge(RESUME_COST)
  if type(thread) == "thread" and coroutine.status(thread) == "suspended" then
    depths[thread] = (depths[coroutine.running() or false] or 0) + 1
    if depths[thread] > DEEPEST_RESUME then error("stack overflow", 0) end
  end
  return settle(resume(thread, ...))
end

---@param ok boolean
---@param ... any
---@return any ...
local function results(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

function library.wrap(fn)
  local thread = library.create(fn)
  return function(...) return results(library.resume(thread, ...)) end
end

return catching
