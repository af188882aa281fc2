-- Says where in a pack's files something happened, and puts that in front of errors.
local native = require("tephra.fx.native")

local places = {}

local LONGEST_MESSAGE = 4096

---@class tephra.fx.Place
---@field file string
---@field line integer
---@field tail? boolean Whether a tail call is there.

---The chunk name of every file ever loaded, by path. C points at these strings, so they stay.
---@type table<string, string>
local chunk_names = {}

---LuaJIT cuts a long path down to its end. This has the latest path for each such end.
---@type table<string, string>
local full_paths = {}

---@param path string
---@return string chunk_name
function places.register(path)
  chunk_names[path] = "@" .. path
  full_paths[debug.getinfo(assert(loadstring("", chunk_names[path])), "S").short_src] = path
  return chunk_names[path]
end

---@param place tephra.fx.Place
---@return string
function places.show(place)
  return ("%s:%d"):format(place.file, place.line)
end

---@param fn function
---@param line? integer By default, the line on which the function starts.
---@return tephra.fx.Place? place Nil unless a pack wrote the function.
function places.of_function(fn, line)
  local info = debug.getinfo(fn, "S")
  return info.source:sub(1, 1) == "@" and { file = info.source:sub(2), line = line or info.linedefined } or nil
end

---@return tephra.fx.Place? place The line that a loading pack has reached.
function places.loading()
  local file, line = native.position()
  return file and { file = file, line = line }
end

---@param short_path? string Only a frame in this file, as LuaJIT shows it, will do.
---@return tephra.fx.Place? place The innermost frame that is in a pack's file.
function places.on_stack(short_path)
  for level = 2, 200 do
    local info = debug.getinfo(level, "Sl")
    if not info then break end
    if info.source:sub(1, 1) == "@" and info.currentline > 0 and (short_path or info.short_src) == info.short_src then
      return { file = info.source:sub(2), line = info.currentline }
    end
  end
  return nil
end

---@param value any
---@return string
local function as_text(value)
  if type(value) == "string" then return value end
  local meta = debug.getmetatable(value)
  if type(value) == "number" or (meta and rawget(meta, "__tostring")) then
    local ok, shown = pcall(tostring, value)
    if ok and type(shown) == "string" then return shown end
  end
  return ("error() was given a %s, not a message"):format(type(value))
end

---@param message any
---@param fallback? tephra.fx.Place For when tail calls have left no frame of the pack's.
---@return string message It starts with a whole path and a line, and never with a place in the library.
function places.locate(message, fallback)
  local stop = native.verdict(message)
  if stop then return stop end
  local whole = as_text(message):sub(1, LONGEST_MESSAGE)
  local file, line, cause = whole:match("^(.-):(%d+): (.*)$")
  if chunk_names[file] then return whole end
  if full_paths[file] then
    local frame = places.on_stack(file)
    return ("%s:%s: %s"):format(frame and frame.file or full_paths[file], line, cause)
  end
  local place = places.loading() or places.on_stack() or fallback
  if not place then return whole end
  return ("%s: %s"):format(places.show(place), file and file:find("^%[tephra") and cause or whole)
end

---@param fallback fun(): tephra.fx.Place?
---@return fun(message: any): string handler For xpcall.
function places.handler(fallback)
  return function(message) return native.verdict(message) or places.locate(message, fallback()) end
end

return places
