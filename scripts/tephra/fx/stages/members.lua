-- What `p`, `own` and `ctx` hold, as the expressions from which tephra.fx.stages.views generates their accessors.
local memory = require("tephra.fx.stages.memory")
local sampling = require("tephra.fx.stages.sampling")
local vectors = require("tephra.fx.stages.vectors")

local members = {}

local find, format = string.find, string.format -- Not a string's methods, which are slow while a pack is metered.

---@class tephra.fx.Field
---@field name string
---@field type string
---@field column integer -1 for a parameter that all particles share.

---@class tephra.fx.ModuleLayout
---@field label string
---@field name string
---@field column integer
---@field fields tephra.fx.Field[]
---@field params tephra.fx.Field[]

---@class tephra.fx.EmitterLayout
---@field column_count integer
---@field fields tephra.fx.Field[] Of the base particle.
---@field modules tephra.fx.ModuleLayout[]

local POINTERS = { int32_t = "ints", uint32_t = "uints" }
local DT = "batch.dt[band(cursor.index, cursor.mask)]"

---@param column integer
---@param kind? string
---@return string
local function cell(column, kind)
  return format("%s[cursor.index][%d]", POINTERS[kind] or "floats", column * memory.LANES)
end

---@param name string
---@param kind string
---@param access fun(component: integer): string, string? The `get` and `set` of a component, counted from 0.
---@return tephra.fx.Member
local function typed(name, kind, access)
  local function scalar(key, component)
    local get, set = access(component)
    return { name = key, get = get, set = set }
  end
  if not vectors.KEYS[kind] then return scalar(name, 0) end
  local components = {}
  for index, key in ipairs(vectors.KEYS[kind]) do components[index] = scalar(key, index - 1) end
  return { name = name, shape = kind, members = components }
end

---@param field tephra.fx.Field
---@param writable boolean
---@return tephra.fx.Member
local function stored(field, writable)
  return typed(field.name, field.type, function(component)
    local place = cell(field.column + component, field.type)
    return place, writable and place .. " = %s" or nil
  end)
end

---@param field tephra.fx.Field
---@return tephra.fx.Member
local function anchored(field)
  return typed(field.name, "vec3", function(axis)
    local place, origin = cell(field.column + axis), format("batch.origin[%d]", axis)
    return format("%s + %s", place, origin), format("%s = %%s - %s", place, origin)
  end)
end

---@param layout tephra.fx.EmitterLayout
---@return table<string, integer> columns Of the base particle, by field.
function members.columns(layout)
  local columns = {}
  for _, field in ipairs(layout.fields) do columns[field.name] = field.column end
  return columns
end

---@param layout tephra.fx.EmitterLayout
---@param at_spawn boolean Then a current value is another name for its base value.
---@return tephra.fx.Member[]
local function base_fields(layout, at_spawn)
  local columns, list = members.columns(layout), {}
  for _, field in ipairs(layout.fields) do
    local name = field.name
    local member
    if find(name, "position$") then
      member = anchored(field)
    elseif name == "life" then -- Nothing undoes p:kill(), which writes infinity.
      local place = cell(field.column)
      member = { name = name, get = place, set = format("%s = %s == 1 / 0 and 1 / 0 or %%s", place, place) }
    elseif name == "frozen" then
      local place = cell(field.column, "int32_t")
      member = { name = name, takes = "boolean", get = place .. " ~= 0", set = place .. " = %s and 1 or 0" }
    else
      local column = at_spawn and columns["base_" .. name] or field.column
      local kind = find(name, "color$") and "color" or field.type
      member = stored({ name = name, type = kind, column = column }, name ~= "id")
    end
    list[#list + 1] = member
  end
  return list
end

---By `at_spawn`. The base particle lies alike in every emitter.
---@type table<boolean, tephra.fx.Member[]>
local known_fields = {}

---@param layout tephra.fx.EmitterLayout
---@param at_spawn boolean
---@param kill function
---@return tephra.fx.Member
function members.particle(layout, at_spawn, kill)
  local fields = known_fields[at_spawn] or base_fields(layout, at_spawn)
  known_fields[at_spawn] = fields
  return { name = "p", members = { { name = "kill", value = kill }, unpack(fields) }, form = fields }
end

---@param name string
---@param module tephra.fx.ModuleLayout
---@param writable boolean
---@return tephra.fx.Member
function members.payload(name, module, writable)
  local list = {}
  for index, field in ipairs(module.fields) do list[index] = stored(field, writable) end
  return { name = name, members = list }
end

---@param module tephra.fx.ModuleLayout
---@return tephra.fx.Member
local function params(module)
  local list = {}
  for index, field in ipairs(module.params) do
    local function shared(component) return format("batch.params[%d]", 4 * (index - 1) + component) end
    list[index] = field.column >= 0 and stored(field, false) or typed(field.name, field.type, shared)
    if field.type == "bool" then list[index].get = list[index].get .. " ~= 0" end
  end
  return { name = "params", members = list }
end

---@param name string
---@param shape tephra.fx.Shape
---@param array string
---@return tephra.fx.Member
local function from_frame(name, shape, array)
  return typed(name, shape, function(component) return format("batch.%s[%d]", array, component) end)
end

---@param array string
---@param component integer
---@return string
local function at_birth(array, component)
  return format("batch.%s[batch.birth_lane[cursor.index] + %d]", array, component * memory.LANES)
end

---@param at_spawn boolean
---@return tephra.fx.Member
local function emitter(at_spawn)
  local position = from_frame("position", "vec3", "emitter_position")
  local rotation = from_frame("rotation", "vec4", "emitter_rotation")
  if at_spawn then
    position = typed("position", "vec3", function(axis)
      return format("%s + batch.origin[%d]", at_birth("birth_position", axis), axis)
    end)
    rotation = typed("rotation", "vec4", function(component) return at_birth("birth_rotation", component) end)
  end
  local velocity = from_frame("velocity", "vec3", "emitter_velocity")
  local scale = { name = "scale", get = "batch.emitter_scale" }
  return { name = "emitter", members = { position, rotation, velocity, scale } }
end

local EMITTERS = { [true] = emitter(true), [false] = emitter(false) }
local ORIGIN = from_frame("origin", "vec3", "origin")

---@param module tephra.fx.ModuleLayout
---@param at_spawn boolean
---@param payloads tephra.fx.Member[]
---@param driver tephra.fx.Driver
---@return tephra.fx.Member
function members.context(module, at_spawn, payloads, driver)
  return {
    name = "ctx",
    form = EMITTERS[at_spawn].members,
    members = {
      { name = "dt", get = DT },
      { name = "time", get = at_spawn and "batch.time - " .. DT or "batch.time" },
      params(module),
      { name = "random", value = driver.random },
      { name = "emit", value = driver.emit },
      { name = "noise", make = sampling.noise },
      { name = "sample", make = sampling.sample },
      EMITTERS[at_spawn],
      { name = "payloads", members = payloads },
      ORIGIN,
    },
  }
end

return members
