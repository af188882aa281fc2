-- Takes a picture for docs/command.md: build/tephra run docs/images/hdr.lua docs/images/hdr.png
local host = require("tephra.host")

local world = host.world { seed = 2 }
assert(world:mount("content/starter"))
assert(world:collider { shape = "plane", normal = { 0, 1, 0 }, offset = 0 })
assert(world:play("fire", { position = { -2.3, 0, 2.3 } }))
local barrel = assert(world:place("barrel", { position = { 1, 0, -1.5 } }))
for _, at in ipairs { { -0.3, -0.6 }, { 2.2, -0.5 }, { 4.8, -4.2 } } do
  assert(world:place("crate", { position = { at[1], 0.5, at[2] }, rotation = { yaw = at[1] } }))
end
for _ = 1, 90 do world:step(1 / 60) end
barrel:damage(100)
for _ = 1, 20 do world:step(1 / 60) end

world:set_camera { position = { 0.2, 3.2, 6.4 }, target = { 0.4, 0.8, 0 } }
assert(world:screenshot(assert(arg[1], "name the picture's file"),
  { width = 640, height = 360, ground = 0, background = "#0d0f16" }))
