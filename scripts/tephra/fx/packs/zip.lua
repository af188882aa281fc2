-- The files of a zip, from the folder that holds its pack.json.
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local paths = require("tephra.fx.packs.paths")

local zip = {}

local MOST_LINKS = 16 -- On the way to one file.

---@class tephra.fx.Entry
---@field name string Tidy, from the top of the zip.
---@field index integer
---@field is_link boolean

---@class tephra.fx.Zip: tephra.fx.Store
---@field private path string
---@field private archive userdata? Nil while the zip's bytes are not in memory.
---@field private entries table<string, tephra.fx.Entry> By path in the pack.
---@field private spellings table<string, string[]>
local Zip = {}
Zip.__index = Zip

---@param path string
---@param format string
local function refuse(path, format, ...) error(path .. ": " .. format:format(...), 0) end

---What macOS and Windows add to a folder unasked.
---@param tidy string
---@return boolean
local function is_litter(tidy)
  local path = "/" .. tidy .. "/"
  return (path:find("/__MACOSX/", 1, true) or path:find("/._", 1, true) or path:find("/.DS_Store/", 1, true)
    or path:find("/Thumbs.db/", 1, true)) ~= nil
end

---@param path string
---@param archive userdata
---@return tephra.fx.Entry[]
local function list_files(path, archive)
  local files, taken = {}, {}
  for index = 0, math.huge do
    local name, is_link = native.zip_entry(archive, index)
    if not name then break end
    if #name > paths.LONGEST then
      refuse(path, "the entry %s has too long a name; the limit is %d bytes", names.describe(name), paths.LONGEST)
    end
    local tidy = name == "/" and "" or paths.tidy(name)
    if not tidy then refuse(path, "the entry %s is outside the pack", names.describe(name)) end
    if tidy and tidy ~= "" and not name:find("[/\\]$") and not is_litter(tidy) then
      if taken[tidy] then refuse(path, "has a duplicate entry: %s is in it twice", names.describe(tidy)) end
      taken[tidy] = true
      files[#files + 1] = { name = tidy, index = index, is_link = is_link }
    end
  end
  return files
end

---A pack.json further inside the pack, such as an example's, is only a file.
---@param path string
---@param files tephra.fx.Entry[]
---@return string top Empty, or ending in a slash.
local function find_top(path, files)
  local tops, inner_zip = {}, nil
  for _, file in ipairs(files) do
    local lower = "/" .. file.name:lower()
    if lower:sub(-#"/pack.json") == "/pack.json" then tops[#tops + 1] = file.name:sub(1, -#"/pack.json") end
    if lower:sub(-#".zip") == ".zip" then inner_zip = file.name end
  end
  if #tops == 0 then
    refuse(path, "the zip has no pack.json%s",
      inner_zip and ("; if the pack is %s, take that out first"):format(names.describe(inner_zip)) or "")
  end
  table.sort(tops)
  for _, top in ipairs(tops) do
    if top:sub(1, #tops[1]) ~= tops[1] then
      refuse(path, "the zip has several packs (%s and %s); give each a zip of its own",
        names.describe(tops[1] .. "pack.json"), names.describe(top .. "pack.json"))
    end
  end
  return tops[1]
end

---@private
---@param archive userdata
function Zip:index(archive)
  local files = list_files(self.path, archive)
  local top = find_top(self.path, files)
  self.prefix, self.entries, self.spellings = self.path .. "/" .. top, {}, {}
  for _, file in ipairs(files) do
    if file.name:sub(1, #top) == top then
      local relative = file.name:sub(#top + 1)
      self.entries[relative] = file
      paths.index(self.spellings, relative)
    end
  end
end

---Raises an error if the zip cannot be read.
function Zip:fetch()
  if self.archive then return end
  local archive, fault = native.zip_open(self.path)
  if not archive then error(fault, 0) end
  local ok, cause = pcall(self.index, self, archive)
  if not ok then
    native.zip_close(archive)
    error(cause, 0)
  end
  self.archive = archive
end

---@private
---@param tidy string
---@return string? link The first part of the path that is a link, with those before it.
---@return string? rest
function Zip:first_link(tidy)
  local length = 0
  for part in tidy:gmatch("/?[^/]+") do
    length = length + #part
    for _, spelling in ipairs(self.spellings[paths.key(tidy:sub(1, length))] or {}) do
      if self.entries[spelling].is_link then return spelling, tidy:sub(length + 1) end
    end
  end
  return nil, nil
end

---@param tidy string
---@return string[] files, string? link, string? followed
function Zip:match(tidy)
  self:fetch()
  local link, rest
  for _ = 0, MOST_LINKS do
    local followed = link and tidy
    link, rest = self:first_link(tidy)
    if not link then return self.spellings[paths.key(tidy)] or {}, nil, followed end
    local target, fault = self:load("read", link, paths.LONGEST)
    if not target then error(fault, 0) end
    local next_path = not paths.is_absolute(target) and paths.tidy(link .. "/../" .. target .. rest)
    if not next_path or #next_path > paths.LONGEST then break end
    tidy = next_path
  end
  return {}, link
end

---@param how "read"|"texture"
---@param found string
---@param limit integer
---@return any, any
function Zip:load(how, found, limit)
  return native["zip_" .. how](self.prefix .. found, limit, self.archive, self.entries[found].index)
end

function Zip:release()
  if self.archive then native.zip_close(self.archive) end
  self.archive, self.entries, self.spellings = nil, {}, {}
end

---@param path string
---@return tephra.fx.Zip
function zip.open(path)
  local self = setmetatable({ path = path }, Zip)
  self:fetch()
  return self
end

return zip
