-- Checks how an effect and its emitters are drawn.
local Site = require("tephra.fx.site")
local assets = require("tephra.fx.assets")

local looks = {}

---The settings that hold a path, by the kind of their node.
looks.PATHS = { sprite = { texture = true } }
---The keys of an effect that looks.read_effect() reads.
looks.EFFECT_KEYS = {}

---@param item tephra.fx.Site
---@param _params tephra.fx.Params
---@return table?
function looks.read(item, _params)
  if item.value == nil then return nil end
  local site = Site.of(item:node("sprite"), "sprite")
  site:only({ "blend", "texture" })
  local sprite = { blend = site:at("blend"):choice({ "alpha", "additive", "premultiplied", "opaque" }) }
  if not site:at("texture"):string() then return sprite end
  local pack, path = assets.locate(site:at("texture"))
  local fault
  sprite.texture, fault = pack:texture(path)
  if fault then site:at("texture"):fail("cannot be loaded: " .. fault) end
  return sprite
end

---@param _site tephra.fx.Site
---@param _params tephra.fx.Params
---@return table?
function looks.read_effect(_site, _params)
  return nil
end

return looks
