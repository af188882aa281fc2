-- A town of a thousand houses round a square. `tephra partition demo:town --pack content/demo/pack --pack
-- content/starter --map town.png` shows its cells.
local fx = require("tephra")
local kit = require("starter:kit")

local HOUSES = { "cottage", "inn", "bakery", "hall" }
local COLUMNS, ROWS = 4, 7 -- of blocks, to each side of the square
local BLOCK_WIDTH, BLOCK_DEPTH, HOUSE_PITCH = 50, 27, 10.4

-- What cannot break is a destructible too: shots and fragments then hit it, and it streams.
for _, name in ipairs { "tower", "tree", "lamplight", unpack(HOUSES) } do
  fx.destructible { name = name, fragments = "meshes/" .. name .. ".obj", health = math.huge, cull_distance = 400 }
end

---Torchlight. Effects light nothing, so it is a glow that is laid on the wall or the ground.
---@param name string
---@param position number[]
---@param size number
---@param sprite table
local function glow(name, position, size, sprite)
  return fx.emitter {
    name = name,
    rate = 6,
    max = 4,
    prewarm = true,
    modules = { fx.lifetime(0.5), fx.position(position), fx.size(size), fx.color { 0.3, 0.1, 0.02 }, kit.fade(0.5) },
    render = kit.light("glow", sprite),
  }
end

fx.effect {
  name = "torch",
  emitters = {
    glow("on_ground", { 0, -1.97, 0.6 }, 6, { facing = "flat" }),
    glow("halo", { 0, 0.2, 0.1 }, 2.6, { softness = 0.5 }),
    fx.emitter {
      name = "flame",
      rate = 24,
      max = 16,
      prewarm = true,
      modules = {
        fx.lifetime(fx.range(0.35, 0.6)),
        fx.sphere { radius = 0.04, center = { 0, 0.12, 0 } },
        fx.size(fx.range(0.28, 0.42)),
        fx.rotation(fx.range(-0.3, 0.3)),
        fx.gravity { 0, 2.5, 0 },
        fx.size_over_life(fx.curve { { 0, 0.7 }, { 0.3, 1 }, { 1, 0.4 } }),
        fx.color_over_life(fx.curve {
          { 0, { 4, 1.6, 0.3, 0 } }, { 0.2, { 3, 1, 0.15, 0.7 } }, { 1, { 1, 0.06, 0, 0 } },
        }),
      },
      render = kit.light("flame"),
    },
  },
}

---Collects actors, and names each after its kind.
---@return table[] actors, fun(type: string, kind: string, x: number, y: number, z: number, more: table?) add
local function cast()
  local actors = {}
  return actors, function(type, kind, x, y, z, more)
    local actor = more or {}
    actor[type], actor.name, actor.position = kind, ("%s_%d"):format(kind:match("[^:]*$"), #actors + 1), { x, y, z }
    if kind:find("^starter:") then actor.grid = "near" end
    table.insert(actors, actor)
  end
end

for index, house in ipairs(HOUSES) do
  local actors, add = cast()
  add("destructible", house, 0, 0, 0)
  add("destructible", "lamplight", 0, index == 2 and 5.6 or 3, 0, { layers = { "night" } })
  add("effect", "torch", 1.4, 2, 4, { layers = { "night" }, grid = "near" })
  add("destructible", "starter:glass", -2.8, 0.86, 3.62)
  add("destructible", "starter:glass", 2.8, 0.86, 3.62)
  if index % 2 == 0 then
    add("destructible", "starter:crate", -4.2, 0.5, 4.4, { rotation = { yaw = 0.1 * index } })
  else
    add("destructible", index == 1 and "starter:barrel" or "starter:vase", 4.1, 0, 4.2)
  end
  fx.scene { name = house .. "_plot", actors = actors }
end

-- Two rows of four houses, back to back, in a different order for each kind of block.
for kind = 1, 3 do
  local actors, add = cast()
  for place = 0, 7 do
    local row, house = place < 4 and 1 or -1, HOUSES[(place * (2 * kind - 1) + kind + math.floor(place / 4)) % 4 + 1]
    add("scene", house .. "_plot", (place % 4 - 1.5) * HOUSE_PITCH, 0, row * 4.3,
      { rotation = { yaw = row > 0 and 0 or math.pi } })
  end
  fx.scene { name = "block_" .. kind, actors = actors }
end

local square, put = cast()
put("destructible", "tower", 9, 0, -13)
put("effect", "starter:campfire", -1, 0, 2, { scale = 1.8 })
for _, at in ipairs { { -19, -13 }, { -14, -14 }, { 17, -12 }, { 22, 9 }, { -22, 8 } } do
  put("destructible", "tree", at[1], 0, at[2], { scale = 1 + at[1] % 3 / 6 })
end
for course = 0, 3 do
  for place = 0, 3 - course do
    put("destructible", "starter:crate", -8.5 + 1.08 * (place + course / 2), 0.5 + course, -1,
      { rotation = { yaw = 0.05 * (place - course) } })
  end
end
for place = 0, 2 do
  put("destructible", "starter:wall", 4 + 3.2 * place, 0, -1)
  put("destructible", "starter:barrel", -3.9 + 0.7 * place, 0, -2 - 0.5 * (place % 2))
  put("destructible", "starter:vase", 4.5 + 2.5 * place, 0, 0.4)
  put("destructible", "starter:glass", 2.6 + 1.34 * place, 0.06, 4)
end
fx.scene { name = "square", actors = square }

local town, build = cast()
for x = -COLUMNS, COLUMNS do
  for z = -ROWS, ROWS do
    local scene = x == 0 and z == 0 and "square" or "block_" .. (x + 2 * z) % 3 + 1
    build("scene", scene, x * BLOCK_WIDTH, 0, z * BLOCK_DEPTH)
  end
end

-- Houses show from far off. What is small, and costs more to run, comes in only near the camera.
fx.scene {
  name = "town",
  grids = { main = { cell_size = 32, range = 160 }, near = { cell_size = 16, range = 55 } },
  layers = { night = "activated" },
  actors = town,
}
