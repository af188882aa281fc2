-- Turns a node of any kind into a definition that the engine has compiled.
local Site = require("tephra.fx.definitions.site")
local assets = require("tephra.fx.packs.assets")
local held = require("tephra.fx.definitions.held")
local kinds = require("tephra.fx.definitions.kinds")
local native = require("tephra.fx.native")
local nodes = require("tephra.fx.definitions.nodes")
local order = require("tephra.fx.sandbox.order")
local places = require("tephra.fx.places")

local definitions = {}

---What every kind's description has. It holds all that the engine points at.
---@class tephra.fx.Definition
---@field id integer
---@field kind tephra.fx.Kind
---@field name string
---@field source string "file:line".
---@field pack tephra.fx.Pack
---@field site tephra.fx.Site
---@field hooks table<string, tephra.fx.Running> Those that have run.
---@field overrides tephra.fx.Overrides What stood in for each of its assets.
---@field sponsor tephra.fx.Pack? The last untrusted pack to shape it. It brings limits, and pays for authorless hooks.
---@field meshes table<tephra.fx.Mesh, any>? Those that it uses.
---@field user userdata A tp_script_definition.
---@field [string] any What its kind adds.

local last_id = 0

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

---The engine lets go of the result when the change ends, unless it has been installed.
---@param node table
---@param overrides tephra.fx.Overrides
---@param sponsor tephra.fx.Pack? The last untrusted pack that wrote or changed it.
---@param edition tephra.fx.Edition? The one that it is for, unless it is the first compiling of a pack's own.
---@return tephra.fx.Definition
function definitions.compile(node, overrides, sponsor, edition)
  local kind, consulted = kinds.by_name[nodes.kind(node)], assets.use(overrides)
  local site = Site.named(node, kind.name)
  local pack = site.origin.pack
  local definition = kind.read(site, sponsor ~= nil) -- First, so that a misspelt "name" is not just a missing one.
  local name = full_name(site:at("name"), pack)
  last_id = last_id + 1
  definition.id, definition.kind, definition.name = last_id, kind, name
  definition.site, definition.pack, definition.source = site, pack, places.show(site.origin.place)
  definition.hooks, definition.overrides, definition.sponsor = {}, consulted, sponsor
  for _, override in order.pairs(consulted) do
    if override and not override.pack.trusted then definition.sponsor = definition.sponsor or override.pack end
  end
  held[definition.id] = definition
  local ok, fault = pcall(kind.compile, definition, edition)
  if ok then return definition end
  if not definitions.is_held(definition) then held[definition.id] = nil end
  error(fault, 0)
end

---@param definition tephra.fx.Definition
---@return boolean held Whether the engine has it.
function definitions.is_held(definition)
  return definition.user ~= nil and native.is_held(definition.user)
end

---Checks all that a pack has defined.
---@param pack tephra.fx.Pack
---@return tephra.fx.Edition[]
function definitions.of_pack(pack)
  for _, kind in ipairs(kinds.list) do
    if kind.review then kind.review(pack) end
  end
  local seen, editions, sponsor = {}, {}, not pack.trusted and pack or nil
  for index, node in ipairs(pack.defined.named) do
    local definition = definitions.compile(node, {}, sponsor)
    local name = definition.name
    if seen[name] then definition.site:fail("is already defined at " .. seen[name]) end
    seen[name] = definition.source
    editions[index] = { name = name, kind = definition.kind, pack = pack, node = node, definition = definition }
  end
  return editions
end

---@param id integer
function definitions.release(id)
  held[id] = nil
end

return definitions
