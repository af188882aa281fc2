-- Checks what a hook passes to fx.play, its kin and an effect's methods, and puts it in the shape that native.act and
-- native.affect read.
local clear = require("table.clear")
local forms = require("tephra.common.forms")
local names = require("tephra.common.names")
local order = require("tephra.fx.sandbox.order")
local subjects = require("tephra.fx.hooks.subjects")
local values = require("tephra.fx.definitions.values")

local requests = {}

local MAX_PARAMS = 32
local MOST_SPARES = 64
local LISTS = { "position", "point", "origin", "normal", "velocity", "rotation" } -- The keys that hold components.

local spare_requests, spare_lists = {}, {}

---@param spares table[]
---@return table empty
local function take(spares)
  return table.remove(spares) or {}
end

---@param spares table[]
---@param used table?
local function give(spares, used)
  if not used or #spares == MOST_SPARES then return end
  clear(used)
  spares[#spares + 1] = used
end

---Takes back one that has been served, so that a hook's calls make no garbage.
---@param request table
function requests.recycle(request)
  for _, key in ipairs(LISTS) do give(spare_lists, request[key]) end
  give(spare_requests, request)
end

---@alias tephra.fx.Reader fun(value: any, what: string): any

---@param what string
---@param x number?
---@param ... any The other components, or else the fault.
---@return number[]
local function components(what, x, ...)
  if not x then error(("%s %s"):format(what, (...)), 0) end
  local list = take(spare_lists)
  list[1], list[2], list[3], list[4] = x, ...
  return list
end

---@type tephra.fx.Reader
function requests.vector(value, what)
  return components(what, forms.vector(value))
end

---@type tephra.fx.Reader
function requests.rotation(value, what)
  return components(what, forms.rotation(value))
end

---@type tephra.fx.Reader
function requests.name(value, what)
  if type(value) == "string" and not value:find("\0", 1, true) then return value end
  error(("%s must be a string, not %s"):format(what, names.describe(value)), 0)
end

---@param min number
---@param max number
---@param whole boolean
---@return tephra.fx.Reader
local function number_from(min, max, whole)
  return function(value, what)
    if type(value) == "number" and value >= min and value <= max and (not whole or value % 1 == 0) then return value end
    error(("%s must be a %snumber from %.16g to %.16g, not %s"):format(what, whole and "whole " or "", min, max,
      names.describe(value)), 0)
  end
end

---@param name any
---@param value any
---@return {name: string, value: number[]}
function requests.argument(name, value)
  requests.name(name, "a parameter's name")
  local numbers, fault = values.numbers(value, values.type_of(value) or "float")
  if not numbers then error(("parameter %s %s"):format(names.describe(name), fault), 0) end
  return { name = name, value = numbers }
end

---@type tephra.fx.Reader
local function arguments(value, what)
  if type(value) ~= "table" then error(("%s must be a table, not %s"):format(what, names.describe(value)), 0) end
  local list = {}
  for name, item in order.pairs(value) do list[#list + 1] = requests.argument(name, item) end
  if #list > MAX_PARAMS then error(("%s may have at most %d entries"):format(what, MAX_PARAMS), 0) end
  return list
end

---@type tephra.fx.Reader
local function falloff(value, what)
  if value == "linear" or value == "constant" then return value end
  error(('%s must be "linear" or "constant", not %s'):format(what, names.describe(value)), 0)
end

---@type tephra.fx.Reader
local function boolean(value, what)
  if type(value) == "boolean" then return value end
  error(("%s must be true or false, not %s"):format(what, names.describe(value)), 0)
end

local measure = number_from(0, math.huge, false)

---@type table<string, table<string, tephra.fx.Reader>>
local OPTIONS = {
  ["fx.play"] = {
    position = requests.vector, rotation = requests.rotation, params = arguments,
    scale = number_from(0, 1e30, false), seed = number_from(-2 ^ 53, 2 ^ 53, true),
  },
  ["fx.debris"] = {
    position = requests.vector, rotation = requests.rotation, velocity = requests.vector, scale = measure,
  },
  ["fx.damage"] = { point = requests.vector, normal = requests.vector },
  ["fx.radial_damage"] = { origin = requests.vector, radius = measure, falloff = falloff, amount = measure },
  ["fx.radial_impulse"] = {
    origin = requests.vector, radius = measure, falloff = falloff, as_velocity = boolean,
    strength = number_from(-1e30, 1e30, false),
  },
  ["effect:emit"] = {
    count = number_from(0, 2 ^ 32 - 1, true), position = requests.vector, velocity = requests.vector,
  },
}

---In a fixed order, so that the same mistake is found first in every run.
---@type table<string, {key: string, title: string}[]>
local LISTED = {}
for call, readers in pairs(OPTIONS) do
  LISTED[call] = {}
  for index, key in ipairs(order.keys(readers)) do LISTED[call][index] = { key = key, title = call .. ": " .. key } end
end

---@param call string
---@param options table
local function refuse_options(call, options)
  for key in order.pairs(options) do
    if not OPTIONS[call][key] then
      error(("%s has no option %s%s"):format(call, names.describe(key), names.suggest(key, OPTIONS[call])), 0)
    end
  end
end

---@param call string
---@param options any
---@return table request
function requests.options(call, options)
  if options ~= nil and type(options) ~= "table" then
    error(("%s takes a table of options, not %s"):format(call, names.describe(options)), 0)
  end
  local request, readers = take(spare_requests), OPTIONS[call]
  if not options then return request end
  for key in next, options do
    if not readers[key] then refuse_options(call, options) end
  end
  for _, option in ipairs(LISTED[call]) do
    local value = rawget(options, option.key)
    if value ~= nil then request[option.key] = readers[option.key](value, option.title) end
  end
  return request
end

---@param what string
---@return fun(call: string, name: any, options: any): table
local function by_name(what)
  return function(call, name, options)
    local request = requests.options(call, options)
    request.name = requests.name(name, what)
    return request
  end
end

---@param ... string The options that it must have.
---@return fun(call: string, options: any): table
local function blast(...)
  local required = { ... }
  return function(call, options)
    local request = requests.options(call, options)
    for _, key in ipairs(required) do
      if not request[key] then error(("%s needs the option %s"):format(call, key), 0) end
    end
    return request
  end
end

---@param call string
---@param object any
---@param amount any
---@param options any
---@return table request
local function damage(call, object, amount, options)
  if not subjects.is_like(object, subjects.object) then
    error(("%s takes an object that a destructible's hook was given, not %s"):format(call, names.describe(object)), 0)
  end
  local request = requests.options(call, options)
  request.object, request.amount = object, measure(amount, "fx.damage: the amount")
  return request
end

---Each reads the arguments of the fx function with its name.
---@type table<string, fun(call: string, ...: any): table>
requests.ACTIONS = {
  play = by_name("fx.play: the effect's name"),
  debris = by_name("fx.debris: the destructible's name"),
  damage = damage,
  radial_damage = blast("origin", "radius", "amount"),
  radial_impulse = blast("origin", "radius", "strength"),
}

return requests
