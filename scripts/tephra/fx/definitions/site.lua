-- A site is a spot inside a node. It reads the value there, or raises an error that names the spot and its line.
local lines = require("tephra.fx.definitions.lines")
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local nodes = require("tephra.fx.definitions.nodes")
local order = require("tephra.fx.sandbox.order")
local places = require("tephra.fx.places")

---@class tephra.fx.Site
---@field value any
---@field origin tephra.fx.Origin Of the innermost node.
---@field path any[] Keys from that node to the value.
---@field subject string As in `emitter "flakes"`.
---@field name string As in `bursts[1].time`; empty for the subject itself.
local Site = {}
Site.__index = Site

local SITE_COST, LINE_SEARCH_COST = 32, 5e6 -- Operations.

---@param node table
---@param subject string
---@return tephra.fx.Site
function Site.of(node, subject)
  return setmetatable({ value = node, origin = nodes.origin(node), path = {}, subject = subject, name = "" }, Site)
end

---@param node table
---@param kind string
---@return tephra.fx.Site site Its subject is the kind, with the node's name if it has one.
function Site.named(node, kind)
  return Site.of(node, type(node.name) == "string" and ("%s %s"):format(kind, names.describe(node.name)) or kind)
end

---@param key any
---@param name? string What messages call it, if not this site's name and the key.
---@return tephra.fx.Site
function Site:at(key, name)
  meter.charge(SITE_COST)
  local path = { unpack(self.path) }
  path[#path + 1] = key
  if not name and type(key) == "string" then name = self.name .. (self.name == "" and "" or ".") .. key end
  return setmetatable({
    value = rawget(self.value, key), origin = self.origin, path = path, subject = self.subject,
    name = name or ("%s[%s]"):format(self.name, names.describe(key)),
  }, Site)
end

---@return tephra.fx.Site site The same spot, with lines counted from the node that is there.
function Site:enter()
  local site = Site.of(self.value, self.subject)
  site.name = self.name
  return site
end

---A script that catches errors could have a long file searched again and again.
---@param find fun(source: string, ...: any): integer
---@param source string?
---@param ... any
---@return integer line
local function search(find, source, ...)
  meter.charge(math.min(#(source or "") * 8, LINE_SEARCH_COST))
  return (meter.free(find, source or "", ...))
end

---@param message string
function Site:raise(message)
  local patch = self.origin.patch
  if patch then
    local place = places.of_function(patch.fn) or patch.place
    local last = debug.getinfo(patch.fn, "S").lastlinedefined
    local line = search(lines.of_edit, patch.pack.sources[place.file], place.line, last, self.path)
    error(("%s:%d: %s"):format(place.file, line, message), 0)
  end
  local place = self.origin.place
  local line = search(lines.of_key, self.origin.pack.sources[place.file], place, self.path)
  error(("%s:%d: %s"):format(place.file, line, message), 0)
end

---@return string
function Site:title()
  return self.name == "" and self.subject or ("%s: %s"):format(self.subject, self.name)
end

---@param phrase string Follows the site's title.
function Site:fail(phrase)
  self:raise(("%s %s"):format(self:title(), phrase))
end

---@param wanted string
function Site:expected(wanted)
  local kind = nodes.kind(self.value)
  local found = kind == "instance" and "a module" or kind and "fx." .. kind or names.describe(self.value)
  self:fail(("must be %s, not %s"):format(wanted, found))
end

---@param kind type
---@param wanted string
---@return any value Nil if there is none.
function Site:optional(kind, wanted)
  if self.value ~= nil and type(self.value) ~= kind then self:expected(wanted) end
  return self.value
end

---@return boolean?
function Site:boolean()
  return self:optional("boolean", "true or false")
end

---@return function?
function Site:callback()
  return self:optional("function", "a function")
end

---@return number?
function Site:number()
  if self.value ~= self.value then self:expected("a number") end
  return self:optional("number", "a number")
end

---@param min number
---@param max number
---@return integer?
function Site:whole(min, max)
  local number = self:number()
  if number and (number % 1 ~= 0 or number < min or number > max) then
    self:expected(("a whole number from %.0f to %.0f"):format(min, max))
  end
  return number
end

---@return string?
function Site:string()
  local text = self:optional("string", "a string")
  if text and text:find("\0", 1, true) then self:fail("cannot hold a zero byte") end
  return text
end

---@param choices string[]
---@return string?
function Site:choice(choices)
  local text = self:string()
  for _, choice in ipairs(choices) do
    if text == nil or text == choice then return text end
  end
  self:fail(("cannot be %s%s"):format(names.describe(text), names.suggest(text, choices)))
end

---@return tephra.fx.Site self
function Site:required()
  if self.value == nil then self:fail("is missing") end
  return self
end

---@param kind string
---@return table
function Site:node(kind)
  if nodes.kind(self.value) ~= kind then self:expected(("fx.%s {...}"):format(kind)) end
  return self.value
end

---@param wanted string
---@return any[] keys In an order that is the same in every process.
function Site:keys(wanted)
  if self.value == nil then return {} end
  if type(self.value) ~= "table" or (#self.path > 0 and nodes.origin(self.value)) then self:expected(wanted) end
  return order.keys(self.value)
end

---Refuses all but a table whose keys are among `valid`.
---@param valid string[]
function Site:only(valid)
  local known = {}
  for _, key in ipairs(valid) do known[key] = true end
  for _, key in ipairs(self:keys("a table")) do
    if type(key) == "number" then
      local example = valid[1] and (", as in { %s = ... }"):format(valid[1]) or ""
      self:at(key):raise(("%s takes its settings by name%s"):format(self:title(), example))
    elseif not known[key] then
      local hint = names.suggest(key, valid)
      self:at(key):raise(("%s has no setting %s%s"):format(self:title(), names.describe(key), hint))
    end
  end
end

---@generic T
---@param read fun(item: tephra.fx.Site): T
---@return T[] results Empty if there is no list.
function Site:list(read)
  local results = {}
  for index, key in ipairs(self:keys("a list, inside { }")) do
    if type(key) ~= "number" then
      self:at(key):raise(("%s must be a list, but has the key %s"):format(self:title(), names.describe(key)))
    elseif key ~= index then
      self:at(index):fail("is nil (is a variable misspelt?)")
    end
    results[index] = read(self:at(index))
  end
  return results
end

return Site
