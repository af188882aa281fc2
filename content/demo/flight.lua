-- The flying camera. The town streams in round it.
local vector = require("vector")

local flight = {}

local SPEED, HASTE, TURN = 9, 4, 0.005 -- metres a second, times that with Shift, and radians for each unit of the mouse
local FOCUS = 28 -- The ground's shadows reach about twice as far as the camera's target.

---@class demo.Flight
---@field position demo.Vector
---@field yaw number
---@field pitch number
---@field source tephra.host.Source

---@param self demo.Flight
---@return demo.Vector
function flight.heading(self)
  local level = math.cos(self.pitch)
  return { x = -math.sin(self.yaw) * level, y = math.sin(self.pitch), z = -math.cos(self.yaw) * level }
end

---@param self demo.Flight
---@param world tephra.host.World
local function tell_world(self, world)
  self.source:move(self.position)
  world:set_camera { position = self.position, target = vector.add(self.position, flight.heading(self), FOCUS) }
end

---@param world tephra.host.World
---@return demo.Flight
function flight.new(world)
  local self = { position = { x = 0, y = 3.4, z = 17.5 }, yaw = 0, pitch = -0.02, source = assert(world:source()) }
  tell_world(self, world)
  return self
end

---@param self demo.Flight
---@param right number
---@param down number
function flight.look(self, right, down)
  self.yaw = self.yaw - right * TURN
  self.pitch = math.min(math.max(self.pitch - down * TURN, -1.5), 1.5)
end

---@param self demo.Flight
---@param world tephra.host.World
---@param dt number
---@param controls demo.Controls
function flight.update(self, world, dt, controls)
  local way = dt * SPEED * (controls.hurries and HASTE or 1)
  local right = { x = math.cos(self.yaw), y = 0, z = -math.sin(self.yaw) }
  local position = vector.add(self.position, flight.heading(self), way * controls.ahead)
  self.position = vector.add(position, right, way * controls.right)
  self.position.y = math.max(self.position.y + way * controls.up, 0.8)
  tell_world(self, world)
end

return flight
