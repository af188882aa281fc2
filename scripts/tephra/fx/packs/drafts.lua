-- A draft is the plain copy of a definition that a patch edits. It shares nothing that can be changed with the pack
-- that wrote the definition, and what is taken back from it shares nothing with the patch.
local assets = require("tephra.fx.packs.assets")
local meter = require("tephra.fx.sandbox.meter")
local nodes = require("tephra.fx.definitions.nodes")
local tables = require("tephra.fx.sandbox.tables")

local drafts = {}

---@class tephra.fx.Taking
---@field paths table<string, {owner: tephra.fx.Pack, path: string}> By the "pack:path" that `def` has for each.
---@field hooks table<function, {key: any, hook: function}> By their stand-ins in `def`.
---@field room integer Values that may still be taken back.

---@class tephra.fx.Draft: tephra.fx.Taking
---@field def table What the patch is given.
---@field kind tephra.fx.Kind
---@field patch tephra.fx.Patch

---@class tephra.fx.DraftTools
---@field named_list fun(list: table?): table Makes a list answer to the names of its items too.
---@field qualify fun(name: any): any Gives a bare name its pack, so that a bare one is always the patching pack's.

local SCALARS = { boolean = true, number = true, string = true }
local DEEPEST, MOST_VALUES = 32, 2 ^ 20
local VALUE_COST, NAME_COST = 16, 16 -- Operations.

---@param item any
---@return string? given, string? stem What an item is called, or else what it is named after.
local function name_of(item)
  local origin = nodes.origin(item)
  if not origin then
    local name = type(item) == "table" and rawget(item, "name")
    return type(name) == "string" and name or nil
  end
  if origin.kind == "instance" then return origin.label, origin.type.name end
  return type(rawget(item, "name")) == "string" and item.name or nil, "emitter"
end

---@param item any
---@param name string
local function set_name(item, name)
  if nodes.kind(item) == "instance" then
    nodes.origin(item).label = name
  elseif nodes.kind(item) == "emitter" or (type(item) == "table" and not nodes.origin(item)) then
    rawset(item, "name", name)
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
  if depth > DEEPEST or draft.room < 0 then
    error(("the definition holds itself, or is past %d values or %d levels"):format(MOST_VALUES, DEEPEST), 0)
  end
  local lent = draft.hooks[value]
  if lent and lent.key == key then return lent.hook end
  if type(value) ~= "table" or nodes.kind(value) == "module" then return value end
  local copy = {}
  for name, item in next, value do copy[name] = take(draft, item, name, depth + 1) end
  if not nodes.origin(value) then return copy end

  local node, origin = nodes.clone(value, copy)
  origin.paths = draft.paths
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

---@param draft tephra.fx.Draft
---@param value any
---@param key any
---@param within tephra.fx.Origin Of the innermost node.
---@return any
local function lend(draft, value, key, within)
  local path_keys = draft.kind.paths and draft.kind.paths[within.kind]
  if type(value) == "function" then
    local guarded = draft.kind.stand_in(value, key)
    draft.hooks[guarded] = { key = key, hook = value }
    return guarded
  elseif type(value) == "string" and path_keys and path_keys[key] then
    local owner, path = assets.owner(within, value)
    draft.paths[owner.name .. ":" .. path] = { owner = owner, path = path }
    return owner.name .. ":" .. path
  elseif type(value) ~= "table" or nodes.kind(value) == "module" then
    if SCALARS[type(value)] then return value end
    return nil
  end
  local copy = {}
  within = nodes.origin(value) or within
  for name, item in next, value do
    if SCALARS[type(name)] then copy[name] = lend(draft, item, name, within) end
  end
  if not nodes.origin(value) then return copy end

  local node, origin = nodes.clone(value, copy)
  origin.patch, origin.owner = draft.patch, draft.patch.pack
  return node
end

---Paths in a draft are "pack:path", so a bare one is always the patching pack's.
---@param kind tephra.fx.Kind
---@param node table One that has been checked.
---@param patch tephra.fx.Patch
---@return tephra.fx.Draft
function drafts.new(kind, node, patch)
  local origin = nodes.origin(node) --[[@as tephra.fx.Origin]]
  local draft = { kind = kind, patch = patch, paths = {}, hooks = {}, room = 0 }
  draft.def = lend(draft, node, nil, origin)
  local prefix = assets.home(origin).name .. ":"
  local function qualify(name)
    return type(name) == "string" and not name:find(":", 1, true) and prefix .. name or name
  end
  if kind.draft then kind.draft(draft.def, { named_list = named_list, qualify = qualify }) end
  return draft
end

---@param draft tephra.fx.Draft
---@return table node The draft as it stands, as nodes that no script holds.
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
