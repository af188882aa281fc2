local fx = require("tephra")

---What a barrel and a grenade both do, from a hook. Objects break first, so that their fragments are thrown too.
---@param position tephra.Vec3
---@param radius number
---@param damage number At the centre.
return function(position, radius, damage)
  fx.play("explosion", { position = position, scale = radius / 4 })
  fx.radial_damage { origin = position, radius = radius, amount = damage }
  fx.radial_impulse { origin = position, radius = radius, strength = 6, as_velocity = true }
end
