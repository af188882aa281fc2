-- A draft is the plain copy of a definition that a patch edits. It shares nothing that can be changed with the pack
-- that wrote the definition, and what is taken back from it shares nothing with the patch.
local assets = require("tephra.fx.assets")
local effects = require("tephra.fx.effects")
local meter = require("tephra.fx.meter")
local nodes = require("tephra.fx.nodes")
local tables = require("tephra.fx.tables")

local drafts = {}

---@class tephra.fx.Taking
---@field paths table<string, {owner: tephra.fx.Pack, path: string}> By the "pack:path" that `def` has for each.
---@field hooks table<function, {key: any, hook: function}> By their stand-ins in `def`.
---@field room integer Values that may still be taken back.

---@class tephra.fx.Draft: tephra.fx.Taking
---@field def table What the patch is given.
---@field patch tephra.fx.Patch

local PATH_KEYS = { sprite = "texture", emitter = "settings" }
local SCALARS = { boolean = true, number = true, string = true }
local DEEPEST, MOST_VALUES = 32, 2 ^ 20
local VALUE_COST, NAME_COST = 16, 16 -- Operations.

---@param item any
---@return string? given, string? stem What an emitter or a module is called, or else what it is named after.
local function name_of(item)
  local origin = nodes.origin(item)
  if not origin then return nil end
  if origin.kind == "instance" then return origin.label, origin.type.name end
  return type(rawget(item, "name")) == "string" and item.name or nil, "emitter"
end

---@param item any
---@param name string
local function set_name(item, name)
  if nodes.kind(item) == "instance" then
    nodes.origin(item).label = name
  elseif nodes.kind(item) == "emitter" then
    item.name = name
  end
end

---As the engine does it: given names are claimed first, and the rest count up from their stems.
---@param list table
---@return table<string, integer> positions
local function positions_by_name(list)
  local positions, numbers = {}, {}
  for index, item in ipairs(list) do
    meter.charge(NAME_COST)
    if name_of(item) then positions[name_of(item)] = index end
  end
  for index, item in ipairs(list) do
    local given, stem = name_of(item)
    local name = not given and stem
    while stem and positions[name] do
      numbers[stem] = (numbers[stem] or 1) + 1
      name = ("%s_%d"):format(stem, numbers[stem])
    end
    if name then positions[name] = index end
  end
  return positions
end

---@param draft tephra.fx.Taking
---@param value any
---@param key any
---@param depth integer
---@return any
local function take(draft, value, key, depth)
  meter.charge(VALUE_COST)
  draft.room = draft.room - 1
  if depth > DEEPEST or draft.room < 0 then error("the definition holds itself, or is far too large", 0) end
  local lent = draft.hooks[value]
  if lent and lent.key == key then return lent.hook end
  if type(value) ~= "table" or nodes.kind(value) == "module" then return value end
  local copy = {}
  for name, item in next, value do copy[name] = take(draft, item, name, depth + 1) end
  if not nodes.origin(value) then return copy end

  local node, origin = nodes.clone(value, copy)
  local path_key = PATH_KEYS[origin.kind]
  local known = draft.paths[rawget(node, path_key or "")]
  if known and path_key then origin.owner, node[path_key] = known.owner, known.path end
  return node
end

local NAMED_LIST = { __metatable = false }

---@param list table
---@param key any
---@return any
function NAMED_LIST.__index(list, key)
  return type(key) == "string" and rawget(list, positions_by_name(list)[key] or key) or nil
end

---Assigning to a name replaces that item or adds one, and nil removes it.
---@param list table
---@param key any
---@param item any
function NAMED_LIST.__newindex(list, key, item)
  local index = type(key) == "string" and positions_by_name(list)[key]
  if type(key) ~= "string" then
    rawset(list, key, item)
  elseif item ~= nil then
    if (name_of(item) or key) ~= key then -- It keeps its own name wherever else it is.
      item = take({ paths = {}, hooks = {}, room = MOST_VALUES }, item, nil, 0)
    end
    set_name(item, key)
    local modules = nodes.kind(item) == "emitter" and rawget(item, "modules")
    if type(modules) == "table" and not debug.getmetatable(modules) then setmetatable(modules, NAMED_LIST) end
    rawset(list, index or #list + 1, item)
  elseif index then
    tables.remove(list, index)
  end
end

---Each item keeps its name from here on, whatever a patch puts before it, and so keeps its live particles.
---@param list table?
---@return table
local function named_list(list)
  list = list or {}
  for name, index in pairs(positions_by_name(list)) do set_name(list[index], name) end
  return setmetatable(list, NAMED_LIST)
end

---A patch may call the hook that it replaces, but must not pass it objects of its own, nor see what it returns.
---@param hook function
---@return function
local function stand_in(hook)
  return function(effect, event)
    if not effects.is_object(effect) then error("a hook must be passed the effect that yours was given", 0) end
    hook(effect, event ~= nil and effects.copy_event(event, effect) or nil)
  end
end

---@param draft tephra.fx.Draft
---@param value any
---@param key any
---@return any
local function lend(draft, value, key)
  if type(value) == "function" then
    local guarded = stand_in(value)
    draft.hooks[guarded] = { key = key, hook = value }
    return guarded
  elseif type(value) ~= "table" or nodes.kind(value) == "module" then
    if SCALARS[type(value)] then return value end
    return nil
  end
  local copy = {}
  for name, item in next, value do
    if SCALARS[type(name)] then copy[name] = lend(draft, item, name) end
  end
  if not nodes.origin(value) then return copy end

  local node, origin = nodes.clone(value, copy)
  local path_key = PATH_KEYS[origin.kind]
  if path_key and node[path_key] then
    local owner, path = assets.owner(origin, node[path_key])
    node[path_key] = owner.name .. ":" .. path
    draft.paths[node[path_key]] = { owner = owner, path = path }
  end
  origin.patch, origin.owner = draft.patch, draft.patch.pack
  return node
end

---Paths in a draft are "pack:path", so a bare one is always the patching pack's.
---@param effect table A node that has been checked.
---@param patch tephra.fx.Patch
---@return tephra.fx.Draft
function drafts.new(effect, patch)
  local draft = { patch = patch, paths = {}, hooks = {}, room = 0 }
  local def = lend(draft, effect)
  def.params, def.emitters = def.params or {}, named_list(def.emitters)
  for _, emitter in ipairs(def.emitters) do
    if not nodes.origin(emitter).ring then emitter.modules = named_list(emitter.modules) end
  end
  draft.def = def
  return draft
end

---@param draft tephra.fx.Draft
---@return table effect The draft as it stands, as nodes that no script holds.
function drafts.finish(draft)
  draft.room = MOST_VALUES
  return take(draft, draft.def, nil, 0)
end

---@param a any
---@param b any
---@return boolean same Whether two results of `finish` define the same.
function drafts.same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return rawequal(a, b) end
  local from, to = nodes.origin(a) or {}, nodes.origin(b) or {}
  if from.place ~= to.place or from.label ~= to.label or from.owner ~= to.owner then return false end
  for key, value in next, a do
    if not drafts.same(value, rawget(b, key)) then return false end
  end
  for key in next, b do
    if rawget(a, key) == nil then return false end
  end
  return true
end

return drafts
