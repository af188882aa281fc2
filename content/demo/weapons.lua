-- The gun and the bombs.
local vector = require("vector")

local weapons = {}

local DAMAGE, RELOAD_SECONDS, RANGE = 60, 0.12, 150
local THROW_SPEED, FUSE_SECONDS, BOUNCE, GRAVITY = 22, 1.6, 0.3, { x = 0, y = -9.81, z = 0 }
local BLAST_RADIUS, BLAST_DAMAGE, BLAST_SPEED = 6, 900, 11
local EVERYTHING = { colliders = true }

---@class demo.Bomb
---@field effect tephra.host.Effect
---@field position demo.Vector
---@field velocity demo.Vector
---@field fuse number

---@class demo.Weapons
---@field reloading number Seconds until a held trigger fires again.
---@field bombs demo.Bomb[]

---@return demo.Weapons
function weapons.new()
  return { reloading = 0, bombs = {} }
end

---What lies along a line of sight, and where the hand is: a little ahead, below and to the right.
---@param world tephra.host.World
---@param eye demo.Vector
---@param aim demo.Vector
---@return tephra.host.Hit? hit, demo.Vector target, demo.Vector hand
local function sight(world, eye, aim)
  local way = vector.towards(eye, aim)
  local far = vector.add(eye, way, RANGE)
  local hit = world:raycast(eye, far, EVERYTHING)
  return hit, hit and hit.point or far, vector.add(vector.add(eye, way, 1), { x = -way.z, y = -1, z = way.x }, 0.35)
end

---The shortest turn from +Y to a direction.
---@param normal demo.Vector
---@return number[] quaternion
local function facing(normal)
  return normal.y < -0.999 and { 1, 0, 0, 0 } or { normal.z, 0, -normal.x, 1 + normal.y }
end

---@param self demo.Weapons
---@param world tephra.host.World
---@param eye demo.Vector
---@param aim demo.Vector
function weapons.shoot(self, world, eye, aim)
  local hit, target, hand = sight(world, eye, aim)
  self.reloading = RELOAD_SECONDS
  world:play("tracer", { position = hand, params = { to = target } })
  if not hit then return end
  if hit.object then hit.object:damage(DAMAGE, { point = hit.point, normal = hit.normal }) end
  -- The starter pack's objects have effects of their own for a hit, and a drone has its end.
  if not hit.object or (hit.object.name:find("^demo:") and not hit.user) then
    world:play("starter:bullet_impact", { position = hit.point, rotation = facing(hit.normal), scale = 1.5 })
  end
end

---It is lobbed so as to come down on what the cursor is over, as far as an arm can throw.
---@param self demo.Weapons
---@param world tephra.host.World
---@param eye demo.Vector
---@param aim demo.Vector
function weapons.throw(self, world, eye, aim)
  local _, target, hand = sight(world, eye, aim)
  local way, distance = vector.towards(hand, target)
  local seconds = math.min(distance / THROW_SPEED, FUSE_SECONDS)
  table.insert(self.bombs, {
    effect = assert(world:play("bomb", { position = hand })),
    position = hand,
    velocity = vector.add(vector.times(way, THROW_SPEED), GRAVITY, -seconds / 2),
    fuse = FUSE_SECONDS,
  })
end

---@param bomb demo.Bomb
---@param world tephra.host.World
---@param dt number
local function fly(bomb, world, dt)
  bomb.velocity, bomb.fuse = vector.add(bomb.velocity, GRAVITY, dt), bomb.fuse - dt
  local next_position = vector.add(bomb.position, bomb.velocity, dt)
  local hit = world:raycast(bomb.position, next_position, EVERYTHING)
  if hit then
    local mirrored = vector.add(bomb.velocity, hit.normal, -2 * vector.dot(bomb.velocity, hit.normal))
    bomb.velocity, next_position = vector.times(mirrored, BOUNCE), vector.add(hit.point, hit.normal, 0.05)
    if hit.object then bomb.fuse = 0 end
  end
  bomb.position = next_position
  bomb.effect:move(next_position)
end

---Objects break first, so that their fragments are thrown too.
---@param bomb demo.Bomb
---@param world tephra.host.World
local function explode(bomb, world)
  local origin = bomb.position
  bomb.effect:stop()
  world:play("starter:explosion", { position = origin, scale = BLAST_RADIUS / 4 })
  world:radial_damage { origin = origin, radius = BLAST_RADIUS, amount = BLAST_DAMAGE }
  world:radial_impulse { origin = origin, radius = BLAST_RADIUS, strength = BLAST_SPEED, as_velocity = true }
end

---@param self demo.Weapons
---@param world tephra.host.World
---@param dt number
function weapons.update(self, world, dt)
  self.reloading = self.reloading - dt
  for index = #self.bombs, 1, -1 do
    fly(self.bombs[index], world, dt)
    if self.bombs[index].fuse <= 0 then explode(table.remove(self.bombs, index), world) end
  end
end

return weapons
