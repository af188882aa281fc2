-- Reads constants, ranges, curves and parameters into the shape of tephra_value and tephra_param.
local forms = require("tephra.common.forms")
local names = require("tephra.common.names")
local nodes = require("tephra.fx.definitions.nodes")

local values = {}

---@class tephra.fx.Param
---@field name string
---@field type string
---@field value number[]
---@field default? tephra.fx.Site A module's default, if it is a range or a curve.

---@class tephra.fx.Operand
---@field constant? number[]
---@field scalar? boolean
---@field param? string

---@class tephra.fx.Value
---@field kind "single"|"range"|"curve"
---@field a? tephra.fx.Operand
---@field b? tephra.fx.Operand
---@field keys? {time: number, value: number[]}[]
---@field eases? integer[] A tephra_ease for each key.

---@alias tephra.fx.Params table<string, tephra.fx.Param>

---@type table<string, any>
values.COMPONENTS = { float = 1, bool = 1, vec2 = 2, vec3 = 3, size = 3, point = 3, vec4 = 4, color = 4 }

---@param value any
---@return string? type The type that a constant's form gives it. Four plain numbers are a colour.
function values.type_of(value)
  local kind = type(value)
  if kind ~= "table" then return ({ number = "float", boolean = "bool", string = "color" })[kind] end
  if rawget(value, "r") or rawget(value, "g") or rawget(value, 4) then return "color" end
  if rawget(value, "w") then return "vec4" end
  return (rawget(value, 3) or rawget(value, "z")) and "vec3" or "vec2"
end

---@param value any
---@param kind string
---@return number[]? numbers, string? fault A number fills a vector.
function values.numbers(value, kind)
  if kind == "bool" then
    if type(value) == "boolean" then return { value and 1 or 0 } end
    return nil, "must be true or false, not " .. names.describe(value)
  elseif kind == "float" then
    if type(value) == "number" then return { value } end
    return nil, "must be a number, not " .. names.describe(value)
  elseif type(value) == "number" and kind ~= "color" and kind ~= "point" then
    return { value, value, value, value }
  end
  if kind == "size" and type(value) == "table" and values.type_of(value) == "vec2" then
    local width, height = forms.vector(value, 2)
    if width then return { width, height, 1 } end
  end
  local x, y, z, w = (kind == "color" and forms.color or forms.vector)(value, values.COMPONENTS[kind])
  if not x then return nil, y end
  return { x, y, z, w }
end

---@param site tephra.fx.Site
---@param kind string
---@return number[]
local function constant(site, kind)
  if nodes.kind(site.value) == "point" then
    site:fail("cannot be an fx.point: declare that in the effect's params, and use fx.param here")
  elseif nodes.kind(site.value) then
    site:expected("a constant")
  end
  local first = type(site.value) == "table" and rawget(site.value, 1)
  if type(first) == "table" and not nodes.kind(first) then
    site:fail("is a list of lists: for a curve, write fx.curve { { 0, ... }, { 1, ... } }")
  end
  for _, item in next, type(site.value) == "table" and site.value or {} do
    if nodes.kind(item) then
      site:fail("takes only numbers as components: for a range, write fx.range({ x, y, z }, { x, y, z })")
    end
  end
  local numbers, fault = values.numbers(site.value, kind)
  return numbers or site:fail(fault --[[@as string]]) --[[@as number[] ]]
end

---@param site tephra.fx.Site
---@param kind string
---@param params tephra.fx.Params
---@return tephra.fx.Operand
local function operand(site, kind, params)
  if nodes.kind(site.value) ~= "param" then
    return { constant = constant(site, kind), scalar = type(site.value) == "number" }
  end
  local name = site:enter():at("name", site.name .. "'s parameter"):required():string()
  if not params[name] then
    site:enter():fail(("uses the parameter %s, which the effect does not declare%s"):format(names.describe(name),
      names.suggest(name, params)))
  end
  return { param = name }
end

-- In the order of tephra_ease.
local EASES = { "linear", "smooth", "in", "out", "in_out", "in_cubic", "out_cubic", "step" }

---@param site tephra.fx.Site A curve, or one of its keys.
---@return integer?
local function read_ease(site)
  local ease = site:at("ease"):choice(EASES)
  for index, name in ipairs(EASES) do
    if name == ease then return index - 1 end
  end
  return nil
end

---@param site tephra.fx.Site
---@param kind string
---@return tephra.fx.Value
local function read_curve(site, kind)
  local previous, keys, eases = 0, {}, {}
  local usual = read_ease(site) or 0
  local function read_key(index)
    if type(index) ~= "number" then
      site:at(index):fail("is not a setting of a curve" .. names.suggest(index, { "ease" }))
    elseif index ~= #keys + 1 then
      site:at(#keys + 1):fail("is nil (is a variable misspelt?)")
    end
    local key = site:at(index)
    if type(key.value) ~= "table" or #key:keys("{ time, value }") ~= (rawget(key.value, "ease") and 3 or 2) then
      key:fail('must be { time, value }, or { time, value, ease = "out" }')
    end
    local time = key:at(1, key.name .. "'s time"):required():number() --[[@as number]]
    if time < previous or time > 1 then
      key:fail(("is at %g, but a curve's times must rise from 0 to 1"):format(time))
    end
    previous = time
    keys[index] = { time = time, value = constant(key:at(2, key.name .. "'s value"), kind) }
    eases[index] = read_ease(key) or usual
  end
  for _, index in ipairs(site:keys("a list, inside { }")) do
    if index ~= "ease" then read_key(index) end
  end
  if #keys == 0 then site:fail("is a curve with no keys") end
  return { kind = "curve", keys = keys, eases = eases }
end

---@param site tephra.fx.Site
---@param kind string The setting's type.
---@param params tephra.fx.Params The effect's.
---@return tephra.fx.Value? value Nil if none is given.
function values.read(site, kind, params)
  if site.value == nil then return nil end
  local form = nodes.kind(site.value)
  if form ~= "range" and form ~= "curve" then return { kind = "single", a = operand(site, kind, params) } end
  if kind == "bool" then site:expected("true, false or fx.param") end
  local inner = site:enter()
  if form == "curve" then return read_curve(inner, kind) end
  return {
    kind = "range",
    a = operand(inner:at("min", site.name .. "'s minimum"), kind, params),
    b = operand(inner:at("max", site.name .. "'s maximum"), kind, params),
  }
end

---@param site tephra.fx.Site
---@param name string
---@return tephra.fx.Param
local function plain_param(site, name)
  if nodes.kind(site.value) == "point" then
    return { name = name, type = "point", value = constant(site:enter():at("value", site.name), "point") }
  end
  local kind = values.type_of(site.value)
  if not kind or (type(site.value) == "string" and site.value:sub(1, 1) ~= "#") then
    site:expected('a number, a boolean, a vector or a colour such as "#ff8030"')
  end
  return { name = name, type = kind, value = constant(site, kind --[[@as string]]) }
end

---A module's default may be a range or a curve, which then takes the type of its first value.
---@param site tephra.fx.Site
---@param name string
---@return tephra.fx.Param
local function module_param(site, name)
  local form, sample = nodes.kind(site.value), site
  if form == "range" then
    sample = site:enter():at(type(site.value.min) == "number" and "max" or "min", site.name)
  elseif form == "curve" and type(site.value[1]) == "table" then
    sample = site:enter():at(1):at(2, site.name)
  end
  local param = plain_param(sample, name)
  if param.type == "point" then param.type = "vec3" end
  if sample ~= site then param.default = site end
  return param
end

---@param site tephra.fx.Site A table of defaults by name.
---@param owner "effect"|"module"
---@return tephra.fx.Param[] list, tephra.fx.Params by_name
function values.params(site, owner)
  local list, by_name = {}, {}
  for index, name in ipairs(site:keys("a table of defaults")) do
    if type(name) ~= "string" or name:find("\0", 1, true) then
      site:at(name):fail("needs a name, as in { speed = 1 }")
    end
    list[index] = (owner == "module" and module_param or plain_param)(site:at(name), name)
    by_name[name] = list[index]
  end
  return list, by_name
end

return values
