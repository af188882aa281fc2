-- The built-in policy. Each rule runs first in its chain, and packs' rules of the same name take up its result.
local rules = {}

local MIN_FPS = 15
local PRELOAD_AT = 0.7 -- Of an object's health.
local SMOOTH_FPS, LEAST_SPAWN_SCALE, LOW_DETAIL_SCALE = 30, 0.25, 0.5

---@param status tephra.Status
---@return boolean
local function is_large_wave(status)
  return status.wave_size >= status.large_wave
end

---Seconds that cosmetic debris stays; 0 skips it.
---@param seconds number The object's `lifespan`.
---@param status tephra.Status
---@return number
function rules.debris_lifespan(seconds, status)
  if status.fps <= MIN_FPS or is_large_wave(status) then return 0 end
  return seconds
end

---New fragments that this frame may make.
---@param count number The world's `fragment_budget`.
---@return number
function rules.fragment_budget(count)
  return count
end

---Seconds that a placed object's loose fragments stay.
---@param seconds number The object's `lifespan`.
---@return number
function rules.fragment_lifespan(seconds)
  return seconds
end

---What a fragment takes of a hit that touches it.
---@param amount number The whole hit's.
---@param hit tephra.Hit
---@param fragment tephra.Fragment
---@return number
function rules.fragment_damage(amount, hit, fragment)
  if fragment.distance >= hit.radius then return 0 end
  return amount * (1 - fragment.distance / hit.radius)
end

---Whether a fragment that has been hit leaves its object.
---@param fragment tephra.Fragment
---@return boolean
function rules.can_detach(_, fragment)
  return fragment.health <= 0 and not fragment.ignore_damage and not fragment.only_on_full_destruction
end

---The impulse, in N s, with which it leaves.
---@param damage number What it took of the hit.
---@param object tephra.Object
---@return number
function rules.detach_impulse(_, damage, _, object)
  return math.min(damage * object.damage_to_impulse, object.max_impulse)
end

---Whether to start loading the fragments of something that has this much of its health left.
---@param health_fraction number
---@return boolean
function rules.should_preload(_, health_fraction)
  return health_fraction <= PRELOAD_AT
end

---What rates and counts of particles are multiplied by. Long steps alone do not say that the machine is struggling.
---@param scale number 1.
---@param status tephra.Status
---@return number
function rules.spawn_scale(scale, status)
  if status.detail == "low" then scale = scale * LOW_DETAIL_SCALE end
  if not status.fps_reported then return scale end
  return scale * math.min(math.max(status.fps / SMOOTH_FPS, LEAST_SPAWN_SCALE), 1)
end

return rules
