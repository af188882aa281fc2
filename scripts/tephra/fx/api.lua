-- Makes the table that `require("tephra")` gives to one pack. scripts/tephra/init.lua describes it for editors.
-- Constructors only record what they are given. It is checked once the whole pack has run.
local arguments = require("tephra.fx.definitions.arguments")
local hooks = require("tephra.fx.hooks")
local kinds = require("tephra.fx.definitions.kinds")
local meter = require("tephra.fx.sandbox.meter")
local modules = require("tephra.fx.definitions.modules")
local names = require("tephra.common.names")
local nodes = require("tephra.fx.definitions.nodes")
local places = require("tephra.fx.places")
local vectors = require("tephra.fx.stages.vectors")

local api = {}

local CHANGE_COST = 100 -- Operations.

local settings, check_count = arguments.settings, arguments.check_count

local INSTANCE_METHODS = {}

---@param instance any
---@param label any
---@return table instance
function INSTANCE_METHODS.label(instance, label)
  if nodes.kind(instance) ~= "instance" or type(label) ~= "string" or label:find("\0", 1, true) then
    error('a label is set with a colon and a string, as in fx.drag(1):label("air")', 0)
  end
  nodes.origin(instance).label = label
  return instance
end

---@param pack tephra.fx.Pack
---@param module tephra.fx.ModuleType
---@param ... any
---@return table
local function instantiate(pack, module, ...)
  local call = module.site and module.name or "fx." .. module.name
  check_count(call, 1, ...)
  if select("#", ...) == 1 and ... == nil then error(call .. " was given nil (is a variable misspelt?)", 0) end
  local fields = module.single and { value = ... } or settings(call, ...)
  local instance, origin = nodes.new("instance", pack, fields, { __index = INSTANCE_METHODS })
  origin.type = module
  return instance
end

---@param pack tephra.fx.Pack
---@param fields any
---@return table
local function define_module(pack, fields)
  local module
  local node, origin = nodes.new("module", pack, settings("fx.module", fields), {
    __call = function(_, ...) return instantiate(pack, module, ...) end,
  })
  module = modules.declare(node)
  origin.type = module
  table.insert(pack.defined.module, node)
  return node
end

---@param pack tephra.fx.Pack
---@param call string
local function check_unsealed(pack, call)
  if (pack.borrower or pack).sealed then error(call .. " cannot be used inside a patch or a hook", 0) end
end

---@param pack tephra.fx.Pack
---@param call string
---@param list table[]
---@param change table A patch or an override.
local function add_change(pack, call, list, change)
  check_unsealed(pack, call)
  meter.charge(CHANGE_COST)
  change.pack, change.place = pack, places.loading()
  list[#list + 1] = change
end

---@param fx table
---@param pack tephra.fx.Pack
local function add_modding(fx, pack)
  function fx.patch(name, fn)
    if type(name) ~= "string" or type(fn) ~= "function" then
      error('fx.patch takes a name and a function, as in fx.patch("base:fire", function(def) ... end)', 0)
    end
    local target = name:find(":", 1, true) and name or pack.name .. ":" .. name
    add_change(pack, "fx.patch", pack.defined.patch, { target = target, fn = fn })
  end

  function fx.patch_all(kind, fn)
    if type(kind) ~= "string" or type(fn) ~= "function" then
      error('fx.patch_all takes a kind and a function, as in fx.patch_all("effect", function(def) ... end)', 0)
    elseif not kinds.by_name[kind] then
      error(("fx.patch_all has no kind %s%s"):format(names.describe(kind), names.suggest(kind, kinds.by_name)), 0)
    end
    add_change(pack, "fx.patch_all", pack.defined.patch, { kind = kinds.by_name[kind], fn = fn })
  end

  function fx.override(target, path)
    if type(target) ~= "string" or type(path) ~= "string" then
      error('fx.override takes two paths, as in fx.override("base:textures/flame.png", "blue_flame.png")', 0)
    end
    add_change(pack, "fx.override", pack.defined.override, { target = target, path = path })
  end
end

---@param pack tephra.fx.Pack
---@return table fx
function api.new(pack)
  local fx = { vec3 = vectors.library("vec3").make }

  for name, module in pairs(modules.builtins) do
    fx[name] = function(...) return instantiate(pack, module, ...) end
  end
  for _, kind in ipairs(kinds.list) do
    fx[kind.name] = function(fields)
      local node = nodes.new(kind.name, pack, settings("fx." .. kind.name, fields))
      check_unsealed(pack, "fx." .. kind.name)
      table.insert(pack.defined.named, node)
      return node
    end
    if kind.furnish then kind.furnish(fx, pack) end
  end
  for _, kind in ipairs({ "emitter", "sprite", "ribbon", "trail", "beam", "mesh", "curve" }) do
    fx[kind] = function(fields)
      local node = nodes.new(kind, pack, settings("fx." .. kind, fields))
      if pack.defined[kind] then table.insert(pack.defined[kind], node) end
      return node
    end
  end

  function fx.ring_emitter(fields)
    local node, origin = nodes.new("emitter", pack, settings("fx.ring_emitter", fields))
    origin.ring = true
    table.insert(pack.defined.emitter, node)
    return node
  end

  function fx.policy(fields)
    local node = nodes.new("policy", pack, settings("fx.policy", fields))
    check_unsealed(pack, "fx.policy")
    table.insert(pack.defined.policy, node)
  end

  add_modding(fx, pack)
  hooks.furnish(fx, pack)

  function fx.module(fields) return define_module(pack, fields) end
  function fx.param(name) return (nodes.new("param", pack, { name = name })) end

  function fx.point(...)
    check_count("fx.point", 1, ...)
    return (nodes.new("point", pack, { value = ... }))
  end

  function fx.range(...)
    local min, max = ...
    if select("#", ...) ~= 2 then error("fx.range takes two values, as in fx.range(1, 2)", 0) end
    return (nodes.new("range", pack, { min = min, max = max }))
  end

  return setmetatable(fx, {
    __metatable = false,
    __index = function(_, key) error(("tephra has no %s%s"):format(names.describe(key), names.suggest(key, fx)), 0) end,
  })
end

return api
