-- The sky, the light and the ground that a game's world is drawn in.
local forms = require("tephra.common.forms")
local check = require("tephra.host.check")
local host_native = require("tephra.host.native")
require("tephra.player.native")

local C = host_native.C

---@class tephra.player.Scenery
---@field horizon? tephra.ColorLike The sky's colour there, which the ground fades into.
---@field zenith? tephra.ColorLike The sky's overhead. By default it is the horizon's.
---@field to_sun? tephra.VectorLike Above the horizon.
---@field sun? tephra.ColorLike Its light on meshes and the ground. Particles are not lit.
---@field sky? tephra.ColorLike The light from above.
---@field bounce? tephra.ColorLike The light from below.
---@field ground? number|false The height of a ground with shadows: 0 by default. It is only drawn.
---@field ground_color? tephra.ColorLike
---@field fog? number The distance on the level at which solid things have faded into the sky.
---@field exposure? number 0: stops, from -16 to 16.
---@field bloom? number 1: from 0 to 4.

local OPTIONS = {
  horizon = "any", zenith = "any", to_sun = "any", sun = "any", sky = "any", bounce = "any", ground = "any",
  ground_color = "any", fog = "number", exposure = "number", bloom = "number",
}
local DAYLIGHT = host_native.default("tephra_view")
local BRIGHTEST = 65504 -- that a half float holds

---@param into any A tephra_color.
---@param value any Nil leaves it as it is.
---@param what string
local function set_color(into, value, what)
  if value == nil then return end
  local r, g, b = forms.color(value)
  if not r then check.fail("%s %s", what, g) end
  into.r, into.g, into.b, into.a = check.within(r, what, 0, BRIGHTEST), check.within(g, what, 0, BRIGHTEST),
    check.within(b, what, 0, BRIGHTEST), 1
end

---@param options tephra.player.Scenery?
---@return any scenery A tp_scenery.
return function(options)
  options = check.options(options, "set_scenery", OPTIONS)
  local scenery, stops = host_native.new("tp_scenery"), C.TEPHRA_MAX_SCREENSHOT_STOPS
  local lighting = scenery.lighting
  scenery.lighting = DAYLIGHT.lighting
  set_color(scenery.horizon, options.horizon or "#0d0f16", "horizon")
  set_color(scenery.zenith, options.zenith or options.horizon or "#0d0f16", "zenith")
  set_color(scenery.ground_color, options.ground_color or "#3f444c", "ground_color")
  set_color(lighting.sun, options.sun, "sun")
  set_color(lighting.sky, options.sky, "sky")
  set_color(lighting.ground, options.bounce, "bounce")
  if options.to_sun ~= nil then
    local way = check.vector(lighting.to_sun, options.to_sun, "to_sun")
    local is_up = way.y > 0 and (way.x + way.y + way.z) * 0 == 0
    if not is_up then check.fail("to_sun must be finite, and point above the horizon") end
  end
  scenery.has_ground = options.ground ~= false
  scenery.ground_height = check.within(options.ground or 0, "ground", -1e15, 1e15)
  scenery.fog = options.fog and check.within(options.fog, "fog", 0.001, 1e6) or 0
  scenery.exposure = check.within(options.exposure or 0, "exposure", -stops, stops)
  scenery.bloom = check.within(options.bloom or 1, "bloom", 0, C.TEPHRA_MAX_SCREENSHOT_BLOOM)
  return scenery
end
