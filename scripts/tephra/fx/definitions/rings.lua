-- Reads the keys that a ring emitter has and an ordinary emitter lacks.
local assets = require("tephra.fx.packs.assets")
local modules = require("tephra.fx.definitions.modules")
local nodes = require("tephra.fx.definitions.nodes")
local places = require("tephra.fx.places")
local settings = require("tephra.fx.settings")
local values = require("tephra.fx.definitions.values")

local rings = {}

local KEYS = {
  "name", "rate", "bursts", "per_meter", "duration", "loop", "max", "space", "prewarm", "lods", "render",
  "triggers", "delay", "after", "priority", "scalable",
  "shape", "velocity", "lifetime", "lifetime_randomness", "end_velocity", "gravity", "start_size", "end_size", "spin",
  "color", "color_amount", "motion", "min_interval", "total", "settings",
}
local LARGEST_TOTAL = 2 ^ 32 - 1

-- The keys that take a Value, with their types.
local VALUES = {
  { "lifetime", "float" }, { "lifetime_randomness", "float" }, { "end_velocity", "float" }, { "gravity", "vec3" },
  { "start_size", "float" }, { "end_size", "float" }, { "spin", "float" }, { "color", "color" },
  { "color_amount", "float" },
}

local SHAPES = {
  position = true, box = true, sphere = true, disc = true, circle = true, line = true, cone_shape = true,
  mesh_surface = true,
  wanted = "fx.position, fx.box, fx.sphere, fx.disc, fx.circle, fx.line, fx.cone_shape or fx.mesh_surface",
}
local VELOCITIES = {
  velocity = true, cone = true, spray = true, inherit_velocity = true,
  wanted = "fx.velocity, fx.cone, fx.spray or fx.inherit_velocity",
}

---@param value any
---@return boolean
local function is_module(value)
  return nodes.kind(value) == "instance" or nodes.kind(value) == "module"
end

---@param value any
---@return boolean
local function is_module_list(value)
  if type(value) ~= "table" or nodes.origin(value) then return false end
  for _, item in next, value do
    if is_module(item) then return true end
  end
  return next(value) == nil
end

---@param site tephra.fx.Site One module, or a list of them.
---@param allowed table
---@param params tephra.fx.Params
---@return table[] descriptions
local function read_modules(site, allowed, params)
  ---@param item tephra.fx.Site
  local function read(item)
    if not is_module(item.value) then item:expected(allowed.wanted) end
    local module = nodes.origin(item.value).type --[[@as tephra.fx.ModuleType]]
    if module.site or not allowed[module.name] then
      item:fail(('must be %s, not the module "%s"'):format(allowed.wanted, module.name))
    end
    return modules.read(item, params)
  end
  return (site.value == nil or is_module_list(site.value)) and site:list(read) or { read(site) }
end

---@param site tephra.fx.Site What stands for the module.
---@param name string
---@param given table[] Its settings.
---@return table description In the shape of tephra_module_desc.
local function builtin(site, name, given)
  local source = places.show(site.origin.place)
  site.subject = ('module "%s"'):format(name) -- As the engine's messages start, so that they come to this line.
  return { site = site, type = modules.builtins[name], name = name, source = source, settings = given }
end

---@param site tephra.fx.Site
---@param params tephra.fx.Params
---@return table[] descriptions A Value stands for fx.velocity of it.
local function read_velocity(site, params)
  if site.value == nil or is_module(site.value) or is_module_list(site.value) then
    return read_modules(site, VELOCITIES, params)
  end
  return { builtin(site, "velocity", { { name = "value", value = values.read(site, "vec3", params) } }) }
end

---@param site tephra.fx.Site
---@param params tephra.fx.Params
---@return table description In the shape of tephra_ring_desc.
local function read_ring(site, params)
  ---@type table<string, any>
  local ring = {
    motion = site:at("motion"):choice({ "xna", "course" }),
    min_interval = site:at("min_interval"):number(),
    total = site:at("total"):number(),
  }
  if ring.total and (ring.total % 1 ~= 0 or ring.total < 0 or ring.total > LARGEST_TOTAL) then
    site:at("total"):expected(("a whole number from 0 to %.0f"):format(LARGEST_TOTAL))
  end
  local gravity = site:at("gravity")
  if type(gravity.value) == "number" and gravity.value ~= 0 then
    gravity:fail(("needs a vector, such as { 0, %g, 0 }"):format(-math.abs(gravity.value)))
  end
  for _, key in ipairs(VALUES) do ring[key[1]] = values.read(site:at(key[1]), key[2], params) end
  return ring
end

---Each pack's settings files by path, so that one which several emitters share is read, and warns, once.
---@type table<tephra.fx.Pack, table<string, {file: tephra.fx.Settings, image: string|false|nil}>>
local read_by_pack = setmetatable({}, { __mode = "k" })

---@param site tephra.fx.Site An emitter's `settings`.
---@param with_texture boolean
---@return tephra.fx.Settings file, number[]? texture
local function load_file(site, with_texture)
  local pack, path = assets.locate(site)
  read_by_pack[pack] = read_by_pack[pack] or {}
  path = pack.source:find(path, site.origin.place) or path
  local known = read_by_pack[pack][path]
  if not known then
    local file, fault = settings.read(pack.source, path)
    if not file and path == pack.source.entry then error(fault, 0) end -- No script names a lone file.
    if not file then site:fail("cannot be loaded: " .. fault) end
    known = { file = file --[[@as tephra.fx.Settings]] }
    read_by_pack[pack][path] = known
  end
  if with_texture and known.image == nil then
    known.image = settings.texture(known.file, pack.source, path, function(image)
      local texture, fault = pack:texture(image)
      return texture and image, fault
    end) or false
  end
  if not (with_texture and known.image) then return known.file end
  local owner, image = assets.redirect(pack, known.image, site.origin.place)
  return known.file, (owner:texture(image))
end

---@param plain tephra.fx.Plain?
---@return tephra.fx.Value?
local function as_value(plain)
  local function operand(constant)
    return type(constant) == "number" and { constant = { constant }, scalar = true } or { constant = constant }
  end
  if type(plain) ~= "table" or not plain.min then return plain and { kind = "single", a = operand(plain) } end
  return { kind = "range", a = operand(plain.min), b = operand(plain.max) }
end

---@param site tephra.fx.Site
---@param module table One of a settings file's.
---@return table description
local function as_module(site, module)
  local given = {}
  for index, setting in ipairs(module) do given[index] = { name = setting[1], value = as_value(setting[2]) } end
  return builtin(site, module.name, given)
end

---Takes from the settings file each key that the script does not give.
---@param emitter table
---@param site tephra.fx.Site
local function fill_from_file(emitter, site)
  local sprite = emitter.render or {}
  local file, texture = load_file(site:at("settings"), not sprite.texture)
  sprite.blend, sprite.texture = sprite.blend or file.blend, sprite.texture or texture
  emitter.render = sprite

  -- XNA's rate just fills the ring in a lifetime, so it must follow the script's.
  local lifetime = file.motion == "xna" and site:at("lifetime").value
  local period = type(lifetime) == "number" and lifetime > 0 and lifetime or file.period
  emitter.rate = emitter.rate or as_value(file.births / period)
  emitter.max = emitter.max or file.max
  if not emitter.loop then emitter.ring.total = emitter.ring.total or file.total end

  emitter.ring.motion = emitter.ring.motion or file.motion
  for key, plain in pairs(file.values) do emitter.ring[key] = emitter.ring[key] or as_value(plain) end
  if site:at("velocity").value ~= nil then return end
  for _, module in ipairs(file.velocity) do table.insert(emitter.modules, as_module(site:at("settings"), module)) end
end

---@param site tephra.fx.Site A ring emitter.
function rings.check_keys(site)
  if site:at("modules").value ~= nil then
    site:at("modules"):raise(site:title() .. " is a ring emitter, which has no modules: use shape, velocity and its "
      .. "other keys, or fx.emitter")
  end
  if site:at("size").value ~= nil then
    site:at("size"):raise(site:title() .. ' has no setting "size" (did you mean "start_size"?)')
  end
  site:only(KEYS)
end

---Makes a ring emitter of the description of its spawning keys.
---@param emitter table In the shape of tephra_emitter_desc.
---@param params tephra.fx.Params
---@return table emitter
function rings.complete(emitter, params)
  local site = emitter.site
  emitter.ring = read_ring(site, params)
  emitter.modules = read_modules(site:at("shape"), SHAPES, params)
  for _, module in ipairs(read_velocity(site:at("velocity"), params)) do table.insert(emitter.modules, module) end
  if site:at("settings"):string() then fill_from_file(emitter, site) end
  return emitter
end

return rings
