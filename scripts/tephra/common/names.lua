-- Words for messages: the valid name nearest to a mistyped one, and what a wrong value was.
local pairs = require("tephra.common.pairs")

local names = {}

local byte = string.byte

local LONGEST = 64 -- Bytes compared, which bounds the work for a huge key.

---Hears of work, in operations. The sandbox replaces it.
---@type fun(operations: number)
names.charge = function() end

---Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local older, previous = {}, {}
  for j = 0, #b do previous[j] = j end
  for i = 1, #a do
    local row = { [0] = i }
    names.charge(8 + 4 * #b)
    for j = 1, #b do
      local cost = byte(a, i) == byte(b, j) and 0 or 1
      row[j] = math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + cost)
      if i > 1 and j > 1 and byte(a, i) == byte(b, j - 1) and byte(a, i - 1) == byte(b, j) then
        row[j] = math.min(row[j], older[j - 2] + 1)
      end
    end
    older, previous = previous, row
  end
  return previous[#b]
end

---A tie goes to the name that sorts first, so the answer does not depend on the order of `pairs`.
---@param typed any
---@param valid table A list of names, or a table whose keys are the names.
---@return string? nearest Nil if nothing is valid.
function names.nearest(typed, valid)
  local word = (type(typed) == "string" and typed or names.describe(typed)):sub(1, LONGEST):lower()
  local best, least = nil, math.huge
  for key, value in pairs(valid) do
    local name = type(key) == "string" and key or value
    if type(name) == "string" then
      local known = name:sub(1, LONGEST):lower()
      local edits = distance(word, known)
      if #word > 2 and known:sub(1, #word) == word then edits = math.min(edits, 1.5) end -- an abbreviation
      if edits < least or (edits == least and name < best) then
        best, least = name, edits
      end
    end
  end
  return best
end

---` (did you mean "rate"?)`, or an empty string if nothing is valid.
---@param typed any
---@param valid table As for `nearest`.
---@return string
function names.suggest(typed, valid)
  local nearest = names.nearest(typed, valid)
  return nearest and (' (did you mean "%s"?)'):format(nearest) or ""
end

---On one line, and if need be cut between characters.
---@param text string
---@return string
local function quote(text)
  if #text > LONGEST then text = text:sub(1, LONGEST + 1):gsub("[^\128-\191]?[\128-\191]*$", "", 1) .. "..." end
  return '"' .. text:gsub("%c", function(control) return "\\" .. byte(control) end) .. '"'
end

---A value as a message shows it: `nil`, `3`, `"text"`, `a table`.
---@param value any
---@return string
function names.describe(value)
  local kind = type(value)
  if kind == "string" then return quote(value) end
  if kind == "nil" or kind == "number" or kind == "boolean" then return tostring(value) end
  return "a " .. kind
end

return names
