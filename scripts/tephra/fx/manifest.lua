-- Reads pack.json.
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local order = require("tephra.fx.order")

local manifest = {}

local KEYS = {
  name = "string", version = "string", tephra = "string", depends = "table",
  title = "any", description = "any", author = "any", license = "any", homepage = "any", ["$schema"] = "any",
}
local LONGEST_NAME = 63

---@param name string
---@return string? fault
function manifest.check_name(name)
  if name == "" or #name > LONGEST_NAME then return ("a pack's name takes 1 to %d bytes"):format(LONGEST_NAME) end
  if name:find("[:%c]") then return 'a pack\'s name can have no ":" and no control character' end
  if name:find("^ ") or name:find(" $") then return "a pack's name cannot start or end with a space" end
  return nil
end

---@param path string
---@param text string
---@return string name, string version
function manifest.read(path, text)
  local function at(offset, message)
    return ("%s:%d: %s"):format(path, select(2, text:sub(1, offset):gsub("\n", "")) + 1, message)
  end
  local function at_key(key, message) return at(text:find('"' .. key .. '"', 1, true) or 0, message) end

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
  return fields.name, fields.version or ""
end

return manifest
