-- Takes the README's picture: build/tephra run docs/images/starter.lua docs/images/starter.png
local host = require("tephra.host")

local world = host.world { seed = 3 }
assert(world:mount("content/starter"))
assert(world:collider { shape = "plane", normal = { 0, 1, 0 }, offset = 0 })
assert(world:play("campfire", { position = { 0, 0, 0.7 }, scale = 1.4 }))
assert(world:play("fountain", { position = { -2.35, 0.1, 0 } }))
assert(world:play("sparks", { position = { 2.1, 0.1, 0.7 } }))
assert(world:play("wisps", { position = { 4.2, 1.2, -2.2 }, params = { target = { 1.2, 2.8, -2 } } }))
for _, x in ipairs { -4, 0, 4 } do
  assert(world:play("snow", { position = { x, -0.5, -2 }, params = { density = 20, crystals = 2 } }))
end
for _ = 1, 150 do world:step(1 / 60) end

world:set_camera { position = { 0, 1.4, 4.5 }, target = { 0, 0.9, 0 } }
assert(world:screenshot(assert(arg[1], "name the picture's file"), { width = 1200, height = 500 }))
