-- The files of a pack's mesh. Only the first is known at mount: the rest show as the engine reads it.
local assets = require("tephra.fx.packs.assets")
local native = require("tephra.fx.native")
local paths = require("tephra.fx.packs.paths")
local saves = require("tephra.fx.packs.saves")

local meshfiles = {}

local LARGEST_FILE = 256 * 1024 * 1024
local MOST_FILES = 4096 -- That an untrusted pack's meshes name, whether or not they are there.

---@class tephra.fx.Version
---@field path string What messages call the file, or would if it were there.
---@field revision integer

---@class tephra.fx.Lookup
---@field pack tephra.fx.Pack
---@field overrides tephra.fx.Overrides

---@param lookup tephra.fx.Lookup
---@param relative string
---@return tephra.fx.Pack pack, string? found, tephra.fx.Version version
local function find(lookup, relative)
  local pack, path = assets.substitute(lookup.overrides, lookup.pack, relative)
  local found = pack:find(path)
  local shown = pack.source:show(found or paths.tidy(path) or "")
  local watched = pack.source.kind == "zip" and pack.source.path or shown
  pack.has_meshes = true
  if not pack.revisions[watched] then saves.note(pack) end
  return pack, found, { path = shown, revision = pack.revisions[watched] or 0 }
end

---@param lookup tephra.fx.Lookup
---@param relative string
---@return tephra.fx.Version
function meshfiles.version(lookup, relative)
  return (select(3, find(lookup, relative)))
end

---@param versions table<string, tephra.fx.Version> By relative path, what a mesh has read.
---@param lookup tephra.fx.Lookup
---@return "saved"|"overridden"|nil change Nil if it would read the same now.
function meshfiles.compare(versions, lookup)
  local change
  for relative, before in pairs(versions) do
    local now = meshfiles.version(lookup, relative)
    if now.path ~= before.path then
      change = change or "overridden"
    elseif now.revision ~= before.revision then
      change = "saved"
    end
  end
  return change
end

---@type table<tephra.fx.Pack, {count: integer, paths: table<string, true>}>
local named = setmetatable({}, { __mode = "k" })

---@param pack tephra.fx.Pack
---@param relative string
---@return boolean
local function may_look(pack, relative)
  local files = named[pack] or { count = 0, paths = {} }
  if pack.trusted or files.paths[relative] then return true end
  if files.count == MOST_FILES then return false end
  named[pack], files.count, files.paths[relative] = files, files.count + 1, true
  return true
end

---@param versions table<string, tephra.fx.Version> It gains this file.
---@param lookup tephra.fx.Lookup
---@param relative string
---@return {path: string?, bytes: string?, fault: string?} file In the shape of tephra_mesh_file.
function meshfiles.fetch(versions, lookup, relative)
  if not may_look(lookup.pack, relative) then
    return { fault = ("an untrusted pack's meshes may name %d files in all"):format(MOST_FILES) }
  end
  local pack, found, version = find(lookup, relative)
  local source, file = pack.source, {}
  versions[relative] = version
  if not found then
    file.fault = select(2, source:find(relative))
  elseif source.kind == "zip" then
    file.bytes, file.fault = source:read(found, LARGEST_FILE)
  else
    file.path = version.path
  end
  source:forget_listings()
  return file
end

---@param pack tephra.fx.Pack
---@return tephra.fx.Lookup lookup For the version of that pack which is in use.
function meshfiles.in_force(pack)
  local state = native.states()
  local current = state.packs[pack.mount]
  return { pack = current and not state.faults[current] and current or pack, overrides = state.overrides }
end

return meshfiles
