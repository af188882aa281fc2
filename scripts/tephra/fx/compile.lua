-- Checks an effect's nodes, and has the engine compile them. Types and names are checked here; the engine has the
-- last word on numbers and limits.
local Site = require("tephra.fx.site")
local assets = require("tephra.fx.assets")
local modules = require("tephra.fx.modules")
local native = require("tephra.fx.native")
local nodes = require("tephra.fx.nodes")
local order = require("tephra.fx.order")
local places = require("tephra.fx.places")
local rings = require("tephra.fx.rings")
local stages = require("tephra.fx.stages")
local values = require("tephra.fx.values")

local compile = {}

---A description in the shape of tephra_effect_desc. It holds all that the engine points at.
---@class tephra.fx.Definition
---@field id integer
---@field name string
---@field pack tephra.fx.Pack
---@field site tephra.fx.Site
---@field params tephra.fx.Param[]
---@field params_by_name tephra.fx.Params
---@field emitters table[]
---@field reported table<string, true> The hooks that have had their one error.
---@field overrides tephra.fx.Overrides What stood in for each of its assets.
---@field sponsor tephra.fx.Pack? The last untrusted pack to shape it. It brings limits, and pays for authorless hooks.
---@field user userdata A tp_script_effect.

---Every definition that the engine still has, by id.
---@type table<integer, tephra.fx.Definition>
compile.definitions = {}

local EFFECT_KEYS = { "name", "params", "emitters", "on_start", "on_event", "on_finish" }
local EMITTER_KEYS = {
  "name", "rate", "bursts", "per_meter", "duration", "loop", "max", "space", "prewarm", "modules", "lods", "render",
}
local MAX_PARTICLES = 16777216

local last_id = 0

---@param item tephra.fx.Site
---@return table?
local function read_sprite(item)
  if item.value == nil then return nil end
  local site = Site.of(item:node("sprite"), "sprite")
  site:only({ "blend", "texture" })
  local sprite = { blend = site:at("blend"):choice({ "alpha", "additive", "premultiplied", "opaque" }) }
  if not site:at("texture"):string() then return sprite end
  local pack, path = assets.locate(site:at("texture"))
  local fault
  sprite.texture, fault = pack:texture(path)
  if fault then site:at("texture"):fail("cannot be loaded: " .. fault) end
  return sprite
end

---@param site tephra.fx.Site
---@return number?
local function read_prewarm(site)
  if type(site.value) == "boolean" then return site.value and math.huge or 0 end
  return site:number()
end

---@param site tephra.fx.Site
---@return number?
local function read_max(site)
  local max = site:number()
  if max and (max % 1 ~= 0 or max < 1 or max > MAX_PARTICLES) then
    site:expected(("a whole number from 1 to %d"):format(MAX_PARTICLES))
  end
  return max
end

---@param site tephra.fx.Site
local function check_emitter_keys(site)
  if site.origin.ring then rings.check_keys(site) else site:only(EMITTER_KEYS) end
end

---@param item tephra.fx.Site
---@param params tephra.fx.Params
---@return table
local function read_emitter(item, params)
  local site = Site.named(item:node("emitter"), "emitter")
  check_emitter_keys(site)
  local emitter = {
    site = site,
    name = site:at("name"):string(),
    source = places.show(site.origin.place),
    rate = values.read(site:at("rate"), "float", params),
    per_meter = values.read(site:at("per_meter"), "float", params),
    duration = site:at("duration"):number(),
    prewarm = read_prewarm(site:at("prewarm")),
    loop = site:at("loop"):boolean(),
    max = read_max(site:at("max")),
    space = site:at("space"):choice({ "world", "local" }),
    bursts = site:at("bursts"):list(function(burst)
      burst:only({ "time", "count" })
      return { time = burst:at("time"):number(), count = values.read(burst:at("count"):required(), "float", params) }
    end),
    lods = site:at("lods"):list(function(lod)
      lod:only({ "distance", "rate", "disable" })
      return {
        distance = lod:at("distance"):required():number(),
        rate = values.read(lod:at("rate"), "float", params),
        disable = lod:at("disable"):list(Site.string),
      }
    end),
    modules = site:at("modules"):list(function(module) return modules.read(module, params) end),
    render = read_sprite(site:at("render")),
  }
  return site.origin.ring and rings.complete(emitter, params) or emitter
end

---@param site tephra.fx.Site
---@param pack tephra.fx.Pack
---@return string
local function full_name(site, pack)
  local name = site:required():string() --[[@as string]]
  local prefix = pack.name .. ":"
  if name:sub(1, #prefix) == prefix then name = name:sub(#prefix + 1) end
  if name == "" or name:find(":", 1, true) then site:fail('cannot be empty or have a ":"') end
  return prefix .. name
end

---@param node table
---@return tephra.fx.Definition
local function read_effect(node)
  local site = Site.named(node, "effect")
  site:only(EFFECT_KEYS)
  local params, by_name = values.params(site:at("params"), "effect")
  last_id = last_id + 1
  return {
    id = last_id,
    site = site,
    pack = site.origin.pack,
    name = full_name(site:at("name"), site.origin.pack),
    source = places.show(site.origin.place),
    params = params,
    params_by_name = by_name,
    emitters = site:at("emitters"):list(function(emitter) return read_emitter(emitter, by_name) end),
    on_start = site:at("on_start"):callback(),
    on_event = site:at("on_event"):callback(),
    on_finish = site:at("on_finish"):callback(),
    reported = {},
  }
end

---@param site tephra.fx.Site
---@param word string
---@return tephra.fx.Site? site Where the word is a key or a value, without going into other nodes.
local function find_word(site, word)
  if site.value == word then return site end
  if type(site.value) ~= "table" or (#site.path > 0 and nodes.origin(site.value)) then return nil end
  if rawget(site.value, word) ~= nil then return site:at(word) end
  for _, key in ipairs(site:keys("a table")) do
    local found = find_word(site:at(key), word)
    if found then return found end
  end
  return nil
end

---Moves an engine's message from the line of a node to that of the setting which it quotes.
---@param part table The description of an effect, an emitter or a module.
---@param message string
local function raise_if_about(part, message)
  local prefix = part.source .. ": "
  local text = message:sub(1, #prefix) == prefix and message:sub(#prefix + 1)
  if not text or text:match("^%a+") ~= part.site.subject:match("^%a+") then return end
  local cause = text:gsub('^%a+ ".-"', "")
  if cause:gsub('".-"', ""):find("payload") then part.site:at("payload"):raise(text) end
  local word = cause:match('"(.-)"') or cause:match("burst") and "bursts"
  local site = word and find_word(part.site, word) or part.site
  site:raise(text)
end

---@param definition tephra.fx.Definition
---@param message string
local function raise_engine_error(definition, message)
  for _, emitter in ipairs(definition.emitters) do
    for _, module in ipairs(emitter.modules) do raise_if_about(module, message) end
    raise_if_about(emitter, message)
  end
  raise_if_about(definition, message)
  error(message, 0)
end

---Has the engine check a module's payload and parameters, whether or not an effect uses it.
---@param module tephra.fx.ModuleType
local function check_module(module)
  local sample = modules.sample(module)
  local sound, fault = native.try({ name = "sample", emitters = { { modules = { sample } } } })
  if sound then return end
  raise_if_about(sample, fault)
  error(fault, 0)
end

---The engine lets go of the result when the change ends, unless it has been installed.
---@param node table An effect.
---@param overrides tephra.fx.Overrides
---@param sponsor tephra.fx.Pack? The last untrusted pack that wrote or changed it.
---@return tephra.fx.Definition
function compile.effect(node, overrides, sponsor)
  local consulted = assets.use(overrides)
  local definition = read_effect(node)
  definition.overrides, definition.sponsor = consulted, sponsor
  for _, override in order.pairs(consulted) do
    if override and not override.pack.trusted then definition.sponsor = definition.sponsor or override.pack end
  end
  compile.definitions[definition.id] = definition
  local layouts, fault = native.compile(definition)
  if not layouts then
    compile.release(definition.id)
    raise_engine_error(definition, fault)
  end
  for index, emitter in ipairs(definition.emitters) do stages.bind(emitter.modules, layouts[index]) end
  return definition
end

---@param definition tephra.fx.Definition
---@return boolean held Whether the engine still has it.
function compile.is_held(definition)
  return native.is_held(definition.user)
end

---Checks all that a pack has defined.
---@param pack tephra.fx.Pack
---@return tephra.fx.Edition[] effects
function compile.pack(pack)
  for _, node in ipairs(pack.defined.module) do check_module(nodes.origin(node).type) end
  for _, node in ipairs(pack.defined.emitter) do check_emitter_keys(Site.named(node, "emitter")) end
  local seen, editions, sponsor = {}, {}, not pack.trusted and pack or nil
  for index, node in ipairs(pack.defined.effect) do
    local definition = compile.effect(node, {}, sponsor)
    if seen[definition.name] then definition.site:fail("is already defined at " .. seen[definition.name]) end
    seen[definition.name] = places.show(definition.site.origin.place)
    editions[index] = { name = definition.name, pack = pack, node = node, definition = definition }
  end
  return editions
end

---@param id integer
function compile.release(id)
  compile.definitions[id] = nil
end

return compile
