-- Checks an effect's nodes, and has the engine compile them. Types and names are checked here; the engine has the
-- last word on numbers and limits.
local Site = require("tephra.fx.definitions.site")
local blame = require("tephra.fx.sandbox.blame")
local effects = require("tephra.fx.hooks.effects")
local figures = require("tephra.fx.definitions.figures")
local looks = require("tephra.fx.definitions.looks")
local meshfiles = require("tephra.fx.definitions.meshfiles")
local modules = require("tephra.fx.definitions.modules")
local native = require("tephra.fx.native")
local nodes = require("tephra.fx.definitions.nodes")
local places = require("tephra.fx.places")
local rings = require("tephra.fx.definitions.rings")
local sequences = require("tephra.fx.definitions.sequences")
local stages = require("tephra.fx.stages")
local values = require("tephra.fx.definitions.values")

---@class tephra.fx.EffectKind: tephra.fx.Kind
local compile = { name = "effect", paths = { emitter = { settings = true }, instance = { mesh = true } } }
for kind, keys in pairs(looks.PATHS) do compile.paths[kind] = keys end
for kind, keys in pairs(figures.PATHS) do compile.paths[kind] = keys end

---A description in the shape of tephra_effect_desc.
---@class tephra.fx.EffectDefinition: tephra.fx.Definition
---@field params tephra.fx.Param[]
---@field params_by_name tephra.fx.Params
---@field emitters table[]
---@field liabilities table<function, tephra.fx.Liability>? Of its hooks.

local EFFECT_KEYS = {
  "name", "params", "emitters", "duration", "loop", "events", "priority", "sleep_distance",
  "on_start", "on_event", "on_finish", unpack(looks.EFFECT_KEYS),
}
local EMITTER_KEYS = {
  "name", "rate", "bursts", "per_meter", "duration", "loop", "max", "space", "prewarm", "modules", "lods", "render",
  "triggers", "delay", "after", "priority", "scalable",
}
local MAX_PARTICLES = 16777216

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
    part = sequences.read_part(site, params),
  }
  emitter.render, emitter.figure = figures.read(site:at("render"), params)
  return site.origin.ring and rings.complete(emitter, params) or emitter
end

---@param emitters table[]
---@return table<tephra.fx.Mesh, tephra.fx.Pack|false> meshes Each with the pack that its files are in.
local function meshes_of(emitters)
  local used = {}
  for _, emitter in ipairs(emitters) do
    for _, mesh in ipairs(emitter.figure and emitter.figure.meshes or {}) do used[mesh] = mesh.pack or false end
    for _, module in ipairs(emitter.modules) do
      if module.mesh then used[module.mesh] = module.mesh.pack or false end
    end
  end
  return used
end

---@param definition any
---@param overrides tephra.fx.Overrides
---@return boolean
function compile.is_current(definition, overrides)
  for mesh, pack in pairs(definition.meshes) do
    if pack and meshfiles.compare(mesh.versions, { pack = pack, overrides = overrides }) then return false end
  end
  return true
end

---@param site tephra.fx.Site
---@return table
function compile.read(site)
  site:only(EFFECT_KEYS)
  local params, by_name = values.params(site:at("params"), "effect")
  local emitters = site:at("emitters"):list(function(emitter) return read_emitter(emitter, by_name) end)
  return {
    params = params,
    params_by_name = by_name,
    emitters = emitters,
    meshes = meshes_of(emitters),
    sequence = sequences.read(site),
    look = looks.read_effect(site, by_name),
    on_start = site:at("on_start"):callback(),
    on_event = site:at("on_event"):callback(),
    on_finish = site:at("on_finish"):callback(),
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
  local site = word and (find_word(part.site, word) or part.figure and find_word(part.figure.site, word)) or part.site
  site:raise(text)
end

---@param definition tephra.fx.EffectDefinition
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

---@param definition tephra.fx.EffectDefinition
---@param edition tephra.fx.Edition?
function compile.compile(definition, edition)
  while edition and edition.idle do edition = edition.before end
  if edition and edition.patch then
    blame.assign(definition, edition.before.definition --[[@as tephra.fx.EffectDefinition]], edition.patch)
  end
  local layouts, fault = native.compile(definition)
  if not layouts then raise_engine_error(definition, fault) end
  for index, emitter in ipairs(definition.emitters) do stages.bind(emitter.modules, layouts[index]) end
end

---@param pack tephra.fx.Pack
function compile.review(pack)
  for _, node in ipairs(pack.defined.module) do check_module(nodes.origin(node).type) end
  for _, node in ipairs(pack.defined.emitter) do check_emitter_keys(Site.named(node, "emitter")) end
end

---@param def table
---@param tools tephra.fx.DraftTools
function compile.draft(def, tools)
  def.params, def.emitters = def.params or {}, tools.named_list(def.emitters)
  for _, emitter in ipairs(def.emitters) do
    if not nodes.origin(emitter).ring then emitter.modules = tools.named_list(emitter.modules) end
  end
end

---A patch may call the hook that it replaces, but must not pass it objects of its own, nor see what it returns.
---@param hook function
---@return function
function compile.stand_in(hook)
  return function(effect, event)
    if not effects.is_object(effect) then error("a hook must be passed the effect that yours was given", 0) end
    native.answer_for("it patched the hook, and called the one that it replaced")
    hook(effect, event ~= nil and effects.copy_event(event, effect) or nil)
  end
end

return compile
