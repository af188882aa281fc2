-- The time of day and the weather.
local player = require("tephra.player")
local flight = require("flight")
local vector = require("vector")

local sky = {}

local FOG = 160 -- The houses stream in at this range, so the fog hides their coming.

sky.HOURS = {
  { name = "dusk", is_dark = true, scenery = {
    horizon = "#a8705e", zenith = "#1c2448", ground_color = "#7a746c", fog = FOG,
    to_sun = { -0.75, 0.3, 0.5 }, sun = { 0.75, 0.4, 0.2 }, sky = { 0.13, 0.15, 0.26 }, bounce = { 0.08, 0.05, 0.04 },
  } },
  { name = "night", is_dark = true, scenery = {
    horizon = "#1a2236", zenith = "#05060e", ground_color = "#7a746c", fog = FOG,
    to_sun = { 0.4, 0.7, 0.5 }, sun = { 0.05, 0.07, 0.13 }, sky = { 0.05, 0.06, 0.11 }, bounce = { 0.08, 0.05, 0.03 },
  } },
  { name = "day", scenery = { horizon = "#c4d2dc", zenith = "#4f86c6", ground_color = "#8c857a", fog = FOG } },
}

sky.WEATHERS = {
  { name = "rain", above = "rain", below = "puddles" },
  { name = "storm", above = "rain", below = "puddles", params = { density = 30000 }, strikes_every = 2.5 },
  { name = "snow", above = "snow" },
  { name = "clear" },
}

---@class demo.Sky
---@field hour integer
---@field weather integer
---@field playing table? The weather that `above` and `below` are of. A save makes that anew, and so them too.
---@field above tephra.host.Effect?
---@field below tephra.host.Effect?
---@field since_strike number

---@return demo.Sky
function sky.new()
  return { hour = 1, weather = 1, since_strike = 0 }
end

---@param self demo.Sky
function sky.next_hour(self)
  self.hour = self.hour % #sky.HOURS + 1
end

---@param self demo.Sky
function sky.next_weather(self)
  self.weather = self.weather % #sky.WEATHERS + 1
end

---@param self demo.Sky
---@param world tephra.host.World
---@param dt number
---@param camera demo.Flight
function sky.update(self, world, dt, camera)
  local hour, weather = sky.HOURS[self.hour], sky.WEATHERS[self.weather]
  player.set_scenery(hour.scenery)
  world:set_layer("night", hour.is_dark and "activated" or "unloaded")

  local ahead = vector.add(camera.position, flight.heading(camera), 12)
  local beneath = { ahead.x, 0, ahead.z }
  if self.playing ~= weather then
    if self.above then self.above:stop() end
    if self.below then self.below:stop() end
    self.playing = weather
    self.above = weather.above and assert(world:play(weather.above, { position = ahead, params = weather.params }))
    self.below = weather.below and assert(world:play(weather.below, { position = beneath }))
  end
  if self.above then self.above:move(ahead) end
  if self.below then self.below:move(beneath) end

  self.since_strike = self.since_strike + dt
  if self.since_strike > (weather.strikes_every or math.huge) then
    self.since_strike = math.random() * weather.strikes_every / 2
    local far = vector.add(camera.position, flight.heading(camera), 60)
    world:play("starter:lightning", { position = { far.x + math.random(-35, 35), 0, far.z }, scale = 5 })
  end
end

return sky
