-- Takes a picture for docs/command.md: build/tephra run docs/images/destructibles.lua docs/images/destructibles.png
local host = require("tephra.host")

local world = host.world { seed = 3 }
assert(world:mount("content/starter"))
assert(world:collider { shape = "plane", normal = { 0, 1, 0 }, offset = 0 })

local function place(name, x, y, z, yaw)
  return assert(world:place(name, { position = { x, y, z }, rotation = { yaw = yaw or 0 } }))
end

local function advance(seconds)
  for _ = 1, seconds * 60 do world:step(1 / 60) end
end

place("crate", -2.1, 0.5, 1.4, 0.9)
place("vase", -0.9, 0, 2.4)
place("barrel", 2.1, 0, 1.9, -0.3)
local crate, vase = place("crate", -5, 0.5, -0.8, 0.7), place("vase", 0.1, 0, 2.6)
local wall, glass = place("wall", -0.6, 0, -1.2, 0.15), place("glass", 1.5, 0.06, 0.6, -0.2)
local barrel = place("barrel", 5.3, 0, -2)

wall:damage(100, { point = { -1.9, 1.8, -0.9 }, normal = { 0, 0, 1 } })
advance(2)
barrel:damage(100)
advance(0.1)
wall:damage(100, { point = { -0.3, 1.2, -1.35 }, normal = { 0, 0, -1 } })
crate:damage(100)
vase:damage(100)
advance(0.07)
glass:damage(100, { point = { 1.5, 0.9, 0.6 }, normal = { 0, 0, -1 } })
advance(0.1)

world:set_camera { position = { 0, 1.9, 6 }, target = { 0, 0.5, 0 } }
assert(world:screenshot(assert(arg[1], "name the picture's file"), { width = 1200, height = 500, ground = 0 }))
