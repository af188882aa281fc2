-- Finds a pack's bytes by paths relative to the pack, whether it is a lone file, a folder or a zip.
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local text = require("tephra.fx.text")

local source = {}

---@class tephra.fx.Source
---@field kind "file"|"folder"|"zip"
---@field path string As it was opened.
---@field entry string The relative path of the first script.
---@field name string? What a lone file is called, less its ending. The other kinds have a pack.json.
---@field seen table<string, string|false> Each real path looked at, found or not, and its first `source.stamp`.
---@field private prefix string What messages put before a relative path.
local Source = {}
Source.__index = Source

---Text that changes when the file or folder at a real path does. False if nothing is there.
---@param path string
---@return string|false
function source.stamp(path)
  local _, stamp = native.stat(path)
  return stamp or false
end

---Frees the bytes of every zip. Call it when loading ends; a source that is used later reads its zip again.
function source.release() end

---@private
---@param path string
---@return "file"|"folder"|nil
function Source:look(path)
  local kind, stamp = native.stat(path)
  if self.seen[path] == nil then self.seen[path] = stamp or false end
  return kind
end

---@param relative string
---@return string? tidied, string? fault
local function tidy(relative)
  local outside = ("%s is outside the pack"):format(names.describe(relative))
  if relative:find("^[/\\]") or relative:find("[:%z]") then return nil, outside end
  local parts = {}
  for part in relative:gmatch("[^/\\]+") do
    if part == ".." and #parts > 0 then
      parts[#parts] = nil
    elseif part ~= "." then
      if not part:find("[^. ]") then return nil, outside end -- Windows reads ".. " as ".."
      parts[#parts + 1] = part
    end
  end
  return table.concat(parts, "/")
end

---The path to show in messages.
---@param relative string
---@return string
function Source:show(relative) return self.prefix .. relative end

---Finds a file, and gives the one spelling of its relative path, which suits as a key. If there is merely no such
---file, there is no fault.
---@param relative string
---@return string? found, string? fault
function Source:find(relative)
  local tidied, fault = tidy(relative)
  if tidied and self:look(self.prefix .. tidied) == "file" then return tidied end
  return nil, fault
end

---@private
---@param relative string
---@return string? path, string? fault
function Source:locate(relative)
  local found, fault = self:find(relative)
  if fault then return nil, fault end
  return self.prefix .. (found or tidy(relative))
end

---@param relative string
---@param limit integer In bytes.
---@return string? bytes, string? fault
function Source:read(relative, limit)
  local path, fault = self:locate(relative)
  if not path then return nil, fault end
  return native.read(path, limit)
end

---Reads a file in any usual encoding as UTF-8 with "\n" line ends.
---@param relative string
---@param limit integer In bytes.
---@return string? text, string? fault
function Source:text(relative, limit)
  local bytes, fault = self:read(relative, limit)
  if not bytes then return nil, fault end
  local decoded, cause = text.decode(bytes)
  return decoded, cause and ("%s: %s"):format(self:show(relative), cause)
end

---Makes a new texture, which the pack that is loading holds.
---@param relative string
---@return number[]? handle, string? fault
function Source:texture(relative)
  local path, fault = self:locate(relative)
  if not path then return nil, fault end
  local index, generation = native.texture(path)
  if not index then return nil, generation end
  return { index, generation }
end

---Raises an error if `path` is no pack.
---@param path string
---@param seen table<string, string|false>? A table to serve as the source's `seen`, which is filled on failure too.
---@return tephra.fx.Source
function source.open(path, seen)
  local self = setmetatable({ path = path, seen = seen or {} }, Source)
  local kind = native.stat(path)
  if kind == "folder" then
    self.kind, self.entry, self.prefix = "folder", "init.lua", path:find("[/\\]$") and path or path .. "/"
    if self:find("pack.json") then return self end
    error(("%s: a folder needs a pack.json and an init.lua to be a pack"):format(path), 0)
  end
  self.kind, self.prefix, self.entry = "file", path:match("^(.-)([^/\\]*)$")
  self.name = self.entry:match("^(.*)%.[Ll][Uu][Aa]$")
  self:look(path)
  if self.name then return self end
  if not kind then error(select(2, native.read(path, 0)), 0) end
  error(("%s: a pack is a .lua file, or a folder with pack.json and init.lua"):format(path), 0)
end

return source
