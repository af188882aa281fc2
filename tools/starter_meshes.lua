-- Models the starter pack's destructibles and props, as OBJ files. Their materials are in meshes/starter.mtl.
--
--   luajit tools/starter_meshes.lua content/starter/meshes
package.path = arg[0]:gsub("[^/\\]*$", "?.lua;") .. package.path
local Model = require("model")

local ACROSS, UPWARD = Model.ACROSS, Model.UPWARD

local function model() return Model.new("starter") end

---@type Skin
local function raw_wood(_, _, across, up) return "wood", across, up end

-- A cube of one metre, and the 24 planks that it is made of. Each side is inset so that no two overlap.
local function crate()
  local whole, planks, thickness = model(), model(), 0.05
  whole:part("Crate")
  whole:box({ -0.5, -0.5, -0.5 }, { 0.5, 0.5, 0.5 }, function(_, _, across, up)
    return "crate", across + 0.5, up + 0.5
  end)
  whole:save("crate.obj")

  for index = 0, 23 do
    local axis, side, row = math.floor(index / 8) + 1, index % 8 < 4 and -1 or 1, index % 4
    local min, max = {}, {}
    for other = 1, 3 do
      max[other] = other > axis and 0.5 - thickness or 0.5
      min[other] = -max[other]
    end
    min[axis], max[axis] = side > 0 and 0.5 - thickness or -0.5, side > 0 and 0.5 or thickness - 0.5
    local up = UPWARD[axis]
    min[up], max[up] = math.max(min[up], row / 4 - 0.5), math.min(max[up], row / 4 - 0.25)
    planks:part("Plank_" .. index + 1)
    planks:box(min, max, function(face, facing, across, upward)
      local is_outside = math.abs((facing > 0 and max or min)[face]) == 0.5
      return is_outside and "crate" or "wood", across + 0.5, upward + 0.5
    end)
  end
  planks:save("crate_planks.obj")
end

local function vase()
  local height, wall, steps = 0.8, 0.02, 16
  ---A foot, a full shoulder, a narrow neck and a lip that flares.
  local function radius(along)
    local function bulge(at, width) return math.exp(-((along - at) / width) ^ 2) end
    return 0.085 + 0.17 * bulge(0.47, 0.3) - 0.03 * bulge(0.8, 0.11) + 0.02 * bulge(0, 0.07) + 0.055 * bulge(1.03, 0.12)
  end

  local profile = { { 0, 0, material = "clay" } }
  for step = 0, steps do
    table.insert(profile, { radius(step / steps), height * step / steps, sharp = step % steps == 0, material = "vase" })
  end
  profile[#profile].material = "glaze"
  for step = steps, 1, -1 do
    table.insert(profile, { radius(step / steps) - wall, height * step / steps, sharp = step == steps or step == 1 })
  end
  table.insert(profile, { 0, height / steps })
  local whole = model()
  whole:part("Vase")
  whole:lathe(profile, 20, height)
  whole:save("vase.obj")
end

-- A steel drum with two hoops: one shell for its outside, and one that faces inwards.
local function barrel()
  local radius, height, wall = 0.3, 0.9, 0.025
  local outside = { { 0, 0, material = "lid" }, { radius + 0.012, 0, material = "barrel" }, { radius + 0.012, 0.025 },
    { radius, 0.035 } }
  for _, at in ipairs { 0.27, 0.63 } do
    for step = -1, 1 do table.insert(outside, { radius + (step == 0 and 0.014 or 0), at + step * 0.022 }) end
  end
  for _, station in ipairs {
    { radius, height - 0.035 }, { radius + 0.012, height - 0.025 }, { radius + 0.012, height, material = "steel" },
    { radius - 0.012, height }, { radius - 0.02, height - 0.025, material = "lid" }, { 0, height - 0.025 },
  } do
    table.insert(outside, station)
  end
  for _, station in ipairs(outside) do station.sharp = true end

  local whole, ceiling = model(), height - 0.025 - wall
  whole:part("Barrel")
  whole:lathe(outside, 20, height)
  whole:lathe({ { 0, ceiling, material = "soot" }, { radius - wall, ceiling, sharp = true },
    { radius - wall, wall, sharp = true }, { 0, wall } }, 20, height)
  whole:save("barrel.obj")
end

-- Glass cracks in rays from where it is struck, and in rings that join them.
local function pane()
  local left, right, bottom, top, half, bar = -0.6, 0.6, 0, 1.6, 0.008, 0.06
  local whole, shards = model(), model()
  for _, each in ipairs { whole, shards } do
    for index, box in ipairs {
      { { left - bar, bottom - bar, -0.1 }, { right + bar, bottom, 0.1 } },
      { { left - bar, top, -0.03 }, { right + bar, top + bar, 0.03 } },
      { { left - bar, bottom, -0.03 }, { left, top, 0.03 } },
      { { right, bottom, -0.03 }, { right + bar, top, 0.03 } },
    } do
      each:part("Frame_" .. index)
      each:box(box[1], box[2], raw_wood)
    end
  end
  local corners = { { left, bottom }, { right, bottom }, { right, top }, { left, top } }
  whole:part("Glass")
  whole:prism(corners, -half, half, "glass", "glass_edge")
  whole:save("pane.obj")

  local function between(from, to, share)
    return { from[1] + (to[1] - from[1]) * share, from[2] + (to[2] - from[2]) * share }
  end
  local rays, centre, count = {}, { 0.04, 0.85 }, 0
  math.randomseed(7)
  for side, from in ipairs(corners) do
    local steps = 4 - side % 2
    for step = 0, steps - 1 do
      local share = step == 0 and 0 or (step + math.random() * 0.5 - 0.25) / steps
      table.insert(rays, between(from, corners[side % 4 + 1], share))
    end
  end
  for index, ray in ipairs(rays) do
    local next_ray, inner = rays[index % #rays + 1], { centre }
    for _, ring in ipairs { 0.3, 0.62, 1 } do
      local function crack(along)
        return between(centre, along, ring < 1 and ring + math.random() * 0.26 - 0.13 or 1)
      end
      local from, to = crack(ray), crack(next_ray)
      count = count + 1
      shards:part("Shard_" .. count)
      shards:prism({ inner[1], from, to, inner[2] }, -half, half, "glass", "glass_edge")
      inner = { from, to }
    end
  end
  shards:save("pane_shards.obj")
end

-- Running bond. The texture has 4 by 4 bricks, each with half a joint round it.
local function wall()
  local length, height, depth, columns, rows = 0.4, 0.2, 0.2, 8, 10
  local bricks, edge = model(), columns * length / 2
  math.randomseed(3)
  for row = 0, rows - 1 do
    for column = 0, columns - 1 + row % 2 do
      local start = (column - row % 2 / 2) * length - edge
      local min = { math.max(start, -edge), row * height, -depth / 2 }
      local max = { math.min(start + length, edge), (row + 1) * height, depth / 2 }
      local u, v = math.random(0, 3), math.random(0, 3)
      bricks:part(("%s_%d_%d"):format(row == 0 and "Base" or "Brick", row + 1, column + 1))
      bricks:box(min, max, function(axis, _, across, up)
        local right, top = across == max[ACROSS[axis]] and 1 or 0, up == max[UPWARD[axis]] and 1 or 0
        return "brick", (u + right) / 4, (v + top) / 4
      end)
    end
  end
  bricks:save("wall.obj")
end

---A ball with flats knocked off it at random. Gives the point that lies in a direction, and the normal there.
---@return fun(x: number, y: number, z: number): Triple, Triple
local function boulder()
  local flats = {}
  for index = 1, 16 do
    local y, yaw = 1 - (index - 0.5) / 8, index * 2.4 + math.random() * 1.5
    local level = math.sqrt(1 - y * y)
    flats[index] = { level * math.sin(yaw), y, level * math.cos(yaw), distance = 0.72 + 0.28 * math.random() }
  end
  return function(x, y, z)
    local sum, normal = 0, { 0, 0, 0 }
    for _, flat in ipairs(flats) do
      local weight = (math.max(0, x * flat[1] + y * flat[2] + z * flat[3]) / flat.distance) ^ 24 -- rounds the edges
      sum = sum + weight
      for axis = 1, 3 do normal[axis] = normal[axis] + weight * flat[axis] end
    end
    local radius = sum ^ (-1 / 24)
    return { x * radius, y * radius, z * radius }, { normal[1] / sum, normal[2] / sum, normal[3] / sum }
  end
end

-- The campfire's ring of stones, and the logs that lean together inside it.
local function hearth()
  local props, stones, logs = model(), 13, 7
  props:part("Hearth")
  math.randomseed(5)
  for stone = 1, stones do
    local bearing = (stone + 0.15 * math.sin(stone * 5)) / stones * 2 * math.pi
    local function placed(out, up, along)
      local cosine, sine = math.cos(bearing), math.sin(bearing)
      return { out * cosine - along * sine, up, out * sine + along * cosine }
    end
    local shape, size, squat = boulder(), 0.095 + 0.035 * math.random(), 0.65 + 0.25 * math.random()
    props:wrap("stone", 7, 12, function(band, side)
      local pitch, yaw = (band == 0 and 0 or band + 2) / 9 * math.pi, side / 12 * 2 * math.pi
      local at, normal = shape(math.sin(pitch) * math.sin(yaw), -math.cos(pitch), math.sin(pitch) * math.cos(yaw))
      return {
        position = placed(0.53 + at[1] * size, (at[2] + 0.4) * size * squat, at[3] * size * 1.2),
        normal = placed(normal[1], normal[2] / squat, normal[3] / 1.2),
        uv = { 0.5 - 0.45 * at[1], 0.3 * at[3] + 0.25 * at[2] + 0.5 },
      }
    end)
  end
  for log = 1, logs do
    local bearing, lean = (log + 0.2 * math.sin(log * 5)) / logs * 2 * math.pi, 1.15 + 0.1 * math.sin(log * 2.4)
    local function placed(x, y, z, out, up)
      x, y = x * math.cos(lean) - y * math.sin(lean) + out, x * math.sin(lean) + y * math.cos(lean) + up
      return { x * math.cos(bearing) - z * math.sin(bearing), y, x * math.sin(bearing) + z * math.cos(bearing) }
    end
    props:wrap("log", 3, 8, function(band, side)
      local x, z = math.sin(side / 4 * math.pi), math.cos(side / 4 * math.pi)
      local along, radius = band > 1 and 1 or 0, (band == 1 or band == 2) and 0.045 or 0
      return {
        position = placed(x * radius, 0.4 * along, z * radius, 0.37, 0.04),
        normal = radius > 0 and placed(x, 0, z, 0, 0) or placed(0, 2 * along - 1, 0, 0, 0),
        uv = { side / 4, along },
      }
    end)
  end
  props:save("hearth.obj")
end

crate()
vase()
barrel()
pane()
wall()
hearth()
