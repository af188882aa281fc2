-- Paths inside a pack. A tidy one is relative, has "/" between its parts, and has no "." or ".." among them.
local native = require("tephra.fx.native")

local paths = {}

paths.LONGEST = 1024 -- Bytes.

---@param path string
---@return boolean
function paths.is_absolute(path) return (path:find("^[/\\]") or path:find("^%a:")) ~= nil end

---@param path string
---@return string? tidy Nil if the path starts or climbs outside the pack.
function paths.tidy(path)
  if paths.is_absolute(path) then return nil end
  local parts = {}
  for part in path:gmatch("[^/\\]+") do
    if part == ".." then
      if not table.remove(parts) then return nil end
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return table.concat(parts, "/")
end

---What all spellings of a path share, whatever their letter case and however their accents are encoded.
---@param path string
---@return string
function paths.key(path) return native.decompose(path, true) end

---Whether a reader would see no difference.
---@param a string
---@param b string
---@return boolean
function paths.look_alike(a, b) return a == b or native.decompose(a) == native.decompose(b) end

---Files a spelling under its key.
---@param spellings table<string, string[]>
---@param path string
function paths.index(spellings, path)
  local key = paths.key(path)
  spellings[key] = spellings[key] or {}
  table.insert(spellings[key], path)
end

return paths
