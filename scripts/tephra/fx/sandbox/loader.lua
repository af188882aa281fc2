-- Turns a pack's text into a function, and calls a pack's functions.
local instrument = require("tephra.fx.sandbox.instrument")
local lexer = require("tephra.fx.sandbox.lexer")
local meter = require("tephra.fx.sandbox.meter")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")

local loader = {}

-- That an untrusted pack may load, counting each try.
local MOST_BYTES, MOST_TOKENS = 8 * 1024 * 1024, 1000000
local TOO_MUCH = "%s:1: an untrusted pack's scripts may be 8 MiB in all, and a million words and marks"

---@param pack tephra.fx.Pack
---@param path string
---@param text string
---@return function
local function compile(pack, path, text)
  local chunk, fault = load(text, places.register(path), "t", pack.globals)
  if chunk then return chunk end
  local line, cause = tostring(fault):match(":(%d+): (.*)$")
  error(("%s:%s: %s"):format(path, line or 1, cause or fault), 0)
end

---@param pack tephra.fx.Pack
---@param path string
---@return function
local function metered_chunk(pack, path)
  local spent = not pack.trusted and pack.payer.source_tokens or 0
  local metered, tokens = instrument.rewrite(pack.sources[path], path, MOST_TOKENS - spent, pack.trusted)
  if not pack.trusted then pack.payer.source_tokens = spent + tokens end
  if not metered then error(TOO_MUCH:format(path), 0) end
  return (compile(pack, path, metered)(meter.cell, meter.helpers(pack)))
end

---@param pack tephra.fx.Pack
---@param path string
---@param text string
---@return function
local function make_chunk(pack, path, text)
  pack.sources[path] = lexer.plain_spaces(text)
  local chunk = compile(pack, path, pack.sources[path]) -- So that a syntax error is about the author's own text.
  if not pack.trusted then return (metered_chunk(pack, path)) end
  if not text:find("function", 1, true) then return chunk end
  local fits, metered = pcall(metered_chunk, pack, path) -- It may not have two upvalues to spare.
  return fits and metered or chunk
end

---@param pack tephra.fx.Pack
---@param path string What messages call the file.
---@param text string As tephra.fx.packs.text decodes it. It is kept in the pack's `sources`.
---@return function
function loader.chunk(pack, path, text)
  local payer = pack.payer
  payer.source_bytes = (payer.source_bytes or 0) + #text
  if payer.source_bytes > MOST_BYTES and not pack.trusted then error(TOO_MUCH:format(path), 0) end
  return (meter.free(make_chunk, pack, path, text))
end

---As xpcall, for a function that a pack gave: one of its files, or a patch. Every such call goes through here.
---@param pack tephra.fx.Pack
---@param fn function
---@param handler fun(message: any): string
---@param ... any
---@return boolean ok, any result_or_message
function loader.call(pack, fn, handler, ...)
  local ok, result = native.metered(pack.account, 0, handler, fn, ...)
  return ok, result
end

return loader
