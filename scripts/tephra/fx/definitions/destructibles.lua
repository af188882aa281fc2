-- The kind of definition that fx.destructible makes. Types and names are checked here; the engine has the last word on
-- numbers.
local arguments = require("tephra.fx.definitions.arguments")
local assets = require("tephra.fx.packs.assets")
local meshes = require("tephra.fx.definitions.meshes")
local meshfiles = require("tephra.fx.definitions.meshfiles")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local nodes = require("tephra.fx.definitions.nodes")
local order = require("tephra.fx.sandbox.order")
local subjects = require("tephra.fx.hooks.subjects")

---@class tephra.fx.DestructibleKind: tephra.fx.Kind
local destructibles = {
  name = "destructible",
  paths = {
    destructible = { mesh = true, fragments = true }, box_mesh = { texture = true }, voronoi = { texture = true },
  },
}

local HOOKS = { "on_damage", "on_break", "on_detach", "on_settle" }
local KEYS = {
  "name", "mesh", "fragments", "health", "density", "friction", "restitution", "impulse", "tumble", "collide_fragments",
  "lifespan", "ending", "cull_distance", "partial", "fragment", "overrides", "effects", unpack(HOOKS),
}

-- Each setting's name in tephra_destructible_desc, by the table that it is written in.
local PLAIN = {
  health = "health", density = "density", friction = "friction", restitution = "restitution", tumble = "tumble",
  collide_fragments = "collide_fragments", lifespan = "lifespan", cull_distance = "cull_distance",
}
local GROUPS = {
  impulse = { strength = "impulse_strength", radius = "impulse_radius", as_velocity = "impulse_as_velocity" },
  partial = {
    radius = "partial_radius", damage_to_impulse = "damage_to_impulse", max_impulse = "max_impulse",
    support = "support",
  },
}
local EFFECT_COUNT, MAX_EFFECT_COUNT = 4, 64
local DEFAULTS = native.destructible_defaults()

---@param site tephra.fx.Site
---@param members table<string, string>
---@param settings table<string, number|boolean>
local function read_settings(site, members, settings)
  for key, member in order.pairs(members) do
    local item = site:at(key)
    local read = type(DEFAULTS[member]) == "boolean" and item.boolean or item.number
    settings[member] = read(item)
  end
end

---@param site tephra.fx.Site
---@return table? rules
local function read_rules(site)
  site:only({ "health", "mass_scale", "ignore_damage", "only_on_full_destruction" })
  return site.value and {
    health = site:at("health"):number(),
    mass_scale = site:at("mass_scale"):number(),
    ignore_damage = site:at("ignore_damage"):boolean(),
    only_on_full_destruction = site:at("only_on_full_destruction"):boolean(),
  }
end

---The more letters a pattern fixes, the later it applies. After that, the fewer stars it has.
---@param a table
---@param b table
---@return boolean
local function applies_before(a, b)
  if a.letters ~= b.letters then return a.letters < b.letters end
  if a.stars ~= b.stars then return a.stars > b.stars end
  return a.pattern < b.pattern
end

---@param site tephra.fx.Site
---@return table[] overrides A later one wins.
local function read_overrides(site)
  local list = {}
  for index, pattern in ipairs(site:keys("a table by fragment name")) do
    local item = site:at(pattern, ("overrides[%s]"):format(names.describe(pattern)))
    if type(pattern) ~= "string" or pattern:find("\0", 1, true) then
      item:fail('needs a name or a pattern, as in { ["Base*"] = { ignore_damage = true } }')
    end
    local rules = read_rules(item) --[[@as table]]
    rules.pattern, rules.letters, rules.stars = pattern, #pattern:gsub("[*?]", ""), select(2, pattern:gsub("%*", ""))
    list[index] = rules
  end
  table.sort(list, applies_before)
  return list
end

---@param site tephra.fx.Site
---@return table description In the shape of tephra_fragment_effect.
local function read_effect(site)
  site:only({ "effect", "fragments", "count", "duration", "upright" })
  local name = site:at("effect"):required():string() --[[@as string]]
  return {
    site = site:at("effect"),
    effect = name:find(":", 1, true) and name or assets.home(site.origin).name .. ":" .. name,
    fragments = site:at("fragments"):string(),
    count = site:at("count"):whole(0, MAX_EFFECT_COUNT) or EFFECT_COUNT,
    duration = site:at("duration"):number(),
    upright = site:at("upright"):boolean(),
  }
end

---@param site tephra.fx.Site
---@return table<string, number|boolean>
local function read_all_settings(site)
  local settings = { partial = site.value.partial and true }
  read_settings(site, PLAIN, settings)
  for name, members in order.pairs(GROUPS) do
    local group = site:at(name)
    if group.value ~= nil and not (name == "partial" and type(group.value) == "boolean") then
      group:only(order.keys(members))
      read_settings(group, members, settings)
    end
  end
  return settings
end

---@param site tephra.fx.Site
---@param confined boolean
---@return table
function destructibles.read(site, confined)
  site:only(KEYS)
  local whole = meshes.read(site:at("mesh"), confined)
  local pieces = meshes.read(site:at("fragments"), confined, whole or false)
  if not (whole or pieces) then site:fail('needs a mesh, such as "crate.glb" or fx.box_mesh { 1, 1, 1 }') end
  ---@type table<string, any>
  local definition = {
    mesh = whole and whole.handle,
    fragments = pieces and pieces.handle,
    meshes = {}, -- Each with the pack that its files are in, or false.
    ending = site:at("ending"):choice({ "shrink", "fade" }),
    settings = read_all_settings(site),
    fragment = read_rules(site:at("fragment")),
    by_pattern = read_overrides(site:at("overrides")),
    effects = site:at("effects"):list(read_effect),
  }
  for _, mesh in pairs({ whole, pieces }) do definition.meshes[mesh] = mesh.pack or false end
  for _, hook in ipairs(HOOKS) do definition[hook] = site:at(hook):callback() end
  return definition
end

---@param site tephra.fx.Site The definition's.
---@param cause string From the engine, as in "the impulse's radius must be 0 or more".
---@return tephra.fx.Site site The nearest to the setting that it speaks of.
local function find_setting(site, cause)
  local key, group = cause:match("([%w_]+) must be"), cause:match("(%a+)'s ")
  group = group or GROUPS.partial[key] and "partial"
  if group == "fragment" and (site.value.fragment or {})[key] == nil then return site:at("overrides") end
  site = group and type(site.value[group]) == "table" and site:at(group) or site
  return key and site.value[key] ~= nil and site:at(key) or site
end

---@param definition any
function destructibles.compile(definition)
  local compiled, fault = native.compile_destructible(definition)
  if compiled then return end
  local cause = fault:match('destructible ".*": (.*)$') or error(fault, 0)
  find_setting(definition.site, cause):raise(("%s: %s"):format(definition.site.subject, cause))
end

---What belongs to another pack, or to the host, need not exist until a fragment comes loose.
---@param definition any
---@param editions table<string, tephra.fx.Edition>
function destructibles.link(definition, editions)
  for _, entry in ipairs(definition.effects) do
    local site, edition = entry.site, editions[entry.effect]
    local prefix = assets.home(site.origin).name .. ":"
    if edition and edition.kind.name ~= "effect" or not edition and entry.effect:sub(1, #prefix) == prefix then
      local known = {}
      for name, other in pairs(editions) do
        local bare = entry.effect ~= site.value and name:sub(1, #prefix) == prefix and name:sub(#prefix + 1)
        known[bare or name] = other.kind.name == "effect" or nil
      end
      site:fail(("cannot be %s: there is no such effect%s"):format(names.describe(site.value),
        names.suggest(site.value, known)))
    end
  end
end

---@param definition any
---@param overrides tephra.fx.Overrides
---@return boolean
function destructibles.is_current(definition, overrides)
  for mesh, pack in pairs(definition.meshes) do
    if pack and meshfiles.compare(mesh.versions, { pack = pack, overrides = overrides }) then return false end
  end
  return true
end

---@param fx table
---@param pack tephra.fx.Pack
function destructibles.furnish(fx, pack)
  for _, part in ipairs({ "box_mesh", "voronoi" }) do
    fx[part] = function(...)
      arguments.check_count("fx." .. part, 1, ...)
      return (nodes.new(part, pack, arguments.settings("fx." .. part, ...)))
    end
  end
end

---@param into table
---@param members table<string, string>
local function fill(into, members)
  for key, member in pairs(members) do
    local default = DEFAULTS[member]
    if into[key] == nil then into[key] = type(default) == "number" and tonumber(("%.7g"):format(default)) or default end
  end
end

---A patch finds the defaults filled in, so that it can scale a setting without asking whether it was given.
---@param def table
---@param tools tephra.fx.DraftTools
function destructibles.draft(def, tools)
  def.effects = def.effects or {}
  for _, entry in ipairs(def.effects) do entry.effect = tools.qualify(entry.effect) end
  def.impulse, def.fragment, def.overrides = def.impulse or {}, def.fragment or {}, def.overrides or {}
  def.partial = def.partial == true and {} or def.partial
  fill(def, PLAIN)
  for name, members in pairs(GROUPS) do
    if def[name] then fill(def[name], members) end
  end
end

---A patch may call the hook that it replaces, but must not pass it objects of its own, nor see what it returns.
---@param hook function
---@param key string
---@return function
function destructibles.stand_in(hook, key)
  local view = key == "on_detach" and subjects.fragment or key ~= "on_settle" and subjects.hit or nil
  return function(object, detail)
    if not subjects.is_like(object, subjects.object) then
      error("a hook must be passed the object that yours was given", 0)
    end
    native.answer_for("it patched the hook, and called the one that it replaced")
    hook(object, view and (subjects.is_like(detail, view) and detail or native.keep(view)))
  end
end

return destructibles
