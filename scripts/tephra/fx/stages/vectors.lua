-- Hands out copies of the vector library, and holds its slow paths, which they can share.
local copies = require("tephra.fx.stages.copies")
local forms = require("tephra.common.forms")
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local strings = require("tephra.fx.sandbox.strings")

local vectors = {}

---@alias tephra.fx.Shape "vec2"|"vec3"|"vec4"|"color"

---@class tephra.fx.VectorLibrary
---@field new fun(x: number, y: number, z: number?, w: number?): table
---@field make fun(x: any, y: any, z: any): table `new` for scripts, with checks.
---@field read fun(value: any, what: string): number, number, number, number
---@field methods table<string, function>
---@field operators table<string, function>

---@type table<tephra.fx.Shape, string[]>
vectors.KEYS = {
  vec2 = { "x", "y" }, vec3 = { "x", "y", "z" }, vec4 = { "x", "y", "z", "w" }, color = { "r", "g", "b", "a" },
}

local MOST_COLORS = 1024
local PARSE_COST = 64 -- Operations.

local slow = { colors = {} }
local color_count = 0

---@param text string
---@param what string
---@return number[] channels Also left in `slow.colors`, where compiled code finds them.
function slow.parse_color(text, what)
  meter.charge(PARSE_COST)
  local r, g, b, a = forms.color(text)
  if not r then error(("%s %s"):format(what, g), 0) end
  if color_count == MOST_COLORS then
    for known in pairs(slow.colors) do slow.colors[known] = nil end
  end
  color_count = color_count % MOST_COLORS + 1
  slow.colors[text] = { r, g, b, a }
  return slow.colors[text]
end

---@param value any
---@param shape tephra.fx.Shape
---@param what string
function slow.refuse(value, shape, what)
  local keys = vectors.KEYS[shape]
  local is_vector = type(value) ~= "string" and getmetatable(value) == false -- of another shape
  if type(value) == "table" and not is_vector then
    local x, fault = (shape == "color" and forms.color or forms.vector)(value, #keys)
    if not x then error(("%s %s"):format(what, fault), 0) end
  end
  local found = is_vector and strings.tostring(value) or names.describe(value)
  error(("%s must be a number or { %s }, not %s"):format(what, table.concat(keys, ", "), found), 0)
end

---@param key any
---@param shape tephra.fx.Shape
function slow.unknown(key, shape)
  local valid = { "length", "normalized", "dot", "cross", "unpack", unpack(vectors.KEYS[shape]) }
  local hint = names.suggest(type(key) == "number" and vectors.KEYS[shape][key] or key, valid)
  error(("a %s has no field %s%s"):format(shape == "color" and "colour" or shape, names.describe(key), hint), 0)
end

---@param shape tephra.fx.Shape
---@param ... number
---@return string
function slow.show(shape, ...)
  local parts = {}
  for index = 1, #vectors.KEYS[shape] do parts[index] = ("%.7g"):format((select(index, ...))) end
  return ("%s(%s)"):format(shape, table.concat(parts, ", "))
end

---Code that cannot be compiled gets the functions that it calls blacklisted. With a copy of its own, it slows down no
---other module.
---@param shape tephra.fx.Shape
---@return tephra.fx.VectorLibrary
function vectors.library(shape)
  return (copies.of_file("tephra.fx.stages.vector")(shape, #vectors.KEYS[shape], slow))
end

return vectors
