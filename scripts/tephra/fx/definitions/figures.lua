-- Checks an emitter's `render` where that is a ribbon, a trail, a beam or a mesh.
local Site = require("tephra.fx.definitions.site")
local looks = require("tephra.fx.definitions.looks")
local meshes = require("tephra.fx.definitions.meshes")
local nodes = require("tephra.fx.definitions.nodes")
local values = require("tephra.fx.definitions.values")

local figures = {}

---The settings that hold a path, by the kind of their node.
figures.PATHS = {
  ribbon = { texture = true },
  trail = { texture = true },
  beam = { texture = true },
  mesh = { texture = true, mesh = true },
}

---@param ... string
---@return string[] keys Those, and the ones that every figure has.
local function keys_with(...)
  local keys = { "color", "sprite", ... }
  for _, key in ipairs(looks.MATERIAL_KEYS) do keys[#keys + 1] = key end
  return keys
end

local KEYS = {
  ribbon = keys_with("width", "tile", "scroll", "from", "to", "attached"),
  trail = keys_with("width", "tile", "scroll", "taper", "fade", "segments", "seconds"),
  beam = keys_with("width", "tile", "scroll", "taper", "fade", "segments", "from", "to", "jitter", "flicker",
    "forks", "fork_length", "fork_angle"),
  mesh = keys_with("mesh", "parts", "lit"),
}
local NUMBERS = { "width", "tile", "scroll", "taper", "fade", "jitter", "flicker", "fork_length", "fork_angle" }
local MOST_SEGMENTS = { trail = 64, beam = 256 }
local MOST_FORKS = 32

---@param site tephra.fx.Site
---@param figure table
---@param params tephra.fx.Params
local function read_ends(site, figure, params)
  if figure.kind == "beam" then site:at("to"):required() end
  for _, key in ipairs({ "from", "to" }) do
    local at = site:at(key)
    if figure.kind == "beam" and type(at.value) == "string" then
      figure[key .. "_particle"] = at:choice({ "particle" }) ~= nil
    else
      figure[key] = values.read(at, "vec3", params)
    end
  end
end

---@param site tephra.fx.Site
---@param figure table
local function read_mesh(site, figure)
  local confined, parts = not site.origin.pack.trusted, site:at("parts")
  local mesh = meshes.read(site:at("mesh"):required(), confined) --[[@as tephra.fx.Mesh]]
  local cut = nodes.kind(parts.value) == "voronoi" and meshes.read(parts, confined, mesh) or nil
  figure.meshes, figure.mesh_handle = { mesh, cut }, (cut or mesh).handle
  figure.parts = cut ~= nil or parts:optional("boolean", "true, false or fx.voronoi {...}")
  figure.lit = site:at("lit"):boolean() ~= false
end

---@param item tephra.fx.Site An emitter's `render`.
---@param params tephra.fx.Params
---@return table? sprite, table? figure What looks.read() gives, and a description in the shape of tephra_figure_desc.
function figures.read(item, params)
  local kind = nodes.kind(item.value)
  if item.value == nil or kind == "sprite" then return looks.read(item, params), nil end
  if not KEYS[kind] then item:expected("fx.sprite {...}, fx.ribbon, fx.trail, fx.beam or fx.mesh") end
  if item.origin.ring then item:fail(("must be fx.sprite: fx.%s needs an ordinary fx.emitter"):format(kind)) end

  local site = Site.of(item.value, kind --[[@as string]])
  site:only(KEYS[kind])
  local sprite = site:at("sprite")
  local figure = {
    kind = kind,
    site = site,
    material = looks.read_material(site, params),
    sprites = sprite.value ~= nil and sprite.value ~= false,
    color = values.read(site:at("color"), "color", params),
    segments = site:at("segments"):whole(1, MOST_SEGMENTS[kind] or 1),
    forks = site:at("forks"):whole(0, MOST_FORKS),
    seconds = site:at("seconds"):number(),
    attached = site:at("attached"):boolean() ~= false,
  }
  for _, key in ipairs(NUMBERS) do figure[key] = values.read(site:at(key), "float", params) end
  read_ends(site, figure, params)
  if kind == "mesh" then read_mesh(site, figure) end
  if sprite.value == true then return { blend = figure.material.blend }, figure end
  return figure.sprites and looks.read(sprite, params) or nil, figure
end

return figures
