-- Finds a pack's bytes by paths relative to the pack, whether it is a lone file, a folder or a zip.
local folder = require("tephra.fx.packs.folder")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local paths = require("tephra.fx.packs.paths")
local places = require("tephra.fx.places")
local text = require("tephra.fx.packs.text")
local zip = require("tephra.fx.packs.zip")

local source = {}

local ENDS_IN_SLASH = jit.os == "Windows" and "[/\\]$" or "/$"
local LARGEST_IMAGE = 5 * 8192 * 8192 -- Bytes: the largest texture, stored badly.

---Where the files are. `match` gives every file that a tidy path could mean, the link in the way if one leads out or
---nowhere, and the path that links turned it into if the files are spelt like that one.
---@class tephra.fx.Store
---@field prefix string What messages put before a relative path.
---@field match fun(self: tephra.fx.Store, tidy: string): string[], string?, string?
---@field load fun(self: tephra.fx.Store, how: "read"|"texture", found: string, limit: integer): any, any
---@field release fun(self: tephra.fx.Store)

---@class tephra.fx.Source
---@field kind "file"|"folder"|"zip"
---@field path string As it was opened.
---@field entry string The relative path of the first script.
---@field name string? What a lone file is called, less its ending. The other kinds have a pack.json.
---@field seen table<string, string|false> Each real path looked at, found or not, and its first `source.stamp`.
---@field package store tephra.fx.Store
---@field package warned table<string, boolean> By path as it was asked for.
local Source = {}
Source.__index = Source

---@type table<tephra.fx.Store, boolean>
local in_use = {}

---Text that changes when the file or folder at a real path does. False if nothing is there.
---@param path string
---@return string|false
function source.stamp(path)
  local _, stamp = native.stat(path)
  return stamp or false
end

---Frees the bytes of every zip and the listing of every folder. Call it when loading ends, well or badly; a source
---that is used later reads them again.
---@param kept table<tephra.fx.Store, true>? Those to leave as they are.
function source.release(kept)
  for store in pairs(in_use) do
    in_use[store] = kept and kept[store]
    if not in_use[store] then store:release() end
  end
end

---For a look after loading has ended, since a folder's listing would go stale.
function Source:forget_listings()
  if self.kind ~= "zip" then self.store:release() end
end

---The path to show in messages.
---@param relative string
---@return string
function Source:show(relative) return self.store.prefix .. relative end

---@private
---@param tidy string
---@param found string
---@param place tephra.fx.Place?
function Source:warn_of_case(tidy, found, place)
  if self.warned[tidy] then return end
  self.warned[tidy] = true
  place = place or places.loading() or places.on_stack()
  native.report("warning", ('%s: "%s" differs in letter case from the file, which is called "%s"')
    :format(place and places.show(place) or self:show(found), tidy, found))
end

---@param files string[]
---@param tidy string
---@return string?
local function best_spelling(files, tidy)
  local alike
  for _, file in ipairs(files) do
    if file == tidy then return file end
    if paths.look_alike(file, tidy) and not (alike and alike < file) then alike = file end
  end
  return alike
end

---Finds a file, and gives the one spelling of its relative path, which suits as a key. If there is merely no such
---file, there is no fault.
---@param relative string
---@param place tephra.fx.Place? Where the path is written, for a warning. By default, the line that is running.
---@return string? found, string? fault
function Source:find(relative, place)
  -- The host chose this one, so it may be a link to anywhere.
  if self.kind == "file" and relative == self.entry then return relative end
  local shown = names.describe(relative)
  if #relative > paths.LONGEST then
    return nil, ("%s is too long a path; the limit is %d bytes"):format(shown, paths.LONGEST)
  end
  local tidy = paths.tidy(relative)
  -- Windows reads ".. " as "..", and what follows a colon as a hidden stream.
  if not tidy or tidy:find("[:%z]") or ("/" .. tidy .. "/"):find("/[. ]+/") then
    return nil, shown .. " is outside the pack"
  end
  if tidy == "" then return nil end

  in_use[self.store] = true
  local files, link, followed = self.store:match(tidy)
  local found = best_spelling(files, followed or tidy)
  if found then return found end
  if #files > 1 then
    return nil, ('%s could be "%s" or "%s", which differ only in letter case'):format(shown, files[1], files[2])
  end
  if files[1] then self:warn_of_case(followed or tidy, files[1], place) end
  if files[1] or not link then return files[1] end
  return nil, ("%s is a link that leads outside the pack, or to nothing"):format(self:show(link))
end

---@private
---@param how "read"|"texture"
---@param relative string
---@param limit integer
---@return any, any
function Source:load(how, relative, limit)
  local found, fault = self:find(relative)
  if found then return self.store:load(how, found, limit) end
  if fault then return nil, fault end
  return native.missing(self:show(paths.tidy(relative) or relative))
end

---@param relative string
---@param limit integer In bytes.
---@return string? bytes, string? fault
function Source:read(relative, limit) return self:load("read", relative, limit) end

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
  local index, generation = self:load("texture", relative, LARGEST_IMAGE)
  if not index then return nil, generation end
  return { index, generation }
end

---@param seen table<string, string|false>
---@param path string
---@return "file"|"folder"|nil
local function look(seen, path)
  local kind, stamp = native.stat(path)
  if seen[path] == nil then seen[path] = stamp or false end
  return kind
end

---@param kind "file"|"folder"|"zip"
---@param path string
---@param seen table<string, string|false>
---@param prefix string? The real folder that holds the files, unless they are in a zip.
---@return tephra.fx.Source
local function new(kind, path, seen, prefix)
  local store = prefix and folder.open(prefix, function(real_path) return look(seen, real_path) end) or zip.open(path)
  return setmetatable({ kind = kind, path = path, seen = seen, store = store, warned = {} }, Source)
end

---@param self tephra.fx.Source
---@return tephra.fx.Source
local function as_pack(self)
  local manifest, fault = self:find("pack.json")
  if not manifest then
    error(fault or ("%s: a folder needs a pack.json and an init.lua to be a pack"):format(self.path), 0)
  end
  self.entry = self:find("init.lua") or "init.lua"
  return self
end

---A lone file of any kind, which need not exist, with the files beside it.
---@param path string
---@param seen table<string, string|false>?
---@return tephra.fx.Source
function source.lone(path, seen)
  local prefix, file = path:match("^(.-)([^/\\]*)$")
  if prefix == "" and jit.os == "Windows" and path:find("^%a:") then prefix, file = path:sub(1, 2), path:sub(3) end
  local self = new("file", path, seen or {}, prefix)
  self.entry = file
  return self
end

---Raises an error if `path` is no pack.
---@param path string
---@param seen table<string, string|false>? A table to serve as the source's `seen`, which is filled on failure too.
---@return tephra.fx.Source
function source.open(path, seen)
  seen = seen or {}
  if native.stat(path) == "folder" then
    return as_pack(new("folder", path, seen, path:find(ENDS_IN_SLASH) and path or path .. "/"))
  end
  local exists = look(seen, path)
  if path:lower():find("%.zip$") then return as_pack(new("zip", path, seen)) end
  local self = source.lone(path, seen)
  self.name = self.entry:match("^(.*)%.[Ll][Uu][Aa]$") or self.entry:match("^(.*)%.[Xx][Mm][Ll]$")
  if self.name then return self end
  if not exists then error(select(2, native.missing(path)), 0) end
  error(("%s: a pack is a .lua or .xml file, or a folder or .zip with pack.json and init.lua"):format(path), 0)
end

return source
