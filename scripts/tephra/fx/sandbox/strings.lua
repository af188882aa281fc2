-- The string library of untrusted packs, which is also what strings' methods are while one runs. Each function pays
-- for what it does. None has C call back into a script, since LuaJIT does not guard the C stack.
local meter = require("tephra.fx.sandbox.meter")
local native = require("tephra.fx.native")
local shared = require("tephra.fx.stages.shared")

shared.compile_caller()

local measures = meter.compiled_measures()
local charge, charge_string, counted, sized = measures.charge, measures.charge_string, measures.counted, measures.sized
local find = native.find_pattern
local byte, char, format, rep, sub = string.byte, string.char, string.format, string.rep, string.sub
local concat, plain_find, plain_gmatch = table.concat, string.find, string.gmatch

local BYTES_IN_AN_OPERATION = 16 -- Of those that are handled one by one.
local CALL_COST, MATCH_COST = 8, 32
local NUMBER_COST = 16 -- Of printing one.
local LONGEST_NUMBER = 420 -- As "%99.99f" prints it.

local strings = {}

---@type table<string, function>
local library = { len = string.len, find = native.find }
strings.library = library

---Stands for an address, which would differ from run to run. Each pack counts by itself.
---@param value any
---@return integer
local function serial(value)
  local pack = meter.pack_of()
  if not pack then return 0 end
  local serials = pack.serials or setmetatable({ count = 0 }, { __mode = "k" })
  pack.serials = serials
  if not serials[value] then serials[value], serials.count = serials.count + 1, serials.count + 1 end
  return serials[value]
end

---@param value any
---@return any
function strings.tostring(value)
  local kind = type(value)
  if kind == "string" then return value end
  charge(NUMBER_COST)
  local meta = debug.getmetatable(value)
  local show = meta and rawget(meta, "__tostring")
  if show then return (show(value)) end
  if kind == "number" or kind == "boolean" or kind == "nil" then return (tostring(value)) end
  return (format("%s: #%d", kind, serial(value)))
end

---@param value any
---@param position integer
---@param call string
---@return string
local function text_argument(value, position, call)
  if type(value) == "string" then return value end
  if type(value) == "number" then return (tostring(value)) end
  error(format("bad argument #%d to '%s' (string expected, got %s)", position, call, type(value)), 0)
end

---LuaJIT reads a string that is given for a number, however long it is.
---@param value any
---@return any
local function numeric(value)
  if type(value) == "string" then charge(#value) end
  return value
end
strings.numeric = numeric

---@param value any
---@param base? integer
---@return number?
function strings.tonumber(value, base)
  return (tonumber(numeric(value), numeric(base)))
end

function library.byte(text, first, last)
  if last == nil then return byte(text, numeric(first)) end
  return counted(byte(text, numeric(first), numeric(last)))
end

function library.char(...)
  return (char(counted(...)))
end

function library.sub(text, first, last)
  return (sized(sub(text, numeric(first), numeric(last))))
end

for _, name in ipairs({ "lower", "upper", "reverse" }) do
  local convert = string[name]
  library[name] = function(text)
    text = text_argument(text, 1, name)
    charge(CALL_COST + #text / BYTES_IN_AN_OPERATION)
    return (convert(text))
  end
end

function library.rep(text, count, separator)
  text, separator = text_argument(text, 1, "rep"), text_argument(separator or "", 3, "rep")
  local times = tonumber(numeric(count))
  if not times then return (rep(text, count)) end -- It raises the error.
  if not (times >= 1 and #text + #separator > 0) then return "" end
  charge_string(#text * math.min(times, 2 ^ 53) + #separator * (math.min(times, 2 ^ 53) - 1))
  charge(CALL_COST + times / BYTES_IN_AN_OPERATION)
  return (rep(text, times, separator))
end

---@param value any
---@return any value, number bytes At most this many are printed for it, unless they are escaped.
local function printable(value)
  if value ~= nil and type(value) ~= "number" then value = strings.tostring(value) end
  if type(value) == "string" then return value, #value end
  return type(value) == "number" and value or nil, LONGEST_NUMBER
end

---@param form string
local function refuse_addresses(form)
  for letter in plain_gmatch(form, "%%[^%a%%]*(.?)") do
    if letter == "p" then error("invalid option '%p' to 'format'", 0) end
  end
end

function library.format(form, ...)
  form = text_argument(form, 1, "format")
  if plain_find(form, "p", 1, true) then refuse_addresses(form) end
  if select("#", ...) == 1 then -- LuaJIT cannot compile `unpack`.
    local value, size = printable(...)
    charge(CALL_COST + (#form + size) / BYTES_IN_AN_OPERATION)
    return (sized(format(form, value)))
  end
  local values, count, bytes = { ... }, select("#", ...), #form
  for index = 1, count do
    local value, size = printable(values[index])
    values[index], bytes = value, bytes + size
  end
  charge_string(bytes)
  charge(CALL_COST + bytes / BYTES_IN_AN_OPERATION)
  return (sized(format(form, unpack(values, 1, count))))
end

---@param text string
---@param first? integer With what follows, as `find` returns them.
---@param last? integer
---@param ... any
---@return any ... The captures, or else the whole match.
local function captures(text, first, last, ...)
  if not first then return nil end
  if ... == nil then return (sized(sub(text, first, last))) end
  return ...
end

function library.match(text, pattern, start)
  text, pattern = text_argument(text, 1, "match"), text_argument(pattern, 2, "match")
  return captures(text, find(text, pattern, numeric(start)))
end

function library.gmatch(text, pattern)
  text, pattern = text_argument(text, 1, "gmatch"), text_argument(pattern, 2, "gmatch")
  if byte(pattern) == byte("^") then pattern = sized("%" .. pattern) end -- It is no anchor here.
  local start = 1
  local function advance(first, last, ...)
    start = first and math.max(first, last) + 1 or math.huge
    return captures(text, first, last, ...)
  end
  charge(MATCH_COST)
  return function()
    charge(CALL_COST)
    if start > #text + 1 then return nil end
    return advance(find(text, pattern, start))
  end
end

---@param template string As in "<%1>".
---@param whole string
---@param found any[] The match's two ends, then its captures.
---@param add fun(piece: string|number)
local function expand(template, whole, found, add)
  local start = 1
  while true do
    local mark = plain_find(template, "%", start, true)
    add(sub(template, start, (mark or 0) - 1))
    if not mark then return end
    local escaped = sub(template, mark + 1, mark + 1)
    local index = tonumber(escaped)
    local piece = not index and escaped or (index == 0 or index == 1 and not found[3]) and whole or found[index + 2]
    add(piece or error("invalid capture index", 0))
    start = mark + 2
  end
end

---@param replacement any
---@param text string
---@param found any[]
---@param add fun(piece: string|number)
local function replace(replacement, text, found, add)
  local whole = sized(sub(text, found[1], found[2]))
  if type(replacement) == "string" then return expand(replacement, whole, found, add) end
  local value
  if type(replacement) == "table" then
    value = replacement[found[3] or whole]
  else
    value = replacement(found[3] or whole, unpack(found, 4))
  end
  if value and type(value) ~= "string" and type(value) ~= "number" then
    error(format("invalid replacement value (a %s)", type(value)), 0)
  end
  add(value or whole)
end

function library.gsub(text, pattern, replacement, most)
  text, pattern = text_argument(text, 1, "gsub"), text_argument(pattern, 2, "gsub")
  if type(replacement) ~= "table" and type(replacement) ~= "function" then
    replacement = text_argument(replacement, 3, "gsub")
  end
  most = most == nil and math.huge or tonumber(numeric(most)) or error("bad argument #4 to 'gsub' (number expected)", 0)
  if byte(pattern) == byte("^") then most = math.min(most, 1) end

  local pieces, bytes, copied, start, count = {}, 0, 0, 1, 0
  local function add(piece)
    piece = strings.tostring(piece)
    charge(CALL_COST + #piece / BYTES_IN_AN_OPERATION)
    if piece ~= "" then pieces[#pieces + 1], bytes = piece, bytes + #piece end
  end
  while count + 1 <= most and start <= #text + 1 do
    local found = { find(text, pattern, start) }
    if not found[1] then break end
    charge(MATCH_COST)
    add(sub(text, copied + 1, found[1] - 1))
    replace(replacement, text, found, add)
    copied, start, count = found[2], math.max(found[1], found[2]) + 1, count + 1
  end
  add(sub(text, copied + 1))
  charge_string(bytes)
  return concat(pieces), count
end

local string_meta = getmetatable("")
string_meta.__metatable = false -- or a pack could change every string's methods
native.attach_meter(meter.cell, string_meta, string, library)

return strings
