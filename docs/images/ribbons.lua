-- Takes the pictures of docs/ribbons.md: `tephra run docs/images/ribbons.lua`, from the repository's root.
local host = require("tephra.host")

local function picture(name, camera, frames, rate, move)
  local world = host.world { seed = 1, deterministic = true }
  assert(world:mount("docs/examples/ribbons.lua"))
  local effect = assert(world:play(name))
  for frame = 0, frames do
    if move then effect[frame == 0 and "teleport" or "move"](effect, move(frame / rate)) end
    world:step(1 / rate)
  end
  world:set_camera(camera)
  assert(world:screenshot(("docs/images/%s.png"):format(name), { width = 320, height = 180 }))
  world:destroy()
end

picture("comet", { position = { 0, 1.5, 3.4 }, target = { 0, 1.5, 0 } }, 90, 60, function(time)
  return { 2 * math.sin(4 * time + 1), 1.5 + 0.9 * math.sin(8 * time + 2), 0 }
end)
picture("slash", { position = { 0, 2.2, 4.2 }, target = { 0, 2.2, 0 } }, 4, 30, function(time)
  return { 0, 2, 0 }, { roll = 2 * math.pi - 15 * math.pi * time }
end)
picture("fireworks", { position = { 0, 3.6, 4.4 }, target = { 0, 3.6, 0 } }, 45, 60, function() return { 0, 4, 0 } end)
picture("lightning", { position = { 2, 1.2, 3 }, target = { 2, 1, 0 } }, 30, 60, function() return { 0, 1.5, 0 } end)
picture("rubble", { position = { 0, 1.4, 3.4 }, target = { 0, 0.9, 0 } }, 90, 60)
