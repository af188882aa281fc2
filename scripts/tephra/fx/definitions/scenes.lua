-- fx.scene. A scene may have a hundred thousand actors, so a sound one is checked where it lies: no site is made for
-- it, and it is copied only if the engine needs something of it in another form.
local assets = require("tephra.fx.packs.assets")
local forms = require("tephra.common.forms")
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local nodes = require("tephra.fx.definitions.nodes")
local order = require("tephra.fx.sandbox.order")
local values = require("tephra.fx.definitions.values")

---@type tephra.fx.Kind
local scenes = { name = "scene" } ---@diagnostic disable-line: missing-fields

local TYPES = { "effect", "destructible", "scene" }
local STATES = { "unloaded", "loaded", "activated" }
local GRID_KEYS = { "cell_size", "range", "margin" }
local ACTOR_COST, ITEM_COST, BYTES_IN_AN_OPERATION = 48, 4, 16 -- Operations.
local DEEPEST, NONE = 32, {}

---@class tephra.fx.SceneReading
---@field site tephra.fx.Site The scene's.
---@field prefix string Of a bare name.
---@field kinds table<string, string> Full names, by how they are written.
---@field uses table<string, tephra.fx.Site> Where each "type name" is first used.

---@param value any
---@return string? fault
local function check_text(value)
  if type(value) ~= "string" then return "must be a string, not " .. names.describe(value) end
  meter.charge(#value / BYTES_IN_AN_OPERATION)
  return value:find("\0", 1, true) and "cannot hold a zero byte" or nil
end

---@param value any
---@return boolean
local function is_plain(value)
  return type(value) == "table" and not nodes.origin(value)
end

---@param x number?
---@param y any
---@param z any
---@param w any
---@return string? fault Of what a reader of forms returned.
local function check_numbers(x, y, z, w)
  if not x then return y end
  return x * 0 + y * 0 + z * 0 + (w or 0) * 0 ~= 0 and "must be finite" or nil
end

---@param value any
---@return string? fault
local function check_boolean(value)
  return type(value) ~= "boolean" and "must be true or false, not " .. names.describe(value) or nil
end

---@param value any
---@return string? fault
local function check_names(value)
  local wanted = 'must be a list of names, as in { "one", "two" }'
  if not is_plain(value) then return wanted .. ", not " .. names.describe(value) end
  local count = 0
  for _ in next, value do count = count + 1 end
  meter.charge(ITEM_COST * count)
  for index = 1, count do
    if check_text(value[index]) then return wanted end
  end
  return nil
end

---@param value any
---@return string? fault
local function check_table(value)
  return not is_plain(value) and "must be a table by name, not " .. names.describe(value) or nil
end

---@param value any
---@return string? fault
local function check_bounds(value)
  if not is_plain(value) then return "must be { min = ..., max = ... }, not " .. names.describe(value) end
  for key in next, value do
    if key ~= "min" and key ~= "max" then
      return ("has no corner %s%s"):format(names.describe(key), names.suggest(key, { "min", "max" }))
    end
  end
  local x, y, z = forms.vector(value.min)
  local fault = check_numbers(x, y, z)
  if fault then return "min " .. fault end
  local right, top, back = forms.vector(value.max)
  fault = check_numbers(right, top, back)
  if fault then return "max " .. fault end
  return (x > right or y > top or z > back) and "has a min above its max" or nil
end

---@type table<string, fun(value: any): string?>
local CHECKS = {
  name = check_text, effect = check_text, destructible = check_text, scene = check_text, grid = check_text,
  always_loaded = check_boolean, disabled = check_boolean, layers = check_names, references = check_names,
  params = check_table, overrides = check_table, bounds = check_bounds,
  position = function(value) return check_numbers(forms.vector(value)) end,
  rotation = function(value) return check_numbers(forms.rotation(value)) end,
  scale = function(value)
    local sound = type(value) == "number" and value >= 1e-6 and value <= 1e6
    return not sound and "must be a number from 1e-06 to 1e+06, not " .. names.describe(value) or nil
  end,
}
local ACTOR_KEYS, OVERRIDE_KEYS = {}, {}
for key in pairs(CHECKS) do
  ACTOR_KEYS[#ACTOR_KEYS + 1], OVERRIDE_KEYS[#OVERRIDE_KEYS + 1] = key, key ~= "name" and key or nil
end

---@param actor any
---@return boolean
local function is_sound(actor)
  meter.charge(ACTOR_COST)
  if not is_plain(actor) then return false end
  for key, value in next, actor do
    if not CHECKS[key] or CHECKS[key](value) then return false end
  end
  return true
end

---Raises the first fault, in an order that is the same in every process.
---@param site tephra.fx.Site
---@param valid string[]
local function explain(site, valid)
  site:only(valid)
  for key, value in order.pairs(site.value) do
    local fault = CHECKS[key](value)
    if fault then site:at(key):fail(fault) end
  end
end

---@param list tephra.fx.Site
---@param key any
---@return tephra.fx.Site
local function site_of(list, key)
  local site = list:at(key)
  local name = type(key) == "number" and is_plain(site.value) and site.value.name
  if type(name) == "string" then
    site.subject, site.name = ("actor %s of %s"):format(names.describe(name), site.subject), ""
  end
  return site
end

---@param self tephra.fx.SceneReading
---@param list tephra.fx.Site
---@param key any
---@return string? type
local function read_kind(self, list, key)
  local actor, found = list.value[key], nil
  for _, type in ipairs(TYPES) do
    local written = actor[type]
    if written and found then site_of(list, key):at(type):fail(("cannot be given with `%s`"):format(found)) end
    if written and not self.uses[type .. " " .. written] then
      self.kinds[written] = written:find(":", 1, true) and written or self.prefix .. written
      self.uses[type .. " " .. written] = site_of(list, key):at(type)
    end
    found = written and type or found
  end
  return found
end

---@param site tephra.fx.Site
---@return table[] arguments
local function read_params(site)
  local list = {}
  for index, name in ipairs(site:keys("a table by name")) do
    local item = site:at(name)
    if check_text(name) then item:fail("needs a name, as in { density = 200 }") end
    local kind = values.type_of(item.value)
    if not kind or nodes.origin(item.value) then item:expected("a number, boolean, vector or colour") end
    local numbers, fault = values.numbers(item.value, kind --[[@as string]])
    list[index] = { name = name, value = numbers or item:fail(fault --[[@as string]]) }
  end
  return list
end

---@param list tephra.fx.Site
---@param key any
---@return table actor A copy, with its rotation and params as the engine takes them.
local function convert(list, key)
  local copy = {}
  for name, value in next, list.value[key] do copy[name] = value end
  copy.rotation = copy.rotation and { forms.rotation(copy.rotation) }
  copy.params = copy.params and read_params(site_of(list, key):at("params"))
  return copy
end

---An override of a nested scene may have overrides of its own, which come to longer paths.
---@param self tephra.fx.SceneReading
---@param site tephra.fx.Site
---@param path string
---@param into table[]
---@return table[] into
local function read_overrides(self, site, path, into)
  if #site.path > 2 * DEEPEST then site:fail("are nested too deeply") end
  for _, name in ipairs(site:keys("a table by name")) do
    local item = site:at(name)
    if check_text(name) then item:fail("needs an actor's name, as in { lamp = { scale = 2 } }") end
    if not is_sound(item.value) or item.value.name then explain(item, OVERRIDE_KEYS) end
    read_kind(self, site, name)
    local override = convert(site, name)
    override.name, override.overrides, into[#into + 1] = path .. name, nil, override
    read_overrides(self, item:at("overrides"), path .. name .. "/", into)
  end
  return into
end

---@type table<tephra.fx.Pack, table<string, table<string, integer[]>>> By pack, then file, then name.
local name_lines = setmetatable({}, { __mode = "k" })

---@param text string
---@return table<string, integer[]> lines On which each `name = "..."` is written.
local function list_names(text)
  meter.charge(#text / BYTES_IN_AN_OPERATION)
  local lines, line = {}, 0
  for row in text:gmatch("([^\n]*)\n?") do
    line = line + 1
    local name = row:match("name%s?=%s?[\"']([^\"']*)")
    if name then
      lines[name] = lines[name] or {}
      table.insert(lines[name], line)
    end
  end
  return lines
end

---For what only loading finds, such as a dangling reference. A site's search would read the file for each actor.
---@param origin tephra.fx.Origin The scene's.
---@param name string
---@return string? source Nil unless the name is written out, in or after the call.
local function find_source(origin, name)
  if origin.patch then return nil end
  local files, file = name_lines[origin.pack] or {}, origin.place.file
  name_lines[origin.pack], files[file] = files, files[file] or list_names(origin.pack.sources[file] or "")
  for _, line in ipairs(files[file][name] or NONE) do
    meter.charge(1)
    if line >= origin.place.line then return ("%s:%d"):format(file, line) end
  end
  return nil
end

---@param self tephra.fx.SceneReading
---@param list tephra.fx.Site
---@param index integer
---@return table actor
local function read_actor(self, list, index)
  local actor = list.value[index]
  if not is_sound(actor) then explain(site_of(list, index), ACTOR_KEYS) end
  if not actor.name then site_of(list, index):at("name"):required() end
  if actor.name == "" or actor.name:find("/", 1, true) then
    site_of(list, index):at("name"):fail('cannot be empty, or hold a "/"')
  end
  local type = read_kind(self, list, index)
  if not type then site_of(list, index):fail("needs an `effect`, a `destructible` or a `scene`") end
  local stray = type ~= "effect" and actor.params and "params" or type ~= "scene" and actor.overrides and "overrides"
    or type == "scene" and actor.bounds and "bounds"
  if stray then site_of(list, index):at(stray):fail(("cannot be given with `%s`"):format(type)) end

  local source = (actor.references or actor.layers or actor.grid or actor.params or type == "scene")
    and find_source(self.site.origin, actor.name)
  if not (source or actor.rotation or actor.params or actor.overrides) then return actor end
  local copy = convert(list, index)
  copy.source = source
  copy.overrides = actor.overrides and read_overrides(self, site_of(list, index):at("overrides"), "", {})
  return copy
end

---@param self tephra.fx.SceneReading
---@param list tephra.fx.Site
---@return table[]
local function read_actors(self, list)
  local actors, taken = {}, {}
  for index, key in ipairs(list:keys("a list, inside { }")) do
    if key ~= index then list:list(list.required) end
    actors[index] = read_actor(self, list, index)
    if taken[actors[index].name] then site_of(list, index):fail("has the same name as another") end
    taken[actors[index].name] = true
  end
  return actors
end

---@param site tephra.fx.Site
---@param read fun(item: tephra.fx.Site): table
---@param example string
---@return table[] items Each with its `name`.
local function read_named(site, read, example)
  local items = {}
  for index, name in ipairs(site:keys("a table by name")) do
    if check_text(name) then site:at(name):fail("needs a name, as in " .. example) end
    items[index] = read(site:at(name))
    items[index].name = name
  end
  return items
end

---@param site tephra.fx.Site
---@return table
local function read_grid(site)
  site:only(GRID_KEYS)
  local grid = {}
  for _, key in ipairs(GRID_KEYS) do
    local least, number = key == "cell_size" and 0.001 or 0, site:at(key):number()
    if number and (number < least or number > 1e38) then
      site:at(key):expected(("finite, and %g or more"):format(least))
    end
    grid[key] = number
  end
  return grid
end

---@param site tephra.fx.Site
---@return table
local function read_layer(site)
  return { state = site:choice(STATES) }
end

---@param site tephra.fx.Site
---@return table
function scenes.read(site)
  site:only({ "name", "grids", "layers", "actors" })
  local self = { site = site, prefix = assets.home(site.origin).name .. ":", kinds = {}, uses = {} }
  return {
    grids = read_named(site:at("grids"), read_grid, "{ main = { range = 256 } }"),
    layers = read_named(site:at("layers"), read_layer, '{ night = "unloaded" }'),
    actors = read_actors(self, site:at("actors")),
    kinds = self.kinds, uses = self.uses, prefix = self.prefix,
  }
end

---@param definition any
function scenes.compile(definition)
  local compiled, fault = native.compile_scene(definition)
  definition.actors = nil
  if not compiled then error(fault, 0) end
end

---What belongs to another pack, or to the host, need not exist until the scene is loaded.
---@param definition any
---@param editions table<string, tephra.fx.Edition>
function scenes.link(definition, editions)
  for use, site in order.pairs(definition.uses) do
    local type, name = use:match("^%a+"), definition.kinds[site.value]
    if editions[name] and editions[name].kind.name ~= type then
      site:fail(("cannot be %s, which is made by fx.%s"):format(names.describe(site.value), editions[name].kind.name))
    elseif not editions[name] and name:sub(1, #definition.prefix) == definition.prefix then
      local known = {}
      for other, edition in pairs(editions) do
        local own = name ~= site.value and other:sub(1, #definition.prefix) == definition.prefix
        if edition.kind.name == type then known[own and other:sub(#definition.prefix + 1) or other] = true end
      end
      site:fail(("cannot be %s: there is none%s"):format(names.describe(site.value), names.suggest(site.value, known)))
    end
  end
end

---@param actors table
---@param qualify fun(name: any): any
local function qualify_all(actors, qualify)
  for _, actor in next, actors do
    for _, type in ipairs(TYPES) do actor[type] = qualify(actor[type]) end
    if actor.overrides then qualify_all(actor.overrides, qualify) end
  end
end

---@param def table
---@param tools tephra.fx.DraftTools
function scenes.draft(def, tools)
  def.grids, def.layers, def.actors = def.grids or {}, def.layers or {}, tools.named_list(def.actors)
  def.grids.main = def.grids.main or {}
  qualify_all(def.actors, tools.qualify)
end

return scenes
