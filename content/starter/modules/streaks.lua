-- Scatters particles in strings. All the beads of a string leave one after another with the same velocity, so
-- they trace one curve through gravity, steering and bounces, and look like a streak from any side.
--
-- A string lasts `beads * together / rate` seconds. List this after the modules that set lifetime, size, colour and
-- velocity: it turns that velocity, and so follows the effect's rotation and scale.
local fx = require("tephra")

---A number from 0 to 1 that depends only on its arguments, so that every bead of a string draws the same one.
---@param key number
---@param draw number
---@return number
local function shared_random(key, draw)
  return math.sin(key * 12.9898 + draw * 78.233) * 43758.5453 % 1
end

return fx.module {
  name = "streaks",
  params = {
    beads = 16, -- in each string
    together = 1, -- strings that leave at the same time
    min_angle = 0, -- from the velocity's direction
    max_angle = 1,
    variation = 0.5, -- the share of speed and of lifetime that a string may lose
    seed = 0, -- 0 to 1: give each play its own
  },
  spawn = function(p, _, ctx)
    local params = ctx.params
    local turn = math.floor(p.id / params.together)
    local key = math.floor(turn / params.beads) * params.together + p.id % params.together + params.seed

    local heading = shared_random(key, 1) * 2 * math.pi
    local angle = params.min_angle + (params.max_angle - params.min_angle) * math.sqrt(shared_random(key, 2))
    local ahead = p.velocity:normalized()
    local side = ahead:cross(fx.vec3(0.8, 0.01, 0.6)):normalized() -- any direction that is unlikely to be `ahead`
    local outwards = side * math.cos(heading) + ahead:cross(side) * math.sin(heading)
    local speed = p.velocity:length() * (1 - params.variation * shared_random(key, 3))
    p.velocity = (ahead * math.cos(angle) + outwards * math.sin(angle)) * speed
    p.lifetime = p.lifetime * (1 - params.variation * shared_random(key, 4))

    local fullness = 1 - turn % params.beads / params.beads -- 1 at the head
    p.size = p.size * (0.5 + 0.5 * fullness)
    p.color.a = p.color.a * fullness
  end,
}
