-- Copies an emitter's particles into plain tables.
local bit = require("bit")
local ffi = require("ffi")
local native = require("tephra.host.native")
local params = require("tephra.host.params")

local C, vector = native.C, native.vector

---@class tephra.host.Color
---@field r number
---@field g number
---@field b number
---@field a number

---A copy of a particle, with the effect's position, rotation and scale applied.
---@class tephra.host.Particle
---@field emitter string
---@field id integer Counts the emitter's births from 0.
---@field position tephra.host.Vector
---@field old_position tephra.host.Vector
---@field velocity tephra.host.Vector
---@field base_velocity tephra.host.Vector
---@field size tephra.host.Vector
---@field base_size tephra.host.Vector
---@field color tephra.host.Color
---@field base_color tephra.host.Color
---@field rotation number
---@field rotation_rate number
---@field base_rotation_rate number
---@field life number 0 at birth, 1 at death.
---@field lifetime number Seconds; 0 never dies.
---@field frozen boolean
---@field payloads table<string, table<string, any>> By module label, then by field name.

local FLOATS = ffi.typeof("const float *")
local INTEGERS = {
  [C.TEPHRA_TYPE_INT32] = ffi.typeof("const int32_t *"),
  [C.TEPHRA_TYPE_UINT32] = ffi.typeof("const uint32_t *"),
}

---@param from any A tephra_color.
---@return tephra.host.Color
local function color(from)
  return { r = from.r, g = from.g, b = from.b, a = from.a }
end

---@param emitter any A tephra_emitter_info.
---@return {label: string, name: string, type: integer, offset: integer}[]
local function payload_fields(emitter)
  local fields = {}
  for m = 0, emitter.module_count - 1 do
    local module = emitter.modules[m]
    for f = 0, module.field_count - 1 do
      local field = module.fields[f]
      fields[#fields + 1] = {
        label = ffi.string(module.label),
        name = ffi.string(field.name),
        type = field.type,
        offset = field.column * C.TEPHRA_LANES,
      }
    end
  end
  return fields
end

---@param columns any
---@param fields table[]
---@return table<string, table<string, any>>
local function read_payloads(columns, fields)
  local payloads = {}
  for _, field in ipairs(fields) do
    local own = payloads[field.label] or {}
    payloads[field.label] = own
    local first = ffi.cast(INTEGERS[field.type] or FLOATS, columns) + field.offset
    own[field.name] = params.read(field.type, first, C.TEPHRA_LANES)
  end
  return payloads
end

---@param from any A tephra_particle.
---@param emitter string
---@param fields table[]
---@return tephra.host.Particle
local function read_particle(from, emitter, fields)
  return {
    emitter = emitter,
    id = from.id,
    position = vector(from.position),
    old_position = vector(from.old_position),
    velocity = vector(from.velocity),
    base_velocity = vector(from.base_velocity),
    size = vector(from.size),
    base_size = vector(from.base_size),
    color = color(from.color),
    base_color = color(from.base_color),
    rotation = from.rotation,
    rotation_rate = from.rotation_rate,
    base_rotation_rate = from.base_rotation_rate,
    life = from.life,
    lifetime = from.lifetime,
    frozen = from.frozen,
    payloads = read_payloads(from.columns, fields),
  }
end

---Appends an emitter's particles to `list`, in birth order.
---@param list tephra.host.Particle[]
---@param world any A tephra_world pointer.
---@param handle any A tephra_effect.
---@param emitter any A tephra_emitter_info.
return function(list, world, handle, emitter)
  local name, fields = ffi.string(emitter.name), payload_fields(emitter)
  local particles = {}
  for index = 1, C.tephra_effect_count(world, handle, name) do
    particles[index] = read_particle(C.tephra_effect_particle(world, handle, name, index - 1), name, fields)
  end
  -- Ids wrap at 2^32, so they are ordered by their signed distance from one of them.
  local base = particles[1] and particles[1].id
  table.sort(particles, function(a, b) return bit.tobit(a.id - base) < bit.tobit(b.id - base) end)
  for _, particle in ipairs(particles) do list[#list + 1] = particle end
end
