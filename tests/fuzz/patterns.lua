-- The sandbox's patterns must do what LuaJIT's own do. An input is three lines: a pattern, a text and a replacement.
local library = require("tephra.fx.sandbox.strings").library

local LONGEST_TEXT, MOST_REPEATS = 24, 4 -- Nothing can stop LuaJIT's matcher, so its work must stay small.

local function all_matches(from, text, pattern)
  local parts = {}
  for first, second in from.gmatch(text, pattern) do parts[#parts + 1] = first .. "," .. (second or "") end
  return table.concat(parts, ";")
end

local USES = {
  function(from, text, pattern) return from.find(text, pattern) end,
  function(from, text, pattern) return from.find(text, pattern, -3, true) end,
  function(from, text, pattern) return from.match(text, pattern, 2) end,
  function(from, text, pattern, replacement) return from.gsub(text, pattern, replacement) end,
  function(from, text, pattern) return from.gsub(text, pattern, { a = "A", b = false, 1 }, 2) end,
  all_matches,
}

local function outcome(ok, ...)
  local values = { ... }
  for index = 1, select("#", ...) do values[index] = ("%q"):format(tostring(values[index])) end
  return ok and table.concat(values, " ") or "an error", not ok and (...):find("unfinished capture")
end

return function(bytes)
  local pattern, text, replacement = bytes:match("^([^\n]*)\n?([^\n]*)\n?(.*)$")
  if #text > LONGEST_TEXT or select(2, pattern:gsub("[*+?-]", "")) > MOST_REPEATS
    or pattern:find("%z") or replacement:find("%%$") then
    return "fuzz: LuaJIT is no judge of it" -- Its patterns end at a zero byte, and it makes one of a last "%".
  end
  local refusal
  for index, use in ipairs(USES) do
    local ours, is_unfinished = outcome(pcall(use, library, text, pattern, replacement))
    if is_unfinished then return "fuzz: a capture is unfinished" end -- LuaJIT's gsub minds only if it is used.
    local theirs = outcome(pcall(use, string, text, pattern, replacement))
    assert(ours == theirs, ("use %d gives %s, and LuaJIT gives %s"):format(index, ours, theirs))
    refusal = refusal or ours == "an error" and "fuzz: both matchers refuse it" or nil
  end
  return refusal
end
