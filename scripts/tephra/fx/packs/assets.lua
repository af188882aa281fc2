-- Says whose file a path in a definition means, after any fx.override.
local names = require("tephra.common.names")
local places = require("tephra.fx.places")

local assets = {}

---@class tephra.fx.Override
---@field pack tephra.fx.Pack
---@field place tephra.fx.Place
---@field target string As in "base:textures/flame.png".
---@field path string In `pack`.
---@field key string? Set once it has been checked, unless it is for an optional pack that is absent.

---@alias tephra.fx.Overrides table<string, tephra.fx.Override|false> By key.

---@type tephra.fx.Overrides, tephra.fx.Overrides
local in_force, consulted = {}, {}

---@param owner tephra.fx.Pack
---@param path string
---@param place tephra.fx.Place?
---@return string
local function key_of(owner, path, place)
  return owner.name .. ":" .. (owner:find(path, place) or path)
end

---@param origin tephra.fx.Origin
---@return tephra.fx.Pack pack The one that a bare path or name in that node means.
function assets.home(origin)
  return origin.owner or origin.pack.lender or origin.pack
end

---@param origin tephra.fx.Origin Of the node that has the path.
---@param path string The pack's own, or a dependency's as in "base:flame.png".
---@return tephra.fx.Pack owner, string path
function assets.owner(origin, path)
  local lent = origin.paths and origin.paths[path]
  if lent then return lent.owner, lent.path end
  local pack = assets.home(origin)
  local name, rest = path:match("^(.-):(.*)$")
  local named = name == pack.name and pack or pack.dependencies[name]
  if named then return named, rest end
  return pack, path
end

---@param owner tephra.fx.Pack
---@param path string
---@param place tephra.fx.Place
---@return tephra.fx.Pack pack, string path The file that stands in for that one, or else itself.
function assets.redirect(owner, path, place)
  local key = key_of(owner, path, place)
  local override = in_force[key]
  consulted[key] = override or false
  if override then return override.pack, override.path end
  return owner, path
end

---As `redirect`, for a file that is not named by the definition that is being read.
---@param overrides tephra.fx.Overrides
---@param owner tephra.fx.Pack
---@param path string
---@return tephra.fx.Pack pack, string path
function assets.substitute(overrides, owner, path)
  local override = overrides[key_of(owner, path)]
  if override then return override.pack, override.path end
  return owner, path
end

---Every kind of asset is found through this, and then read from the pack that it gives.
---@param site tephra.fx.Site A path.
---@return tephra.fx.Pack pack, string path
function assets.locate(site)
  local owner, path = assets.owner(site.origin, site.value)
  return assets.redirect(owner, path, site.origin.place)
end

---@param site tephra.fx.Site
---@return number[]? handle Nil if no path is given.
function assets.texture(site)
  if not site:string() then return nil end
  local pack, path = assets.locate(site)
  local handle, fault = pack:texture(path)
  if fault then site:fail("cannot be loaded: " .. fault) end
  return handle
end

local MESH_ENDINGS = { glb = true, gltf = true, obj = true }
local OTHER_ENDINGS = { xml = true, bin = true, mtl = true } -- Of files that are not images either.

---@param path string
---@return string?
local function ending_of(path)
  return path:sub(-8):lower():match("%.(%w+)$")
end

---@param path string
---@return boolean
function assets.is_mesh(path)
  return MESH_ENDINGS[ending_of(path)] == true
end

---@return tephra.fx.Overrides
function assets.in_force()
  return in_force
end

---Sets the overrides for the definition that is about to be read.
---@param overrides tephra.fx.Overrides
---@return tephra.fx.Overrides consulted Comes to hold what was found for each of its assets.
function assets.use(overrides)
  in_force, consulted = overrides, {}
  return consulted
end

---@param override tephra.fx.Override
---@param phrase string
local function refuse(override, phrase)
  error(("%s: fx.override of %s: %s"):format(places.show(override.place), names.describe(override.target), phrase), 0)
end

---Raises an error unless both files are there, and the new one can stand in for the old.
---@param override tephra.fx.Override
function assets.check(override)
  local pack, name, path = override.pack, override.target:match("^(.-):(.*)$")
  if not name then refuse(override, 'the path needs its pack, as in "base:textures/flame.png"') end
  local owner = pack.dependencies[name]
  if owner == nil then refuse(override, ('"%s" must be listed under "depends" in pack.json'):format(name)) end
  if not owner then return end
  if not owner:find(path, override.place) then refuse(override, ('pack "%s" has no such file'):format(name)) end
  if not pack:find(override.path, override.place) then
    refuse(override, "this pack has no file " .. names.describe(override.path))
  end
  if assets.is_mesh(path) then
    if not assets.is_mesh(override.path) then refuse(override, "a mesh needs a .glb, .gltf or .obj in its place") end
  elseif not OTHER_ENDINGS[ending_of(path)] then
    local _, fault = pack:texture(override.path)
    if fault then refuse(override, fault) end
  end
  override.key = key_of(owner, path, override.place)
end

return assets
