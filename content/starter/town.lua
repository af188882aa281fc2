-- A town of 900 houses, a kilometre across, which streams in round a source.
-- `tephra partition town --map town.png` shows its cells.
local fx = require("tephra")

local BLOCKS, BLOCK_PITCH, HOUSE_PITCH = 10, 100, 30

fx.effect {
  name = "torch",
  emitters = {
    fx.emitter {
      name = "flame",
      rate = 40,
      max = 32,
      modules = {
        fx.lifetime(fx.range(0.4, 0.7)),
        fx.sphere { radius = 0.05 },
        fx.cone { angle = 0.25, speed = fx.range(0.2, 0.4) },
        fx.size(fx.range(0.2, 0.32)),
        fx.rotation(fx.range(-0.3, 0.3)),
        fx.gravity { 0, 1.2, 0 },
        fx.size_over_life(fx.curve { { 0, 0.7 }, { 0.3, 1 }, { 1, 0.4 } }),
        fx.color_over_life(fx.curve {
          { 0, { 1.4, 0.5, 0.1, 0 } },
          { 0.2, { 1.3, 0.45, 0.08, 0.5 } },
          { 1, { 0.5, 0.03, 0, 0 } },
        }),
      },
      render = fx.sprite { blend = "additive", texture = "textures/flame.png" },
    },
  },
}

fx.effect {
  name = "mist",
  emitters = {
    fx.emitter {
      name = "banks",
      rate = 4,
      max = 64,
      prewarm = math.huge,
      modules = {
        fx.lifetime(fx.range(8, 12)),
        fx.box { size = { 180, 2, 180 }, center = { 0, 8, 0 } },
        fx.velocity { 0.6, 0, 0.2 },
        fx.size(fx.range(30, 50)),
        fx.rotation(fx.range(0, 2 * math.pi)),
        fx.color_over_life(fx.curve {
          { 0, { 0.5, 0.55, 0.65, 0 } },
          { 0.5, { 0.5, 0.55, 0.65, 0.12 } },
          { 1, { 0.5, 0.55, 0.65, 0 } },
        }),
      },
      render = fx.sprite { texture = "textures/smoke.png" },
    },
  },
}

-- The torches refer to each other, so they never come in one at a time.
fx.scene {
  name = "house",
  layers = { night = "activated" },
  actors = {
    { name = "crate", destructible = "crate", position = { 3, 0.5, 5 } },
    { name = "spare", destructible = "crate", position = { 4.2, 0.5, 5.3 }, rotation = { yaw = 0.4 } },
    { name = "barrel", destructible = "barrel", position = { -4, 0, 5 } },
    { name = "left", effect = "torch", position = { -1.2, 2, 4 }, layers = { "night" } },
    { name = "right", effect = "torch", position = { 1.2, 2, 4 }, layers = { "night" }, references = { "left" } },
  },
}

local houses = {}
for x = -1, 1 do
  for z = -1, 1 do
    houses[#houses + 1] = {
      name = "house_" .. #houses + 1,
      scene = "house",
      position = { x * HOUSE_PITCH, 0, z * HOUSE_PITCH },
      rotation = { yaw = (x + 2 * z) * math.pi / 2 },
      overrides = x == 0 and z == 0 and { spare = { destructible = "vase", position = { 4.2, 0, 5.3 } } } or nil,
    }
  end
end
fx.scene { name = "block", actors = houses }

local actors = { { name = "beacon", effect = "fire", always_loaded = true } }
for x = 1, BLOCKS do
  for z = 1, BLOCKS do
    local position = { (x - (BLOCKS + 1) / 2) * BLOCK_PITCH, 0, (z - (BLOCKS + 1) / 2) * BLOCK_PITCH }
    actors[#actors + 1] = { name = ("block_%d_%d"):format(x, z), scene = "block", position = position }
    if x % 3 == 0 and z % 3 == 0 then
      local name = ("mist_%d_%d"):format(x, z)
      actors[#actors + 1] = { name = name, effect = "mist", position = position, grid = "far", layers = { "weather" } }
    end
  end
end

fx.scene {
  name = "town",
  grids = { main = { cell_size = 128, range = 256 }, far = { cell_size = 128, range = 512 } },
  layers = { night = "activated", weather = "activated" },
  actors = actors,
}
