-- Paints the starter pack's textures. It needs LuaJIT and the stb library (Debian: libstb-dev).
--
--   luajit tools/starter_textures.lua content/starter/textures
local bit = require("bit")
local ffi = require("ffi")

ffi.cdef("int stbi_write_png(const char *path, int width, int height, int channels, const void *data, int stride);")
local stb = ffi.load("stb")
local folder = assert(arg[1], "usage: luajit starter_textures.lua FOLDER")

---@param value number
---@return number
local function saturate(value)
  return math.max(0, math.min(1, value))
end

---Eases from 0 at `from` to 1 at `to`.
---@param from number
---@param to number
---@param value number
---@return number
local function ramp(from, to, value)
  local t = saturate((value - from) / (to - from))
  return t * t * (3 - 2 * t)
end

---The slope of the noise at a grid point, along an offset from that point.
---@param column integer
---@param row integer
---@param dx number
---@param dy number
---@return number
local function gradient(column, row, dx, dy)
  local hash = bit.tobit(column * 374761393 + row * 668265263)
  hash = bit.tobit(bit.bxor(hash, bit.rshift(hash, 13)) * 1274177)
  local angle = bit.bxor(hash, bit.rshift(hash, 16)) % 1024 / 512 * math.pi
  return math.cos(angle) * dx + math.sin(angle) * dy
end

---Gradient noise in several octaves, from about -1 to 1.
---@param x number
---@param y number
---@param octaves integer
---@return number
local function noise(x, y, octaves)
  if octaves == 0 then return 0 end
  local column, row = math.floor(x), math.floor(y)
  local dx, dy = x - column, y - row
  local across, up = ramp(0, 1, dx), ramp(0, 1, dy)
  local low = gradient(column, row, dx, dy) * (1 - across) + gradient(column + 1, row, dx - 1, dy) * across
  local high = gradient(column, row + 1, dx, dy - 1) * (1 - across)
    + gradient(column + 1, row + 1, dx - 1, dy - 1) * across
  return 1.3 * (low * (1 - up) + high * up) + noise(x * 2 + 7.3, y * 2 + 3.1, octaves - 1) / 2
end

---@param linear number
---@return number
local function srgb(linear)
  linear = saturate(linear)
  return linear <= 0.0031308 and 12.92 * linear or 1.055 * linear ^ (1 / 2.4) - 0.055
end

---Takes x and y from -1 to 1, with y up, and returns linear red, green, blue and alpha.
---@alias Painter fun(x: number, y: number): number, number, number, number

---@param name string
---@param side integer
---@param painter Painter
local function paint(name, side, painter)
  local bytes = {}
  for row = 0, side - 1 do
    for column = 0, side - 1 do
      local x, y = column / (side - 1) * 2 - 1, 1 - row / (side - 1) * 2
      local r, g, b, a = painter(x, y)
      a = saturate(a) * ramp(1, 0.9, math.max(math.abs(x), math.abs(y))) -- the quad's edge must never show
      for _, value in ipairs { srgb(r), srgb(g), srgb(b), a } do bytes[#bytes + 1] = math.floor(value * 255 + 0.5) end
    end
  end
  local path = folder .. "/" .. name
  assert(stb.stbi_write_png(path, side, side, 4, ffi.new("uint8_t[?]", #bytes, bytes), 0) ~= 0, "cannot write " .. path)
end

---A tongue of flame: round below, torn into wisps above, and redder where it is thin.
---@param seed number
---@return Painter
local function flame(seed)
  return function(x, y)
    local height = (y + 1) / 2
    x = x + noise(x * 1.1 + seed, y * 1.5, 2) * (0.08 + 0.42 * height)
    local width = 0.8 * math.sqrt(ramp(0, 0.3, height)) * (1 - height) ^ 0.75 + 1e-3
    local strands = noise(x * 3.6 + seed, y * 1.2 + 9, 3)
    local body = 1 - math.abs(x) / width + strands * (0.2 + 0.75 * height) - 0.25 * height
    local veins = 1 - math.abs(noise(x * 2.6 + 20, y * 1.3 + seed, 2))
    local heat = saturate(body) * (0.45 + 0.55 * veins ^ 3)
    local alpha = ramp(0, 0.22, body) * (0.35 + 0.65 * heat) * ramp(0.02, 0.36, height)
    return 1, 0.4 + 0.6 * heat, 0.15 + 0.85 * heat * heat, alpha
  end
end

paint("flame.png", 128, flame(1.7))
paint("wisp.png", 128, flame(12.4))

paint("smoke.png", 128, function(x, y)
  local curl_x, curl_y = noise(x * 1.3 + 4, y * 1.3, 2) * 0.3, noise(x * 1.3, y * 1.3 + 8, 2) * 0.3
  local billow = noise((x + curl_x) * 2.2, (y + curl_y) * 2.2, 5)
  local radius = math.sqrt(x * x + y * y)
  local shade = 0.72 + 0.35 * billow
  return shade, shade, shade, ramp(0, 1.1, 1 - radius + 0.42 * billow) * ramp(1, 0.6, radius)
end)

-- A bright point with a wide halo, for additive blending. Most of the falloff is in the colour, whose sRGB steps are
-- much finer near zero than alpha's, so the halo shows no rings however bright it is.
paint("glow.png", 128, function(x, y)
  local radius = math.sqrt(x * x + y * y)
  local light = saturate(1.2 * saturate(1 - radius) ^ 2.5 / (1 + 14 * radius * radius))
  return light ^ 0.75, light ^ 0.75, light ^ 0.75, light ^ 0.25
end)

-- Six arms with two pairs of branches each, in a faint haze that carries it at a distance.
paint("flake.png", 64, function(x, y)
  local radius = math.sqrt(x * x + y * y)
  local angle = math.abs((math.atan2(y, x) + math.pi / 6) % (math.pi / 3) - math.pi / 6)
  local along, aside = radius * math.cos(angle), radius * math.sin(angle)
  local ice = ramp(0.11, 0.03, aside) * ramp(0.92, 0.8, along)
  for _, root in ipairs { 0.28, 0.54 } do
    ice = math.max(ice, ramp(0.1, 0.03, math.abs(along - root - aside * 0.6)) * ramp(0.27, 0.18, aside))
  end
  return 1, 1, 1, math.max(ice, ramp(0.95, 0, radius) * 0.9)
end)

-- A falling drop's blur. Sprites are square, so it is a thin line down the middle, brightest near its lower end.
paint("drop.png", 64, function(x, y)
  return 1, 1, 1, ramp(0.06, 0, math.abs(x)) * ramp(1, -0.6, y) * ramp(-0.9, -0.7, y)
end)
