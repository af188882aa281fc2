-- Turns a pack's text into a function, and calls a pack's functions.
local instrument = require("tephra.fx.instrument")
local lexer = require("tephra.fx.lexer")
local meter = require("tephra.fx.meter")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")

local loader = {}

local MOST_SOURCE = 8 * 1024 * 1024 -- Bytes that an untrusted pack may load, failures included.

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
---@param text string
---@return function
local function make_chunk(pack, path, text)
  pack.sources[path] = lexer.plain_spaces(text)
  local chunk = compile(pack, path, pack.sources[path]) -- So that a syntax error is about the author's own text.
  if pack.trusted then return chunk end
  local function overdrawn() native.overdrawn(pack.account) end
  return (compile(pack, path, instrument.rewrite(pack.sources[path], path))(meter.cell, overdrawn))
end

---@param pack tephra.fx.Pack
---@param path string What messages call the file.
---@param text string As tephra.fx.text decodes it. It is kept in the pack's `sources`.
---@return function
function loader.chunk(pack, path, text)
  local payer = pack.payer
  payer.source_bytes = (payer.source_bytes or 0) + #text
  if payer.source_bytes > MOST_SOURCE and not pack.trusted then
    error(("%s:1: an untrusted pack's scripts may be %d MiB in all"):format(path, MOST_SOURCE / 2 ^ 20), 0)
  end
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
