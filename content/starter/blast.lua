local fx = require("tephra")

-- Each call copies its options, so the same tables do for every blast, and a blast makes no garbage.
local centre = fx.vec3()
local flash = { position = centre }
local harm = { origin = centre }
local push = { origin = centre, strength = 6, as_velocity = true }

---What a barrel and a grenade both do, from a hook. Objects break first, so that their fragments are thrown too.
---@param x number With `y` and `z`, where.
---@param y number
---@param z number
---@param radius number
---@param damage number At the centre.
return function(x, y, z, radius, damage)
  centre.x, centre.y, centre.z = x, y, z
  flash.scale, harm.radius, harm.amount, push.radius = radius / 4, radius, damage, radius
  fx.play("explosion", flash)
  fx.radial_damage(harm)
  fx.radial_impulse(push)
end
