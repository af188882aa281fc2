-- Checks what the game passes in, and blames the game's own line. A check that passes makes no garbage.
local forms = require("tephra.common.forms")
local names = require("tephra.common.names")
local pairs = require("tephra.common.pairs")

local check = {}

local OWN_FOLDER = debug.getinfo(1, "S").source:match("^(.*)host[/\\]check%.lua$")

---@param source string
---@return boolean
local function is_own(source)
  local module = OWN_FOLDER and source:sub(1, #OWN_FOLDER) == OWN_FOLDER and source:match("^%a+", #OWN_FOLDER + 1)
  return module == "host" or module == "player"
end

---"file:line: " of the nearest caller outside this library.
---@return string
function check.where()
  for level = 2, math.huge do
    local info = debug.getinfo(level, "Sl")
    if not info then break end
    if info.currentline > 0 and not is_own(info.source) then
      return ("%s:%d: "):format(info.source:match("^@(.*)") or info.short_src, info.currentline)
    end
  end
  return ""
end

---@param format string
---@param ... any
function check.fail(format, ...)
  error(check.where() .. format:format(...), 0)
end

---@param value any
---@param expected string
---@param what string
---@return any value
function check.type(value, expected, what)
  if type(value) ~= expected then check.fail("%s must be a %s, not %s", what, expected, names.describe(value)) end
  return value
end

---@param value any
---@param what string
---@return string
function check.string(value, what)
  check.type(value, "string", what)
  if value:find("\0", 1, true) then check.fail("%s must not hold a zero byte", what) end
  return value
end

---@param value any
---@param what string
---@param min number
---@param max number
---@return integer
function check.integer(value, what, min, max)
  if type(value) ~= "number" or value % 1 ~= 0 or value < min or value > max then
    check.fail("%s must be a whole number from %.0f to %.0f, not %s", what, min, max, names.describe(value))
  end
  return value
end

---@param value any
---@param what string
---@param min number
---@param max number
---@return number
function check.within(value, what, min, max)
  local fits = check.type(value, "number", what) >= min and value <= max
  if not fits then check.fail("%s must be from %g to %g, not %g", what, min, max, value) end
  return value
end

---@param value any
---@return integer
function check.seed(value)
  return check.integer(value, "seed", -2 ^ 53, 2 ^ 53)
end

---@generic T
---@param value any
---@param what string
---@param valid table<string, T>
---@return T
function check.choice(value, what, valid)
  return valid[value] or check.fail("%s cannot be %s%s", what, names.describe(value), names.suggest(value, valid))
end

local NO_OPTIONS = {}

---@generic T
---@param options T? Nil stands for an empty table.
---@param call string
---@param valid table<string, type|"any"> The type of each key. "any" leaves the check to the caller.
---@return T
function check.options(options, call, valid)
  if options == nil then return NO_OPTIONS end
  if type(options) ~= "table" then
    check.fail("%s takes a table of options, not %s", call, names.describe(options))
  end
  for key, value in pairs(options) do
    local expected = valid[key]
    if not expected then
      check.fail("%s has no option %s%s", call, names.describe(key), names.suggest(key, valid))
    elseif expected == "string" then
      check.string(value, key)
    elseif expected ~= "any" then
      check.type(value, expected, key)
    end
  end
  return options
end

---@param into any A tephra_position or tephra_vec3.
---@param value any
---@param what string
---@return any into
function check.vector(into, value, what)
  local x, y, z = forms.vector(value)
  if not x then check.fail("%s %s", what, y) end
  into.x, into.y, into.z = x, y, z
  return into
end

---@param into any A tephra_quat.
---@param value any
---@return any into
function check.rotation(into, value)
  local x, y, z, w = forms.rotation(value)
  if not x then check.fail("rotation %s", y) end
  into.x, into.y, into.z, into.w = x, y, z, w
  return into
end

---@param self any
---@param class table
---@param noun string
function check.self(self, class, noun)
  if getmetatable(self) ~= class then
    check.fail("expected the %s, not %s: call its methods with a colon", noun, names.describe(self))
  end
end

---@param world tephra.host.World
---@return any pointer
function check.world(world)
  return world._pointer or check.fail("this world has been destroyed")
end

---The class of worlds, which sets this.
---@type table
check.World = nil

---@param self any What a world's method was called on.
---@return any pointer
function check.open(self)
  check.self(self, check.World, "world")
  return check.world(self)
end

return check
