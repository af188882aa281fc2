-- A node is what an fx.* constructor returns: a plain copy of what the script wrote. What it is and where it was
-- written hang on its metatable, which scripts cannot reach.
local meter = require("tephra.fx.sandbox.meter")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")

local nodes = {}

---@class tephra.fx.Origin
---@field kind string
---@field pack tephra.fx.Pack Whose names and paths it uses, and whose trust it has.
---@field place tephra.fx.Place
---@field type? tephra.fx.ModuleType For a module, or an instance of one.
---@field label? string
---@field patch? tephra.fx.Patch The one that was given this copy, and so answers for any fault in it.
---@field owner? tephra.fx.Pack Whose file a bare path in it names, if not `pack`'s.
---@field paths? table<string, {owner: tephra.fx.Pack, path: string}> What a patch's "pack:path" strings stood for.
---@field ring? boolean Whether an emitter is a ring emitter.

local NODE_COST, FIELD_COST = 150, 4 -- Operations.
local ORIGIN = {} -- A key that no script can spell.

---@param value any
---@return tephra.fx.Origin? origin Nil unless the value is a node.
function nodes.origin(value)
  local meta = type(value) == "table" and debug.getmetatable(value)
  return meta and rawget(meta, ORIGIN) or nil
end

---@param value any
---@return string?
function nodes.kind(value)
  local origin = nodes.origin(value)
  return origin and origin.kind
end

---Copies plain tables, so a script may go on changing its own. Nodes inside are shared.
---@param source table
---@param copies table<table, table>
---@return table
local function copy(source, copies)
  local result = {}
  copies[source] = result
  for key, value in next, source do
    meter.charge(FIELD_COST)
    local plain = type(value) == "table" and not nodes.origin(value)
    result[key] = plain and (copies[value] or copy(value, copies)) or value
  end
  return result
end

---@param origin tephra.fx.Origin
---@param fields table
---@param meta table
---@return table node
local function build(origin, fields, meta)
  meter.charge(NODE_COST)
  local place, caller, line = origin.place, native.pack_frame()
  place.tail = not (line == place.line and places.of_function(caller, line).file == place.file)
  meta[ORIGIN], meta.__metatable = origin, false
  return (setmetatable(copy(fields, {}), meta))
end

---@param kind string
---@param pack tephra.fx.Pack
---@param fields table
---@param meta? table Metamethods, in a table of this node's own.
---@return table node, tephra.fx.Origin origin
function nodes.new(kind, pack, fields, meta)
  local place = places.loading()
  if not place then error("effects and their parts can only be defined while a pack is loading", 0) end
  local origin = { kind = kind, pack = pack, place = place }
  local done, node = native.unfollowed(build, origin, fields, meta or {})
  if not done then error(node, 0) end
  return node, origin
end

---@param source table
---@return table
local function shallow_copy(source)
  local result = {}
  for key, value in next, source do
    meter.charge(FIELD_COST)
    result[key] = value
  end
  return result
end

---@param node table
---@param fields table
---@return table node, tephra.fx.Origin origin Of the same kind and from the same place, but with these fields.
function nodes.clone(node, fields)
  local meta = shallow_copy(debug.getmetatable(node))
  meta[ORIGIN] = shallow_copy(meta[ORIGIN])
  return setmetatable(shallow_copy(fields), meta), meta[ORIGIN]
end

return nodes
