-- Models the demo's buildings, trees and drones, as OBJ files. Their materials are in meshes/demo.mtl.
--
--   luajit tools/demo_meshes.lua content/demo/pack/meshes
package.path = arg[0]:gsub("[^/\\]*$", "?.lua;") .. package.path
local Model = require("model")

-- Every house is 9 m by 7 m, with its door towards +Z. town.lua puts glass and a torch on it by these measures.
local WIDE, DEEP, SHOP, STOREY, JETTY = 4.5, 3.5, 3, 2.6, 0.3

---@param model Model
---@param material string
---@param min Triple
---@param max Triple
local function block(model, material, min, max)
  model:box(min, max, function() return material, 0, 0 end)
end

---Draws a flat shape on a wall, in metres to the right of its middle and above the ground. Higher layers stand prouder.
---@alias Pen fun(material: string, layer: number, ...: number)

---@param model Model
---@param x number With `z`, half of the building's size.
---@param z number
---@param draw fun(pen: Pen, half: number, side: integer) Called for each wall, the front first.
local function each_wall(model, x, z, draw)
  for side, normal in ipairs { { 0, 0, 1 }, { 1, 0, 0 }, { 0, 0, -1 }, { -1, 0, 0 } } do
    draw(function(material, layer, ...)
      local numbers, corners, out = { ... }, {}, (side % 2 == 1 and z or x) + 0.015 * layer
      if #numbers == 4 then
        local left, bottom, right, top = ...
        numbers = { left, bottom, right, bottom, right, top, left, top }
      end
      for index = 1, #numbers, 2 do
        local right, up = numbers[index], numbers[index + 1]
        local position = { normal[1] * out + normal[3] * right, up, normal[3] * out - normal[1] * right }
        table.insert(corners, { position = position, normal = normal, uv = { 0, 0 } })
      end
      model:face(material, corners)
    end, side % 2 == 1 and x or z, side)
  end
end

---@param half number Of a wall's length.
---@return number[] places
local function windows_of(half)
  return half > WIDE and { -2.9, 0, 2.9 } or { -1.6, 1.6 }
end

---Four panes.
---@param pen Pen
---@param material string
---@param layer number
---@param x number
---@param floor number
local function panes(pen, material, layer, x, floor)
  for _, left in ipairs { x - 0.47, x + 0.03 } do
    pen(material, layer, left, floor + 0.95, left + 0.44, floor + 1.5)
    pen(material, layer, left, floor + 1.56, left + 0.44, floor + 2)
  end
end

---Stones that stand out from a wall, in two shades.
---@param pen Pen
---@param half number
---@param top number
local function masonry(pen, half, top)
  for _ = 1, half * top * 1.1 do
    local x, y = math.random() * (2 * half - 0.8) - half, math.floor(math.random() * top / 0.3) * 0.3
    pen(math.random() < 0.5 and "stone_light" or "stone_dark", 0.3 + math.random() * 0.6, x, y + 0.02,
      x + 0.45 + math.random() * 0.35, y + 0.28)
  end
end

---@param model Model
local function shop(model)
  model:part("Shop")
  block(model, "stone", { -WIDE, 0, -DEEP }, { WIDE, SHOP, DEEP })
  each_wall(model, WIDE, DEEP, function(pen, half, side)
    masonry(pen, half, SHOP)
    if side ~= 1 then return end
    pen("timber", 1, -0.8, 0, 0.8, 0, 0.8, 2.1, 0.45, 2.45, -0.45, 2.45, -0.8, 2.1)
    for plank = -2, 1 do pen("door", 2, plank * 0.32 + 0.015, 0, plank * 0.32 + 0.305, 2.15) end
    for _, x in ipairs { -2.8, 2.8 } do pen("dark", 1, x - 0.62, 0.85, x + 0.62, 2.47) end
  end)
  model:part("Bracket")
  block(model, "timber", { 1.35, 1.55, DEEP }, { 1.45, 1.63, DEEP + 0.5 })
  block(model, "timber", { 1.35, 1.4, DEEP + 0.45 }, { 1.45, 2, DEEP + 0.55 })
end

---@param model Model
---@param plaster string
---@param floor number
local function storey(model, plaster, floor)
  local x, z, top = WIDE + JETTY, DEEP + JETTY, floor + STOREY
  block(model, plaster, { -x, floor, -z }, { x, top, z })
  each_wall(model, x, z, function(pen, half)
    pen("timber", 1, -half, floor, half, floor + 0.25)
    pen("timber", 1, -half, floor + 0.75, half, floor + 0.87)
    pen("timber", 1, -half, top - 0.18, half, top)
    for _, way in ipairs { -1, 1 } do
      local post, near, far = way * (half - 0.1), way * (half - 0.2), way * (half - 1.2)
      pen("timber", 1, post - 0.12, floor, post + 0.12, top)
      pen("timber", 1, far - 0.08, floor, far + 0.08, floor, near + 0.08, top, near - 0.08, top)
    end
    for _, at in ipairs(windows_of(half)) do
      pen("timber", 1, at - 0.68, floor, at - 0.54, top)
      pen("timber", 1, at + 0.54, floor, at + 0.68, top)
      pen("timber", 1, at - 0.54, floor + 0.85, at + 0.54, floor + 2.1)
      panes(pen, "window", 2, at, floor)
    end
  end)
end

---With its gable to the street, and rows of tiles that overlap.
---@param model Model
---@param plaster string
---@param tiles string
---@param eaves number
---@param rise number
local function roof(model, plaster, tiles, eaves, rise)
  local x, z, rows = WIDE + JETTY, DEEP + JETTY, 7
  model:part("Roof")
  model:prism({ { -x, eaves }, { x, eaves }, { 0, eaves + rise } }, -z, z, plaster, "timber")
  each_wall(model, x, z, function(pen, _, side)
    if side % 2 == 0 then return end
    pen("timber", 1, -x / 2, eaves + rise / 2 - 0.15, x / 2, eaves + rise / 2)
    for post = -2, 2 do
      pen("timber", 1, post * 1.3 - 0.07, eaves, post * 1.3 + 0.07, eaves + rise * (1 - math.abs(post) * 1.3 / x))
    end
  end)
  for row = 0, rows - 1 do
    local inner, outer = row / rows * 1.08, (row + 1) / rows * 1.08
    local high, low = eaves + rise * (1 - inner), eaves + rise * (1 - outer)
    local material = row % 2 == 0 and tiles or tiles .. "_worn"
    model:prism({ { inner * x, high }, { outer * x, low }, { outer * x, low + 0.3 }, { inner * x, high + 0.2 } },
      -z - 0.4, z + 0.4, "timber", material)
    model:prism({ { -outer * x, low }, { -inner * x, high }, { -inner * x, high + 0.2 }, { -outer * x, low + 0.3 } },
      -z - 0.4, z + 0.4, "timber", material)
  end
  model:part("Chimney")
  block(model, "stone_dark", { 1.6, eaves + rise / 2, -0.4 }, { 2.4, eaves + rise + 0.3, 0.4 })
  block(model, "stone", { 1.5, eaves + rise + 0.3, -0.5 }, { 2.5, eaves + rise + 0.5, 0.5 })
end

---@param name string
---@param storeys integer
---@param plaster string
---@param tiles string
---@param rise number
local function house(name, storeys, plaster, tiles, rise)
  local model = Model.new("demo")
  shop(model)
  model:part("Upstairs")
  for level = 0, storeys - 1 do storey(model, plaster, SHOP + level * STOREY) end
  roof(model, plaster, tiles, SHOP + storeys * STOREY, rise)
  model:save(name .. ".obj")
end

-- Some of the panes of one storey, to lay over the dark ones.
local function lamplight()
  local model = Model.new("demo")
  model:part("Lamplight")
  each_wall(model, WIDE + JETTY, DEEP + JETTY, function(pen, half, side)
    for index, at in ipairs(windows_of(half)) do
      if (index + side) % 3 ~= 0 then panes(pen, "lamp", 3, at, 0) end
    end
  end)
  model:save("lamplight.obj")
end

local function tower()
  local model, half, top = Model.new("demo"), 2.6, 16
  model:part("Tower")
  block(model, "stone", { -half, 0, -half }, { half, top, half })
  for _, y in ipairs { 5, 10.5, top } do
    block(model, "stone_light", { -half - 0.15, y - 0.2, -half - 0.15 }, { half + 0.15, y + 0.2, half + 0.15 })
  end
  each_wall(model, half, half, function(pen)
    masonry(pen, half, top - 0.3)
    for _, arch in ipairs { { 0, 0, 0.9, 3 }, { 0, 6.5, 0.3, 2.2 }, { -1, 11.6, 0.6, 3 }, { 1, 11.6, 0.6, 3 } } do
      local x, y, wide, high = unpack(arch)
      pen("dark", 2, x - wide, y, x + wide, y, x + wide, y + high - wide, x + 0.6 * wide, y + high - 0.3 * wide, x,
        y + high, x - 0.6 * wide, y + high - 0.3 * wide, x - wide, y + high - wide)
    end
  end)
  model:part("Spire")
  model:lathe({ { 0, top + 0.2, material = "slate" }, { 4, top + 0.2, sharp = true }, { 2.2, top + 1.8, sharp = true },
    { 0, top + 8 } }, 8, 1)
  model:save("tower.obj")
end

local function tree()
  local model = Model.new("demo")
  model:part("Trunk")
  model:lathe({ { 0, 0, material = "timber" }, { 0.28, 0, sharp = true }, { 0.18, 2, sharp = true }, { 0, 2 } }, 6, 1)
  model:part("Crown")
  for tier = 0, 3 do
    local radius, bottom = 2.1 - 0.42 * tier, 1.7 + 1.25 * tier
    model:lathe({ { 0, bottom + 0.3, material = tier % 2 == 0 and "needles" or "needles_young" },
      { radius, bottom, sharp = true }, { 0, bottom + 2.5 } }, 9, 1)
  end
  model:save("tree.obj")
end

local function drone()
  local model = Model.new("demo")
  model:part("Drone")
  model:lathe({ { 0, -0.2, material = "brass" }, { 0.25, -0.16 }, { 0.5, -0.04, sharp = true, material = "eye" },
    { 0.5, 0.03, sharp = true, material = "brass" }, { 0.24, 0.13, sharp = true, material = "slate" }, { 0.17, 0.26 },
    { 0, 0.31 } }, 12, 1)
  model:save("drone.obj")
end

math.randomseed(11)
house("cottage", 1, "whitewash", "tiles", 3.6)
house("inn", 2, "ochre", "slate", 3.2)
house("bakery", 1, "rose", "slate", 4.6)
house("hall", 2, "whitewash", "tiles", 4.2)
lamplight()
tower()
tree()
drone()
