-- Takes the README's picture, for `./dev gallery`.
local host = require("tephra.host")

local world = host.world { seed = 3 }
assert(world:mount("content/starter"))
assert(world:collider { shape = "plane", normal = { 0, 1, 0 }, offset = 0 })

---Plays an effect, and lets `seconds` go by before the next.
local function play(name, seconds, options)
  assert(world:play(name, options))
  for _ = 1, seconds * 60 + 0.5 do assert(world:step(1 / 60)) end
end

play("waterfall", 0, { position = { -7.4, 0, -5 }, rotation = { yaw = 0.2 }, scale = 1.15 })
play("portal", 0, { position = { 5.3, 0, -1.6 }, rotation = { yaw = -0.3 } })
play("healing_aura", 0, { position = { -2.7, 0, 0.9 }, scale = 0.8 })
play("campfire", 0, { position = { 0, 0, 1.9 }, scale = 1.25 })
play("sparks", 0, { position = { 2.3, 0, 1.5 } })
play("fireworks", 2.2, { position = { 15, 0, -24 }, scale = 0.9 })
play("explosion", 0.13, { position = { 2.6, 0, -6 }, scale = 1.1 })
play("lightning", 0.15, { position = { -2.6, 0, -9 } })

world:set_camera { position = { 0, 1.7, 6.6 }, target = { 0, 1.5, 0 } }
assert(world:screenshot(assert(arg[1], "name the picture's file"),
  { width = 1200, height = 500, ground = 0, background = "#0d0f16" }))
