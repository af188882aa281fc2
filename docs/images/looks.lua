-- Takes the pictures of docs/looks.md: build/tephra run docs/images/looks.lua docs/images
local host = require("tephra.host")

local folder = assert(arg[1], "name the pictures' folder")

local function shoot(name, eye, target, plays, stage)
  local world = host.world { seed = 3 }
  assert(world:mount { "docs/examples/looks.lua", "content/starter" })
  for _, play in ipairs(plays or { {} }) do assert(world:play(name, play)) end
  if stage then stage(world) end
  assert(world:wait_for_assets())
  for _ = 1, 118 do world:step(1 / 60) end
  world:set_camera { position = eye, target = target }
  local options = { width = 320, height = 180, ground = stage and 0 }
  assert(world:screenshot(("%s/looks_%s.png"):format(folder, name), options))
  world:destroy()
end

local function in_a_row(param, values, spacing, y)
  local plays = {}
  for index, value in ipairs(values) do
    local x = (index - (#values + 1) / 2) * spacing
    plays[index] = { position = { x, y, 0 }, params = { [param] = value }, seed = 1 }
  end
  return plays
end

shoot("stretch", { 0, 1, 3.6 }, { 0, 0.6, 0 })
shoot("axis", { 0, 3, 3.9 }, { 0, 0.6, 0 })
shoot("flat", { 0, 1.7, 3.8 }, { 0, -0.2, 0 })
shoot("flipbook", { 0, 1, 3.9 }, { 0, 1, 0 })
shoot("soft", { 0, 1.8, 4.4 }, { 0, 0.4, 0 }, in_a_row("softness", { 0, 0.8 }, 3, 0.2), function(world)
  for _, x in ipairs { -1.5, 1.5 } do
    assert(world:place("starter:crate", { position = { x, 0.5, 0 }, rotation = { yaw = 0.7 } }))
  end
end)
shoot("bright", { 0, 1, 3.2 }, { 0, 1, 0 }, in_a_row("intensity", { 1, 4, 16 }, 1.4, 1))
shoot("hue", { 0, 1.2, 3.4 }, { 0, 1.1, 0 }, in_a_row("hue", { 0, 2, math.pi }, 1.5, 0.2))
