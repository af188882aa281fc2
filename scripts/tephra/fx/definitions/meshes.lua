-- Reads a destructible's `mesh` and `fragments`. Equal recipes share one mesh, across kinds and across reloads.
local Site = require("tephra.fx.definitions.site")
local assets = require("tephra.fx.packs.assets")
local forms = require("tephra.common.forms")
local meshfiles = require("tephra.fx.definitions.meshfiles")
local native = require("tephra.fx.native")
local nodes = require("tephra.fx.definitions.nodes")
local places = require("tephra.fx.places")

local meshes = {}

local MOST_PIECES, MOST_CONFINED_PIECES = 4096, 1024
local LONGEST_SIDE = 1e9

---A recipe in the shape that native.make_mesh reads, and the engine's mesh from it.
---@class tephra.fx.Mesh
---@field form "file"|"box"|"voronoi"
---@field key string All that tells one recipe from another, but for the versions of files.
---@field id integer
---@field handle integer[]
---@field replaces boolean? One of its files has just been saved, while the mesh before it was in use.
---@field pack tephra.fx.Pack? This and the rest are a file's.
---@field prefix string? Of `pack`'s source when it was opened.
---@field versions table<string, tephra.fx.Version>?
---@field used boolean? The engine has started to load it.
---@field lookup tephra.fx.Lookup? Set while it is tried, before its pack is in use.
---@field [string] any

---Those that the packs hold a reference to, by key.
---@type table<string, tephra.fx.Mesh[]>
local owned = {}

---@type table<integer, tephra.fx.Mesh>
local by_id = setmetatable({}, { __mode = "v" })
local last_id = 0

---@param mesh table A recipe.
---@param site tephra.fx.Site
---@return tephra.fx.Mesh mesh
local function make(mesh, site)
  last_id = last_id + 1
  mesh.id, by_id[last_id], mesh.source = last_id, mesh, places.show(site.origin.place)
  local index, generation = native.make_mesh(mesh)
  if not index then site:fail("cannot be made: " .. generation) end
  mesh.handle = { index, generation }
  owned[mesh.key] = owned[mesh.key] or {}
  table.insert(owned[mesh.key], mesh)
  return mesh
end

---Loads it now, so that a broken save is refused and the last good version stays.
---@param mesh tephra.fx.Mesh
---@param site tephra.fx.Site
local function try(mesh, site)
  local loaded, fault = native.try_mesh(mesh)
  mesh.lookup = nil
  if loaded then return end
  local prefix = mesh.source .. ": "
  site:fail("cannot be loaded: " .. (fault:sub(1, #prefix) == prefix and fault:sub(#prefix + 1) or fault))
end

---@param site tephra.fx.Site
---@return tephra.fx.Mesh
local function read_file(site)
  local path = site:string() --[[@as string]]
  local pack, relative = assets.locate(site)
  local found = pack:find(relative, site.origin.place)
  if not found then site:fail("cannot be loaded: " .. select(2, pack.source:read(relative, 0))) end
  ---@cast found string
  if not assets.is_mesh(found) then site:fail(('must be a .glb, .gltf or .obj file, not "%s"'):format(path)) end

  local lookup, shown = { pack = pack, overrides = assets.in_force() }, pack.source:show(found)
  local key, mesh, replaces = ("file %s %s"):format(pack.trusted, shown), nil, false
  for _, known in ipairs(owned[key] or {}) do
    local change = meshfiles.compare(known.versions, lookup)
    mesh, replaces = mesh or not change and known or nil, replaces or change == "saved" and known.used == true
  end
  mesh = mesh or make({
    form = "file", key = key, path = shown, prefix = pack.source:show(""), replaces = replaces,
    confined = not pack.trusted, versions = { [found] = meshfiles.version(lookup, found) },
  }, site)
  mesh.pack = pack
  if mesh.replaces then
    mesh.lookup = lookup
    try(mesh, site)
  end
  return mesh
end

---@param site tephra.fx.Site A table that may have a `color` and a `texture`.
---@param name string
---@return table? material, string key
local function read_material(site, name)
  local color, texture = site:at("color"), site:at("texture")
  if color.value == nil and texture.value == nil then return nil, "" end
  local material = { name = name, color = { forms.color(color.value == nil and { 1, 1, 1 } or color.value) } }
  if not material.color[1] then color:fail(material.color[2]) end
  material.texture = assets.texture(texture)
  return material, ("%a %a %a %a "):format(unpack(material.color)) .. table.concat(material.texture or {}, " ")
end

local BOX_KEYS = { "size", "color", "texture" }

---@param site tephra.fx.Site
---@return number[]
local function read_size(site)
  local size, others = {}, {} ---@type any, table
  for _, key in ipairs(site:keys("a table")) do
    local into = (type(key) == "number" or key == "x" or key == "y" or key == "z") and size or others
    into[key] = site.value[key]
  end
  setmetatable({ value = others }, { __index = site }):only(BOX_KEYS)
  if others.size ~= nil and next(size) then site:at("size"):fail("is given twice") end
  size = others.size or size
  size = { forms.vector(type(size) == "number" and { size, size, size } or size) }
  if not size[1] then site:fail("size " .. size[2]) end
  for index = 1, 3 do
    if not (size[index] > 0 and size[index] <= LONGEST_SIDE) then site:fail("needs sides above 0, and at most 1e9") end
  end
  return size
end

---@param site tephra.fx.Site
---@return tephra.fx.Mesh
local function read_box(site)
  local size, material, look = read_size(site), read_material(site, "box")
  local key = ("box %a %a %a "):format(unpack(size)) .. look
  return owned[key] and owned[key][1] or make({ form = "box", key = key, size = size, material = material }, site)
end

---@param site tephra.fx.Site
---@param whole tephra.fx.Mesh
---@param confined boolean
---@return tephra.fx.Mesh
local function read_voronoi(site, whole, confined)
  site:only({ "pieces", "seed", "inside" })
  local mesh, look, inside = { form = "voronoi", whole = whole.handle, confined = confined }, "", site:at("inside")
  mesh.pieces = site:at("pieces"):whole(1, confined and MOST_CONFINED_PIECES or MOST_PIECES)
  mesh.seed = site:at("seed"):whole(-2 ^ 53, 2 ^ 53)
  inside:only({ "color", "texture", "uv_scale" })
  if inside.value then
    mesh.uv_scale, mesh.material, look = inside:at("uv_scale"):number(), read_material(inside, "inside")
  end
  mesh.key = ("voronoi %d %s %s %a %a %s"):format(whole.id, confined, mesh.pieces, mesh.seed or 0.5, mesh.uv_scale or 1,
    look)
  mesh = owned[mesh.key] and owned[mesh.key][1] or make(mesh, site)
  if whole.replaces then try(mesh, site) end
  return mesh
end

---@param site tephra.fx.Site
---@param confined boolean
---@param whole tephra.fx.Mesh|false|nil For `fragments`: what fx.voronoi would cut, or false.
---@return tephra.fx.Mesh? mesh Nil if none is given.
function meshes.read(site, confined, whole)
  local form = nodes.kind(site.value)
  if site.value == nil then return nil end
  if type(site.value) == "string" then return read_file(site) end
  if form == "box_mesh" then return read_box(Site.of(site.value, site.subject .. ": fx.box_mesh")) end
  if form ~= "voronoi" or whole == nil then
    site:expected(whole == nil and "a file or fx.box_mesh {...}" or "a file or fx.voronoi {...}")
  end
  if not whole then site:fail("is fx.voronoi, which needs a mesh to cut") end
  return read_voronoi(Site.of(site.value, site.subject .. ": fx.voronoi"), whole --[[@as tephra.fx.Mesh]], confined)
end

local located -- What the engine was last given, which it may still point at.

---@param id integer
---@param path string The mesh's own, or another joined to its folder.
---@return table file In the shape of tephra_mesh_file.
function meshes.locate(id, path)
  local mesh = by_id[id]
  if not mesh or path:sub(1, #mesh.prefix) ~= mesh.prefix then
    located = { fault = mesh and "it is outside the pack" or "its pack has gone" }
  else
    mesh.used = true
    located = meshfiles.fetch(mesh.versions, mesh.lookup or meshfiles.in_force(mesh.pack), path:sub(#mesh.prefix + 1))
  end
  return located
end

---Lets go of all but these. The engine keeps a mesh while anything of its own uses it.
---@param kept table<tephra.fx.Mesh, true>
function meshes.keep(kept)
  for key, list in pairs(owned) do
    for index = #list, 1, -1 do
      list[index].replaces = nil
      if not kept[list[index]] then native.release_mesh(table.remove(list, index)) end
    end
    owned[key] = list[1] and list
  end
  located = nil
end

return meshes
