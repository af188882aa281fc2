-- Draws clouds for starter_textures.lua as volumes, so that their billows shade one another.
local bit = require("bit")
local ffi = require("ffi")

local clouds = {}

local SIDE, LAYERS = 128, 40
clouds.SIDE = SIDE

local slopes = {}
do
  local state = 1
  for index = 0, 3 * 4096 - 1 do
    state = state * 16807 % 2147483647
    slopes[index] = state / 1073741823.5 - 1
  end
end

local function corner(column, row, layer, x, y, z)
  local at = 3 * bit.band(column + 16 * bit.band(row, 15) + 256 * layer + 37 * bit.rshift(bit.band(row, 255), 4), 4095)
  return slopes[at] * x + slopes[at + 1] * y + slopes[at + 2] * z
end

local function blend(from, to, share)
  return from + (to - from) * share * share * (3 - 2 * share)
end

---Gradient noise, from about -0.6 to 0.6.
local function noise(x, y, z)
  local i, j, k = math.floor(x), math.floor(y), math.floor(z)
  x, y, z = x - i, y - j, z - k
  return blend(
    blend(blend(corner(i, j, k, x, y, z), corner(i + 1, j, k, x - 1, y, z), x),
      blend(corner(i, j + 1, k, x, y - 1, z), corner(i + 1, j + 1, k, x - 1, y - 1, z), x), y),
    blend(blend(corner(i, j, k + 1, x, y, z - 1), corner(i + 1, j, k + 1, x - 1, y, z - 1), x),
      blend(corner(i, j + 1, k + 1, x, y - 1, z - 1), corner(i + 1, j + 1, k + 1, x - 1, y - 1, z - 1), x), y), z)
end

---How much light a unit of length stops. With `age`, from 0 to 1, billows roll outwards and tear into wisps.
local function density(x, y, z, seed, age)
  local radius = math.sqrt(x * x + y * y + z * z)
  if radius > 0.95 then return 0 end
  local zoom, tear = 1.6 - 0.4 * age, 0.08 + 0.9 * age
  x, y, z = x * zoom + seed, y * zoom - 0.5 * age, z * zoom + 0.3 * age
  x, y = x + tear * noise(x * 1.3 + 5, y * 1.3, z * 1.3), y + tear * noise(x * 1.3, y * 1.3 + 7, z * 1.3)
  local coarse = math.abs(noise(x, y, z))
  local fine = math.abs(noise(x * 2.3, y * 2.3, z * 2.3)) + 0.5 * math.abs(noise(x * 5.1, y * 5.1, z * 5.1))
    + 0.22 * math.abs(noise(x * 11, y * 11, z * 11))
  local depth = 0.47 - 0.5 * age - radius * (1 - 0.35 * age) + 0.85 * coarse + (0.3 + 0.75 * age) * fine
  local share = math.max(0, math.min(1, depth / (0.12 + 0.45 * age)))
  return share * math.min(1, (0.95 - radius) * 6) * (1.6 + 8 * (1 - age) ^ 2.5)
end

---Looks through a cloud that is lit from the upper left. Returns a function from a place, with x and y from -1 to 1,
---to the shade and the alpha there.
---@param seed number
---@param age number
---@return fun(x: number, y: number): number, number
function clouds.draw(seed, age)
  local shades, clear = ffi.new("double[?]", SIDE * SIDE), ffi.new("double[?]", SIDE * SIDE, 1)
  for layer = 0, LAYERS - 1 do
    local sun = ffi.new("double[?]", 2 * SIDE, 1) -- what is left of each ray
    for row = 0, SIDE - 1 do
      for column = 0, SIDE - 1 do
        local x, y = (column + 0.5) / SIDE * 2 - 1, 1 - (row + 0.5) / SIDE * 2
        local here = density(x, y, 1 - (layer + 0.5) / LAYERS * 2, seed, age)
        local ray, pixel = SIDE + column - math.floor(row / 2), row * SIDE + column
        local stopped = clear[pixel] * (1 - math.exp(-here * 2 / LAYERS))
        shades[pixel] = shades[pixel] + stopped * (0.12 + 0.25 * sun[ray] ^ 0.25 + 0.63 * sun[ray])
        clear[pixel] = clear[pixel] - stopped
        sun[ray] = sun[ray] * math.exp(-here * (2.6 + 9 * age * age + 4 * age) / SIDE)
      end
    end
  end
  return function(x, y)
    local pixel = math.floor((1 - y) / 2.0001 * SIDE) * SIDE + math.floor((x + 1) / 2.0001 * SIDE)
    local alpha = 1 - clear[pixel]
    return shades[pixel] / math.max(alpha, 1e-9), alpha
  end
end

return clouds
