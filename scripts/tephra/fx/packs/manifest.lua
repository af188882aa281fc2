-- Reads pack.json.
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local order = require("tephra.fx.sandbox.order")
local versions = require("tephra.fx.packs.versions")

local manifest = {}

local KEYS = {
  name = "string", version = "string", tephra = "string", depends = "table",
  title = "any", description = "any", author = "any", license = "any", homepage = "any", ["$schema"] = "any",
}
local LONGEST_NAME = 63
local MOST_NEEDS = 256
local KINDS = { [""] = "required", ["?"] = "optional", ["!"] = "conflict" }

---An item of "depends".
---@class tephra.fx.Need
---@field kind "required"|"optional"|"conflict"
---@field name string
---@field conditions tephra.fx.Condition[]
---@field text string The name and the conditions, as written.
---@field place string

---@param name string
---@return string? fault
function manifest.check_name(name)
  if name == "" or #name > LONGEST_NAME then return ("a pack's name takes 1 to %d bytes"):format(LONGEST_NAME) end
  if name:find("[:%c]") then return 'a pack\'s name can have no ":" and no control character' end
  if name:find("^ ") or name:find(" $") then return "a pack's name cannot start or end with a space" end
  return nil
end

---@param item any
---@return tephra.fx.Need? need Without its place.
local function parse_need(item)
  if type(item) ~= "string" then return nil end
  local mark, text = item:match("^%s*([?!]?)%s*(.*)$")
  text = text:match("^.*%S") or ""
  local name, rest = text:match("^([^<>=]*)(.*)$")
  name = name:match("^.*%S") or ""
  local conditions = versions.conditions(rest)
  if not conditions or manifest.check_name(name) or name:find("[~^!]$") or name:find(" [~^]") then return nil end
  return { kind = KINDS[mark], name = name, conditions = conditions, text = text }
end

---@param fields table
---@param place_of fun(item: any): string
---@return tephra.fx.Need[]
local function read_needs(fields, place_of)
  local needs, items = {}, fields.depends or {}
  if #items > MOST_NEEDS or items.object then
    error(('%s: "depends" must be a list of up to %d strings, as in ["base >= 1.0"]'):format(place_of(), MOST_NEEDS), 0)
  end
  for index, item in ipairs(items) do
    local need, place = parse_need(item), place_of(item)
    if not need then
      error(('%s: cannot read the dependency %s: write "base", "base >= 1.0", "? optional" or "! conflicting"')
        :format(place, names.describe(item)), 0)
    elseif need.name == fields.name and need.kind == "conflict" then
      error(place .. ": a pack cannot conflict with itself", 0)
    end
    needs[index], need.place = need, place
  end
  return needs
end

---A bare version means that one, or a later one with the same first number.
---@param wanted string
---@return string? fault
local function check_engine(wanted)
  local bare = versions.parse(wanted)
  local conditions = versions.conditions(bare and (">= %s < %d"):format(wanted, bare.numbers[1] + 1) or wanted)
  if not conditions then return ('"tephra" must be a version, as in "0.1", not %s'):format(names.describe(wanted)) end
  if versions.meets(native.version, conditions) then return nil end
  return ("the pack needs Tephra %s, but this is Tephra %s"):format(wanted, native.version)
end

---@param path string
---@param text string
---@return string name, string version, tephra.fx.Need[] needs
function manifest.read(path, text)
  local function place(offset) return ("%s:%d"):format(path, select(2, text:sub(1, offset):gsub("\n", "")) + 1) end
  local function at(offset, message) return ("%s: %s"):format(place(offset), message) end
  local function at_key(key, message) return at(text:find('"' .. key .. '"', 1, true) or 0, message) end

  if not text:find("%S") then error(at(0, 'is empty, and needs at least { "name": "winter" }'), 0) end
  local fields, offset = native.json(text)
  if offset then
    local trailing_comma = text:sub(1, offset + 1):find(",%s*[%]}]%s*$")
    error(at(trailing_comma or offset, trailing_comma and "JSON allows no comma after the last item"
      or "this is not valid JSON (it needs double quotes and commas, and allows no comments)"), 0)
  end
  if not fields then error(at(0, 'must be an object, as in { "name": "winter" }'), 0) end

  for key in order.pairs(fields) do
    local wanted = KEYS[key]
    if not wanted then
      error(at_key(key, ("a pack has no setting %s%s"):format(names.describe(key), names.suggest(key, KEYS))), 0)
    elseif wanted ~= "any" and type(fields[key]) ~= wanted then
      error(at_key(key, ('"%s" must be a %s, not %s'):format(key, wanted == "table" and "list" or "string in quotes",
        names.describe(fields[key]))), 0)
    end
  end
  if not fields.name then error(at(0, 'the pack needs a "name"'), 0) end
  local fault = manifest.check_name(fields.name)
  if fault then error(at_key("name", fault), 0) end
  if fields.version and not versions.parse(fields.version) then
    error(at_key("version", '"version" must be like "1.2.0", not ' .. names.describe(fields.version)), 0)
  end
  fault = fields.tephra and check_engine(fields.tephra)
  if fault then error(at(text:find('"tephra"%s*:') or 0, fault), 0) end

  local start = text:find('"depends"', 1, true) or 1
  local function place_of(item) return place(text:find(('"%s"'):format(item), start, true) or start) end
  return fields.name, fields.version or "", read_needs(fields, place_of)
end

return manifest
