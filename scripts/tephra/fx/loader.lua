-- Turns a pack's text into a function, and calls a pack's functions.
local lexer = require("tephra.fx.lexer")
local places = require("tephra.fx.places")

local loader = {}

---@param pack tephra.fx.Pack
---@param path string What messages call the file.
---@param text string As tephra.fx.text decodes it. It is kept in the pack's `sources`.
---@return function
function loader.chunk(pack, path, text)
  pack.sources[path] = lexer.plain_spaces(text)
  local chunk, fault = load(pack.sources[path], places.register(path), "t", pack.globals)
  if chunk then return chunk end
  local line, cause = tostring(fault):match(":(%d+): (.*)$")
  error(("%s:%s: %s"):format(path, line or 1, cause or fault), 0)
end

---As xpcall, for a function that a pack gave: one of its files, or a patch. Every such call goes through here.
---@param _pack tephra.fx.Pack
---@param fn function
---@param handler fun(message: any): string
---@param ... any
---@return boolean ok, any result_or_message
function loader.call(_pack, fn, handler, ...)
  local ok, result = xpcall(fn, handler, ...)
  return ok, result
end

return loader
