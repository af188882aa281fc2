-- Checks how an effect and its emitters are drawn.
local Site = require("tephra.fx.definitions.site")
local assets = require("tephra.fx.packs.assets")
local values = require("tephra.fx.definitions.values")

local looks = {}

---The settings that hold a path, by the kind of their node.
looks.PATHS = { sprite = { texture = true } }
---The keys of an effect that looks.read_effect() reads.
looks.EFFECT_KEYS = { "tint", "hue" }
---The keys that looks.read_material() reads.
looks.MATERIAL_KEYS = { "blend", "texture", "softness", "intensity" }

local SPRITE_KEYS = { "facing", "axis", "axis_space", "stretch", "pivot", "flipbook", unpack(looks.MATERIAL_KEYS) }
local FLIPBOOK_KEYS = { "columns", "rows", "frames", "fps", "cycles", "loop", "random_start", "blend" }
local MAX_FLIPBOOK_SIDE = 256

---@param site tephra.fx.Site
---@param params tephra.fx.Params
---@return tephra.fx.Value?
local function read_amount(site, params)
  if type(site.value) == "number" and not (site.value >= 0 and site.value < math.huge) then
    site:expected("a finite number of 0 or more")
  end
  return values.read(site, "float", params)
end

---@param site tephra.fx.Site
---@return number[]? handle
local function read_texture(site)
  if not site:string() then return nil end
  local pack, path = assets.locate(site)
  local texture, fault = pack:texture(path)
  if fault then site:fail("cannot be loaded: " .. fault) end
  return texture
end

---What every kind of `render` has.
---@param site tephra.fx.Site
---@param params tephra.fx.Params
---@return table render Its `look` is in the shape of tephra_look_desc.
function looks.read_material(site, params)
  local blend = site:at("blend"):choice({ "alpha", "additive", "premultiplied", "opaque" })
  if blend == "opaque" and site.value.softness ~= nil then
    site:at("softness"):fail('needs a blend other than "opaque"')
  end
  return {
    blend = blend,
    texture = read_texture(site:at("texture")),
    look = {
      softness = read_amount(site:at("softness"), params),
      intensity = read_amount(site:at("intensity"), params),
    },
  }
end

---@param site tephra.fx.Site
---@param params tephra.fx.Params
---@return table? description In the shape of tephra_flipbook_desc.
local function read_flipbook(site, params)
  if site.value == nil then return nil end
  site:only(FLIPBOOK_KEYS)
  local columns = site:at("columns"):whole(1, MAX_FLIPBOOK_SIDE) or 1
  local rows = site:at("rows"):whole(1, MAX_FLIPBOOK_SIDE) or 1
  local timed = site.value.fps ~= nil
  if timed and site.value.cycles ~= nil then site:at("cycles"):fail("is for a flipbook with no fps") end
  if not timed and site.value.loop ~= nil then site:at("loop"):fail("needs an fps: over a life, use cycles") end
  return {
    columns = columns,
    rows = rows,
    frames = site:at("frames"):whole(1, columns * rows),
    fps = read_amount(site:at("fps"), params),
    cycles = read_amount(site:at("cycles"), params),
    loop = site:at("loop"):boolean() ~= false,
    random_start = site:at("random_start"):boolean(),
    blend = site:at("blend"):boolean(),
  }
end

---A `stretch` or an `axis` says what the facing is, if nothing else does.
---@param site tephra.fx.Site
---@return string?
local function read_facing(site)
  local given = site.value
  local has_axis = given.axis ~= nil or given.axis_space ~= nil
  local facing = site:at("facing"):choice({ "camera", "velocity", "axis", "flat" })
    or given.stretch ~= nil and "velocity" or has_axis and "axis" or nil
  if given.stretch ~= nil and facing ~= "velocity" then site:at("stretch"):fail('needs facing = "velocity"') end
  if has_axis and facing ~= "axis" and facing ~= "flat" then
    site:at(given.axis ~= nil and "axis" or "axis_space"):fail('needs facing = "axis" or "flat"')
  end
  return facing
end

---@param site tephra.fx.Site
---@param params tephra.fx.Params
---@return table
local function read_sprite(site, params)
  site:only(SPRITE_KEYS)
  local sprite = looks.read_material(site, params)
  local look = sprite.look
  look.facing = read_facing(site)
  look.axis = values.read(site:at("axis"), "vec3", params)
  look.axis_space = site:at("axis_space"):choice({ "local", "world" })
  look.stretch = read_amount(site:at("stretch"), params)
  look.pivot = values.read(site:at("pivot"), "vec2", params)
  look.flipbook = read_flipbook(site:at("flipbook"), params)
  if next(look) == nil then sprite.look = nil end
  return sprite
end

---@param item tephra.fx.Site An emitter's `render`.
---@param params tephra.fx.Params
---@return table?
function looks.read(item, params)
  if item.value == nil then return nil end
  return read_sprite(Site.of(item:node("sprite"), "sprite"), params)
end

---@param site tephra.fx.Site
---@param params tephra.fx.Params
---@return table? description In the shape of tephra_effect_look_desc.
function looks.read_effect(site, params)
  local tint, hue = values.read(site:at("tint"), "color", params), values.read(site:at("hue"), "float", params)
  return (tint or hue) and { tint = tint, hue = hue }
end

return looks
