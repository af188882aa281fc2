-- The files under a real folder. Names are matched against listings, not left to the file system, so that a pack
-- behaves the same on every system.
local native = require("tephra.fx.native")
local paths = require("tephra.fx.packs.paths")

local folder = {}

local MOST_SPELLINGS = 8 -- Links that loop could otherwise double them at each part of a path.

---@class tephra.fx.Folder: tephra.fx.Store
---@field private look fun(path: string): string?
---@field private root string|boolean|nil As `native.resolve` gives it.
---@field private listings table<string, table<string, string[]>|false> By folder, the spellings of its names.
local Folder = {}
Folder.__index = Folder

---@private
---@param parent string Empty, or ending in a slash.
---@return string
function Folder:real_folder(parent)
  local path = self.prefix .. parent
  if path == "" or path:find("^%a:$") then return path .. "." end -- A bare drive means its current folder.
  return path:match("^(.*[^/\\:])[/\\]$") or path
end

---@private
---@param parent string
---@param name string
---@return string[]
function Folder:spellings(parent, name)
  if self.listings[parent] == nil then
    local listed, listing = native.list(self:real_folder(parent)), {}
    for child in (listed or ""):gmatch("%Z+") do paths.index(listing, child) end
    self.listings[parent] = listed and listing or false
  end
  local listing = self.listings[parent]
  if not listing then return { native.stat(self.prefix .. parent .. name) and name or nil } end
  local found = listing[paths.key(name)] or {}
  table.sort(found, function(a, b) return a ~= b and b ~= name and (a == name or a < b) end)
  return found
end

---@private
---@param relative string
---@return boolean
function Folder:contains(relative)
  self.root = self.root or native.resolve(self:real_folder(""))
  local root, target = self.root, native.resolve(self.prefix .. relative)
  if type(root) ~= "string" or not target then return root == true and target == true end
  root = root:gsub("/?$", "/", 1)
  return (target .. "/"):sub(1, #root) == root
end

---Each part of the path is checked before it is entered, so nothing outside is even listed.
---@param tidy string
---@return string[] files, string? link
function Folder:match(tidy)
  self.look(self.prefix .. tidy)
  local reached, link = { "" }, nil
  for part, slash in tidy:gmatch("([^/]+)(/?)") do
    local parents = reached
    reached = {}
    for _, parent in ipairs(parents) do
      for _, name in ipairs(self:spellings(parent, part)) do
        if #reached == MOST_SPELLINGS then break end
        if self:contains(parent .. name) then
          reached[#reached + 1] = parent .. name .. slash
        else
          link = link or parent .. name
        end
      end
    end
  end
  local files = {}
  for _, relative in ipairs(reached) do
    if self.look(self.prefix .. relative) == "file" then files[#files + 1] = relative end
  end
  return files, link
end

---@param how "read"|"texture"
---@param found string
---@param limit integer
---@return any, any
function Folder:load(how, found, limit) return native[how](self.prefix .. found, limit) end

function Folder:release() self.root, self.listings = nil, {} end

---@param prefix string Empty, or ending in a slash.
---@param look fun(path: string): string? Says what is at a real path, and notes that it matters.
---@return tephra.fx.Folder
function folder.open(prefix, look) return setmetatable({ prefix = prefix, look = look, listings = {} }, Folder) end

return folder
