-- Turns a text file, as editors really save it, into UTF-8 with "\n" line ends.
local native = require("tephra.fx.native")

local text = {}

---@param bytes string
---@return string? text, string? fault
function text.decode(bytes)
  if bytes:find("^\27L") then return nil, "is compiled Lua; only source text is accepted" end
  if bytes:find("^\255\254%z%z") or bytes:find("^%z%z\254\255") then return nil, "is UTF-32; save it as UTF-8" end
  local decoded = native.to_utf8(bytes)
  local first, last = 1, #decoded
  while decoded:sub(first, first + 2) == "\239\187\191" do first = first + 3 end
  while decoded:byte(last) == 0 or decoded:byte(last) == 26 do last = last - 1 end -- padding, or DOS's end mark
  decoded = decoded:sub(first, last)
  if decoded:find("\0", 1, true) then return nil, "is not a text file" end
  if decoded:byte() == 27 then return nil, "starts with a terminal's escape code; save it as plain text" end
  return (decoded:gsub("\r\r?\n", "\n"):gsub("\r", "\n"))
end

return text
