-- Vector values and arithmetic for one shape; tephra.fx.stages.vectors loads a copy for each user. The JIT folds away
-- the tests of the shape, and the tables too. Results are in brackets because a tail call can stop a trace.
local SHAPE, SIZE, slow = ...
local IS_COLOR = SHAPE == "color"
local rawget, setmetatable, sqrt, type = rawget, setmetatable, math.sqrt, type

local meta = { __metatable = false }
local methods, operators = {}, {}

---@return table
local function new(x, y, z, w)
  if IS_COLOR then return (setmetatable({ r = x, g = y, b = z, a = w }, meta)) end
  if SIZE == 2 then return (setmetatable({ x = x, y = y }, meta)) end
  if SIZE == 3 then return (setmetatable({ x = x, y = y, z = z }, meta)) end
  return (setmetatable({ x = x, y = y, z = z, w = w }, meta))
end

---@param value any
---@param what string
---@return any, any, any, any
local function components(value, what)
  local kind = type(value)
  if kind == "userdata" then
    local x, y, z, w = value:unpack()
    return x, y, z, w
  elseif kind == "string" and SIZE == 4 then
    value = slow.colors[value] or slow.parse_color(value, what)
  elseif kind ~= "table" then
    return nil, nil, nil, nil
  end
  local x = rawget(value, "x")
  if x then return x, rawget(value, "y"), rawget(value, "z"), rawget(value, "w") end
  x = rawget(value, "r")
  if x then return x, rawget(value, "g"), rawget(value, "b"), rawget(value, "a") end
  return rawget(value, 1), rawget(value, 2), rawget(value, 3), rawget(value, 4)
end

---@param value any A number, which fills each component, or a vector in any form.
---@param what string What an error calls it.
---@return number, number, number, number components Those past the shape's size are 0 or unused.
local function read(value, what)
  if type(value) == "number" then return value, value, SIZE > 2 and value or 0, SIZE > 3 and value or 0 end
  local x, y, z, w = components(value, what)
  if IS_COLOR and w == nil then w = 1 end
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= (SIZE > 2 and "number" or "nil")
    or type(w) ~= (SIZE > 3 and "number" or "nil") then
    slow.refuse(value, SHAPE, what)
  end
  return x, y, z or 0, w or 0
end

---@return number, number, number, number, number, number, number, number
local function read_both(a, b, what)
  local ax, ay, az, aw = read(a, what)
  local bx, by, bz, bw = read(b, what)
  return ax, ay, az, aw, bx, by, bz, bw
end

function operators.__add(a, b)
  local ax, ay, az, aw, bx, by, bz, bw = read_both(a, b, "each side of +")
  return (new(ax + bx, ay + by, az + bz, aw + bw))
end

function operators.__sub(a, b)
  local ax, ay, az, aw, bx, by, bz, bw = read_both(a, b, "each side of -")
  return (new(ax - bx, ay - by, az - bz, aw - bw))
end

function operators.__mul(a, b)
  local ax, ay, az, aw, bx, by, bz, bw = read_both(a, b, "each side of *")
  return (new(ax * bx, ay * by, az * bz, aw * bw))
end

function operators.__div(a, b)
  local ax, ay, az, aw, bx, by, bz, bw = read_both(a, b, "each side of /")
  return (new(ax / bx, ay / by, az / bz, aw / bw))
end

function operators.__unm(a)
  local x, y, z, w = read(a, "a negated vector")
  return (new(-x, -y, -z, -w))
end

function operators.__tostring(a)
  return (slow.show(SHAPE, read(a, "a vector")))
end

local SELF = "what comes before the colon of a vector's method"

---@return number
local function dot(ax, ay, az, aw, bx, by, bz, bw)
  local sum = ax * bx + ay * by
  if SIZE > 2 then sum = sum + az * bz end
  if SIZE > 3 then sum = sum + aw * bw end
  return sum
end

function methods.dot(a, b)
  return (dot(read_both(a, b, "each vector of a:dot(b)")))
end

function methods.length(a)
  local x, y, z, w = read(a, SELF)
  return (sqrt(dot(x, y, z, w, x, y, z, w)))
end

function methods.normalized(a)
  local x, y, z, w = read(a, SELF)
  -- The tiny term keeps a zero vector at zero without a branch, and is lost in rounding for any other.
  local scale = 1 / sqrt(dot(x, y, z, w, x, y, z, w) + 1e-300)
  return (new(x * scale, y * scale, z * scale, w * scale))
end

function methods.cross(a, b)
  if SIZE ~= 3 then error("only a vec3 has a cross product", 0) end
  local ax, ay, az, _, bx, by, bz = read_both(a, b, "each vector of a:cross(b)")
  return (new(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx))
end

function methods.unpack(a)
  local x, y, z, w = read(a, SELF)
  if SIZE == 2 then return x, y end
  if SIZE == 3 then return x, y, z end
  return x, y, z, w
end

-- Four components answer to both sets of names, so that a vec4 payload can hold a colour.
local ALIASES = SIZE < 4 and {} or IS_COLOR and { x = "r", y = "g", z = "b", w = "a" }
  or { r = "x", g = "y", b = "z", a = "w" }

function meta.__index(vector, key)
  return (methods[key] or rawget(vector, ALIASES[key] or slow.unknown(key, SHAPE)))
end

function meta.__newindex(vector, key, value)
  rawset(vector, ALIASES[key] or slow.unknown(key, SHAPE), value)
end

for name, operator in pairs(operators) do meta[name] = operator end

---@return table
local function make(x, y, z)
  if y == nil and z == nil then return (new(read(x or 0, "the argument of fx.vec3"))) end
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    slow.refuse({ x, y, z }, SHAPE, "fx.vec3")
  end
  return (new(x, y, z))
end

return { new = new, make = make, read = read, methods = methods, operators = operators }
