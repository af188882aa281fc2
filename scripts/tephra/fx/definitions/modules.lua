-- Module types, built in or scripted, and their instances in an emitter's list.
local Site = require("tephra.fx.definitions.site")
local meshes = require("tephra.fx.definitions.meshes")
local meter = require("tephra.fx.sandbox.meter")
local native = require("tephra.fx.native")
local nodes = require("tephra.fx.definitions.nodes")
local places = require("tephra.fx.places")
local values = require("tephra.fx.definitions.values")

local modules = {}

---@class tephra.fx.ModuleType
---@field name string
---@field params tephra.fx.Param[]
---@field single? boolean A built-in that is called with its one setting, `value`.
---@field site? tephra.fx.Site This and the rest are for script modules.
---@field payload? string
---@field uses? string[]
---@field spawn? function
---@field update? function
---@field update_block? function
---@field update_frozen? boolean
---@field stages? table<string, tephra.fx.Stage> By layout, while a definition has them.

local KEYS = { "name", "params", "payload", "uses", "spawn", "update", "update_block", "update_frozen" }
local MAX_USES = 32
local MODULE_COST, PARAM_COST = 400, 100 -- Operations.

---@type table<string, tephra.fx.ModuleType>
modules.builtins = {}
for name, params in pairs(native.builtins()) do
  modules.builtins[name] = { name = name, params = params, single = params[1].name == "value" }
end

---@param node table What fx.module was given.
---@return tephra.fx.ModuleType
function modules.declare(node)
  local site = Site.named(node, "module")
  site:only(KEYS)
  local declared = {
    site = site,
    name = site:at("name"):required():string(),
    params = values.params(site:at("params"), "module"),
    payload = site:at("payload"):string(),
    uses = site:at("uses"):list(Site.string),
    spawn = site:at("spawn"):callback(),
    update = site:at("update"):callback(),
    update_block = site:at("update_block"):callback(),
    update_frozen = site:at("update_frozen"):boolean(),
    stages = setmetatable({}, { __mode = "v" }),
  }
  meter.charge(MODULE_COST + PARAM_COST * #declared.params)
  if #declared.uses > MAX_USES then site:at("uses"):fail(("may name at most %d modules"):format(MAX_USES)) end
  if declared.update_block and not site.origin.pack.trusted then
    site:at("update_block"):fail("is only for trusted packs: use update, or mount the pack as trusted")
  elseif declared.update_block and declared.update then
    site:at("update_block"):fail("takes the place of update: give only one of them")
  end
  return declared
end

---@param site tephra.fx.Site An instance.
---@param module tephra.fx.ModuleType
---@param params tephra.fx.Params
---@return table[]
local function read_settings(site, module, params)
  local keys, settings = {}, {}
  for index, param in ipairs(module.params) do keys[index] = param.name end
  if module == modules.builtins.mesh_surface then keys[#keys + 1] = "mesh" end
  site:only(keys)
  local is_size = module == modules.builtins.size or module == modules.builtins.size_over_life
  for _, param in ipairs(module.params) do
    local setting = site:at(param.name, module.single and "its value" or nil)
    setting = setting.value == nil and param.default or setting
    local value = values.read(setting, is_size and "size" or param.type, params)
    settings[#settings + 1] = { name = param.name, value = value }
  end
  local number = type(site.value.value) == "number" and site.value.value
  if number and module == modules.builtins.gravity then
    site:fail(("needs a vector, such as { 0, %g, 0 }"):format(-math.abs(number)))
  elseif number and number ~= 0 and (module == modules.builtins.velocity or module == modules.builtins.position) then
    site:fail(("needs a vector, such as { 0, %g, 0 }"):format(number))
  end
  return settings
end

---@param module tephra.fx.ModuleType
---@return table description In the shape of tephra_module_type.
local function describe(module)
  local update = module.update or module.update_block
  return { params = module.params, payload = module.payload, spawn = module.spawn, update = update }
end

---@param item tephra.fx.Site An item of an emitter's `modules`.
---@param params tephra.fx.Params
---@return table description In the shape of tephra_module_desc.
function modules.read(item, params)
  local origin = nodes.origin(item.value)
  if origin and origin.kind == "module" then
    item:fail(("must be called to make an instance, as in %s {}"):format(origin.type.name))
  elseif not origin or origin.kind ~= "instance" then
    item:expected("a module, such as fx.lifetime(2)")
  end
  ---@cast origin -nil
  local module = origin.type --[[@as tephra.fx.ModuleType]]
  local site = Site.of(item.value, ('module "%s"'):format(origin.label or module.name))
  local settings = read_settings(site, module, params)
  local mesh = module == modules.builtins.mesh_surface
    and meshes.read(site:at("mesh"):required(), not origin.pack.trusted) or nil
  return {
    site = site,
    type = module,
    name = module.name,
    label = origin.label,
    source = places.show(origin.place),
    settings = settings,
    mesh = mesh,
    mesh_handle = mesh and mesh.handle,
    script = module.site and describe(module),
  }
end

---@param module tephra.fx.ModuleType A script module.
---@return table description Of an instance with no settings.
function modules.sample(module)
  local source = places.show(module.site.origin.place)
  return { site = module.site, type = module, name = module.name, source = source, script = describe(module) }
end

return modules
