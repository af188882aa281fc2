-- The drones that circle the square. Whether one leaves debris is up to the policy, which is told the wave's size.
local wave = {}

local LARGEST, RETURN_SECONDS = 400, 3

---@class demo.Drone
---@field object tephra.host.Destructible? Nil while it is down.
---@field returns_at number
---@field velocity number[]

---@class demo.Wave
---@field size integer
---@field time number
---@field drones demo.Drone[]
---@field kills integer
---@field wrecks integer The kills that left debris.

---@return demo.Wave
function wave.new()
  return { size = 20, time = 0, drones = {}, kills = 0, wrecks = 0 }
end

---@param self demo.Wave
---@param by integer
function wave.resize(self, by)
  self.size = math.min(math.max(self.size + by, 0), LARGEST)
end

---Each has an orbit of its own, spread by the golden ratio.
---@param index integer
---@param time number
---@return number[] position, number[] velocity
local function orbit(index, time)
  local radius, height = 3 + 4.5 * (index * 0.618 % 1), 5 + 3.5 * (index * 0.414 % 1)
  local rate = 2.2 / radius * (index % 3 == 0 and -1 or 1)
  local angle = index * 2.4 + time * rate
  local x, z = radius * math.cos(angle), radius * math.sin(angle)
  return { x - 2, height + 0.3 * math.sin(2 * time + index), z - 4 }, { -z * rate, 0, x * rate }
end

---@param self demo.Wave
---@param world tephra.host.World
---@param dt number
function wave.update(self, world, dt)
  self.time = self.time + dt
  world:set_status { wave_size = self.size }
  while #self.drones > self.size do
    local drone = table.remove(self.drones)
    if drone.object then drone.object:remove() end
    drone.object = nil
  end
  for index = 1, self.size do
    local drone = self.drones[index] or { returns_at = 0 }
    local position, velocity = orbit(index, self.time)
    self.drones[index], drone.velocity = drone, velocity
    if drone.object then
      drone.object:move(position, { yaw = 3 * self.time, roll = 0.15 })
    elseif self.time >= drone.returns_at then
      drone.object = assert(world:place("drone", { position = position, user = drone }))
    end
  end
end

---@param self demo.Wave
---@param world tephra.host.World
---@param drone demo.Drone
function wave.kill(self, world, drone)
  if not drone.object then return end -- It was hit twice in one step.
  local position, rotation = drone.object:pose()
  drone.object:remove()
  drone.object, drone.returns_at = nil, self.time + RETURN_SECONDS
  world:play("pop", { position = position })
  ---@cast rotation -string
  local debris = assert(world:debris("drone", { position = position, rotation = rotation, velocity = drone.velocity }))
  self.kills = self.kills + 1
  if debris:state() ~= "gone" then self.wrecks = self.wrecks + 1 end
end

return wave
