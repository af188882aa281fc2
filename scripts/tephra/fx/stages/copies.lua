-- Fresh copies of the library's own chunks. Traces and blacklisting belong to bytecode, so each user of hot code needs
-- its own, and reading bytecode is several times quicker than parsing the text again. No pack's text comes here.
local native = require("tephra.fx.native")

local copies = {}

local MOST_TEXTS = 64

local files = {}
local texts, text_count = {}, 0

---@param name string As for `require`.
---@return function
function copies.of_file(name)
  files[name] = files[name] or string.dump(native.chunk(name))
  return (assert(loadstring(files[name])))
end

---@param text string
---@param chunk_name string The same for equal texts.
---@return function
function copies.of_text(text, chunk_name)
  if texts[text] then return (assert(loadstring(texts[text]))) end
  if text_count == MOST_TEXTS then texts, text_count = {}, 0 end
  local chunk = assert(loadstring(text, chunk_name))
  texts[text], text_count = string.dump(chunk), text_count + 1
  return chunk
end

return copies
