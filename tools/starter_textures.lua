-- Paints the starter pack's textures, and the examples'. It needs LuaJIT and the stb library (Debian: libstb-dev).
--
--   luajit tools/starter_textures.lua content/starter/textures [docs/examples]
local bit = require("bit")
local ffi = require("ffi")

package.path = arg[0]:gsub("[^/]*$", "?.lua", 1)
local clouds = require("starter_clouds")

ffi.cdef("int stbi_write_png(const char *path, int width, int height, int channels, const void *data, int stride);")
local stb = ffi.load("stb")
local folder = assert(arg[1], "usage: luajit starter_textures.lua FOLDER [EXAMPLES]")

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
local function paint_surface(name, side, painter)
  local bytes = {}
  for row = 0, side - 1 do
    for column = 0, side - 1 do
      local x, y = column / (side - 1) * 2 - 1, 1 - row / (side - 1) * 2
      local r, g, b, a = painter(x, y)
      for _, value in ipairs { srgb(r), srgb(g), srgb(b), saturate(a) } do
        bytes[#bytes + 1] = math.floor(value * 255 + 0.5)
      end
    end
  end
  local path = folder .. "/" .. name
  assert(stb.stbi_write_png(path, side, side, 4, ffi.new("uint8_t[?]", #bytes, bytes), 0) ~= 0, "cannot write " .. path)
end

---Paints a sprite, whose quad's edge must never show.
---@param name string
---@param side integer
---@param painter Painter
local function paint(name, side, painter)
  paint_surface(name, side, function(x, y)
    local r, g, b, a = painter(x, y)
    return r, g, b, saturate(a) * ramp(1, 0.9, math.max(math.abs(x), math.abs(y)))
  end)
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

---Paints a square grid of sprites. The painter also gets the cell's number, from 0.
---@param name string
---@param columns integer
---@param cell_side integer
---@param painter fun(x: number, y: number, cell: integer): number, number, number, number
local function paint_cells(name, columns, cell_side, painter)
  paint_surface(name, columns * cell_side, function(x, y)
    local side = columns * cell_side
    local across, down = ((x + 1) / 2 * (side - 1) + 0.5) / cell_side, ((1 - y) / 2 * (side - 1) + 0.5) / cell_side
    x, y = across % 1 * 2 - 1, 1 - down % 1 * 2
    local r, g, b, a = painter(x, y, math.floor(down) * columns + math.floor(across))
    a = saturate(a) * ramp(1, 0.9, math.max(math.abs(x), math.abs(y)))
    if a < 0.5 / 255 then return 0.3, 0.3, 0.3, 0 end -- what is never seen should cost no bytes
    return r, g, b, a
  end)
end

---Round lumps with creases between them, like a cauliflower's, from 0 to about 1.
local function lumps(x, y)
  return math.abs(noise(x, y, 1)) + 0.5 * math.abs(noise(x * 2.1 + 5, y * 2.1, 1))
    + 0.24 * math.abs(noise(x * 4.3, y * 4.3 + 9, 1)) + 0.1 * math.abs(noise(x * 9 + 2, y * 9, 1))
end

---A ball of cloud. Returns how deep inside it the point is, how well lit from above, and its lumpiness there.
local function cloud(x, y, seed, roll)
  local radius = math.sqrt(x * x + y * y)
  local bulge = 1.25 + 0.5 * radius * radius -- lumps crowd together towards the rim of a ball
  local u, v = x * bulge + seed, y * bulge - roll
  local here = lumps(u, v)
  local slope = here - (lumps(u - 0.05, v + 0.1) + lumps(u - 0.1, v + 0.24)) / 2
  return 0.72 - radius + 0.36 * here, saturate(0.36 + 0.42 * y - 0.15 * x + 0.7 * slope + 0.32 * here), here
end

---@param name string
---@param columns integer
---@param cloud_of fun(cell: integer): number, number Its seed and its age.
local function paint_clouds(name, columns, cloud_of)
  local drawn = {}
  paint_cells(name, columns, clouds.SIDE, function(x, y, cell)
    drawn[cell] = drawn[cell] or clouds.draw(cloud_of(cell))
    local shade, alpha = drawn[cell](x, y)
    return shade, shade, shade, alpha
  end)
end

-- Four stills of thick smoke, and a flipbook of 4 by 4 in which a puff thins away. Keep them roughly upright.
paint_clouds("billows.png", 2, function(cell) return 3.7 + cell * 4.3, 0.12 end)
paint_clouds("dust.png", 4, function(cell) return 8.2, 0.35 + 0.65 * cell / 15 end)

-- A flipbook of 4 by 4 that loops: a flame, through which eddies rise and pinch off its tips.
paint_cells("flames.png", 4, 96, function(x, y, cell)
  local height = (y + 1) / 2
  local function rising(across, up, octaves) -- it comes round to the same after 16 frames
    local turn = (y * 0.4 - cell / 16) * 2 * math.pi
    local round, sideways = 0.6 * up, x * across
    return noise(sideways + round * math.cos(turn) + 4, round * math.sin(turn) + 0.3 * sideways + 0.5 * y, octaves)
  end
  x = x + rising(1.2, 0.8, 2) * 0.42 * height
  local width = 0.8 * math.sqrt(ramp(-0.02, 0.3, height)) * (1.02 - height) ^ 0.5 + 1e-3
  local body = 1 - (x / width) ^ 2 - 0.85 * height - 0.8 * height ^ 6 + rising(2.9, 0.75, 3) * (0.25 + 1.1 * height)
  local heat = saturate(body * 0.8) * (0.4 + 0.6 * (1 - math.abs(rising(3.4, 1, 2))) ^ 3)
  return 0.3 + 0.7 * heat, 0.16 + 0.84 * heat ^ 1.5, 0.08 + 0.92 * heat ^ 2.5,
    ramp(0, 0.25, body) * ramp(0.02, 0.3, height)
end)

-- A flipbook of 4 by 4: a ball of fire rolls upwards, and cools from its lumps to its creases until it is soot.
paint_cells("fireball.png", 4, 96, function(x, y, cell)
  local time = cell / 15
  local depth, light, lump = cloud(x, y, 21.3, time * 0.9)
  local heat = saturate(0.85 + 0.55 * depth - 0.85 * lump - 1.1 * time)
  local soot = (0.006 + 0.085 * light) * (0.08 + 0.92 * time * time)
  return soot + heat ^ 2, soot + 0.42 * heat ^ 2.9, soot + 0.1 * heat ^ 5,
    ramp(0, 0.16 + 0.3 * time, depth) * ramp(1, 0.85, math.sqrt(x * x + y * y))
end)

-- A wave front: sharp outside, and trailing away inside.
paint("ring.png", 128, function(x, y)
  local radius = math.sqrt(x * x + y * y) + 1e-6
  local rays = noise(x / radius * 5 + 9, y / radius * 5 + radius, 2)
  return 1, 1, 1, ramp(0.9, 0.85, radius) * ramp(0.6 + 0.22 * rays, 0.92, radius) ^ 3 * (0.8 + 0.5 * rays)
end)

-- A burst of uneven rays.
paint("flash.png", 128, function(x, y)
  local radius = math.sqrt(x * x + y * y) + 1e-6
  local reach = 0.4 + 0.85 * math.abs(noise(x / radius * 2.3 + 4, y / radius * 2.3 + 7, 2))
  local light = saturate(1 - radius / math.min(reach, 0.95)) ^ 2
  return light ^ 0.5, light ^ 0.65, light ^ 0.8, light ^ 0.5
end)

-- A jet of burning gas, from a point at the bottom to a ragged end.
paint("jet.png", 128, function(x, y)
  local along = saturate((y + 0.9) / 1.8)
  local width = 0.04 + 1.9 * along ^ 0.9 * (1 - along) ^ 0.8
  local rays = noise(x / (0.2 + along) * 3.5 + 6, y * 2.2, 4)
  local heat = saturate((1 - math.abs(x) / width) * (1 - 0.6 * along) + 0.5 * rays * along - 0.1)
  return 1, 0.3 + 0.7 * heat, 0.1 + 0.9 * heat * heat, heat ^ 1.5 * ramp(1, 0.75, along) * ramp(0, 0.05, along)
end)

-- A glint with four points.
paint("star.png", 64, function(x, y)
  return 1, 1, 1, saturate(1.25 * (1 - math.sqrt(math.abs(x)) * 0.95 - math.sqrt(math.abs(y)) * 0.95) + 0.1) ^ 1.5
    + 0.25 * saturate(1 - 1.8 * math.sqrt(x * x + y * y)) ^ 2
end)

-- Threads of light that wind in from a bright rim.
paint("swirl.png", 192, function(x, y)
  local radius = math.sqrt(x * x + y * y)
  local angle = math.atan2(y, x) + 5.5 * radius
  local threads = saturate(1 - 1.9 * math.abs(noise(math.cos(angle) * 1.3 + radius * 2, math.sin(angle) * 1.3 + 5, 3)))
  return 1, 1, 1, (0.08 + threads ^ 3) * ramp(0.02, 0.95, radius) * ramp(0.92, 0.8, radius)
end)

-- A magic circle: a band of runes round two squares.
paint("runes.png", 256, function(x, y)
  local radius, turn = math.sqrt(x * x + y * y), math.atan2(y, x) / (2 * math.pi) % 1
  local square, diamond = math.max(math.abs(x), math.abs(y)), (math.abs(x) + math.abs(y)) * math.sqrt(0.5)
  local nearest = math.min(math.abs(radius - 0.87) - 0.004, math.abs(radius - 0.67), math.abs(radius - 0.33),
    math.abs(square - 0.47), math.abs(diamond - 0.47))
  local across, up = (turn * 24 % 1 - 0.5) * 0.2, radius - 0.77
  if math.abs(across) < 0.05 and math.abs(up) < 0.06 then
    local rune = math.floor(turn * 24)
    local twig = (up - 0.025 * math.sin(rune * 5.1) + (rune % 2 == 0 and math.abs(across) or across)
      * math.cos(rune * 2.3)) * 0.8
    nearest = math.min(nearest, math.abs(across - 0.025 * (rune % 3 - 1)), math.abs(twig))
  end
  return 1, 1, 1, ramp(0.013, 0.002, nearest) + 0.12 * ramp(0.05, 0, nearest)
end)

-- What a blade sweeps: its tip's line along the top, and strands that thin towards the hilt and the tail.
paint_surface("slash.png", 128, function(x, y)
  local strands = saturate(0.55 + 0.8 * noise(x * 0.5 + 3, y * 7, 3))
  local edge = ramp(0.62 + 0.14 * (x + 1), 0.92, y)
  return 0.25 + 0.75 * edge, 0.55 + 0.45 * edge, 1,
    (edge + 0.6 * strands * ramp(-0.9 + 0.7 * (x + 1), 1, y) ^ 1.5) * ramp(1, 0.92, y) * ramp(1, 0, x)
      * ramp(0, 0.12, x + 1 - 0.1 * (0.9 - y) ^ 2)
end)

-- Four stills of falling water: a blunt head at the top, which frays into threads.
paint_cells("foam.png", 2, 96, function(x, y, cell)
  local threads = noise(x * 5.5 + cell * 7.7, y * 1.2 + 3, 3) + 0.3 * noise(x * 17, y * 11 + cell * 5, 2)
  local head = 0.75 - y - 1.3 * math.abs(x) ^ 1.5 + 0.4 * threads
  local shade = 0.75 + 0.4 * threads + 0.25 * ramp(0.5, 0, head)
  return shade, shade, shade,
    ramp(0, 0.15, head) * ramp(-0.6, 0.5, threads + 0.45 - 0.6 * head) * ramp(1, 0.4, math.abs(x)) * ramp(-1, -0.3, y)
end)

-- Four stills of what an impact throws up from the bottom edge, be it water or dirt: spikes that break into specks.
paint_cells("splash.png", 2, 128, function(x, y, cell)
  local radius, angle = math.sqrt(x * x + (y + 1) ^ 2) / 1.9, math.atan2(x, y + 1.15)
  local spikes = noise(angle * 9 + cell * 5.3, radius * 1.1, 3)
  local reach = (0.62 + 0.6 * spikes) * ramp(0.75, 0.1, math.abs(angle)) + 1e-3
  local specks = noise(x * 19 + cell * 3, y * 11, 2)
  local body = ramp(1, 0.15, radius / reach + 0.3 * specks * radius)
  local shade = 0.75 + 0.35 * spikes + 0.2 * specks
  return shade, shade, shade, math.max(body * 0.85, ramp(0.42, 0.6, specks) * ramp(1.7, 0.9, radius / reach))
    * ramp(-1, -0.75, y)
end)

-- Lace of foam on a pool.
paint("froth.png", 128, function(x, y)
  local inside = 1 - math.sqrt(x * x + y * y)
  local veins = math.abs(noise(x * 4.5, y * 4.5 + 11, 4))
  return 1, 1, 1, ramp(0.5 * inside + 0.1, 0, veins) * ramp(0.05, 0.7, inside)
end)

-- The waves from a drop, of which the outermost is the strongest.
paint("ripple.png", 64, function(x, y)
  local radius = math.sqrt(x * x + y * y)
  return 1, 1, 1, math.max(0, math.cos((radius - 0.82) * 27)) ^ 2 * ramp(0.2, 0.9, radius) * ramp(0.95, 0.88, radius)
end)

-- A pit in a ring of bruised stone, with cracks.
paint("crater.png", 64, function(x, y)
  local radius = math.sqrt(x * x + y * y) + 1e-6
  local rays = noise(x / radius * 2.2 + 3, y / radius * 2.2 + radius, 3)
  local dark = math.max(ramp(0.3, 0.2, radius + 0.12 * rays), ramp(0.09, 0, math.abs(rays)) * ramp(0.9, 0.4, radius))
  local shade = (0.5 + 0.3 * noise(x * 7, y * 7, 2)) * (1 - 0.97 * dark)
  return shade, shade, shade, math.max(dark, 0.8 * ramp(0.7, 0.35, radius + 0.3 * rays))
end)

-- An angular flake, for chips of wood, pottery and brick.
paint("chip.png", 32, function(x, y)
  local inside = math.min(0.5 - y - 0.35 * x, 0.4 + y - 0.5 * x, 0.75 + x - 0.3 * y, 0.5 + y + 0.25 * x)
  local shade = y > 0.2 * x and 1 or 0.6
  return shade, shade, shade, ramp(0, 0.1, inside)
end)

-- A ribbed egg under a steel cap and lever, lit from the upper left.
paint("grenade.png", 64, function(x, y)
  local across, along = x / 0.54, (y + 0.2) / 0.66
  local bulge = 1 - across * across - along * along
  if math.abs(x) < 0.17 and y > 0.38 and y < 0.74 or math.abs(x - 0.62 + 0.9 * math.max(y, 0) ^ 2) < 0.07 and y > -0.3
    and y < 0.74 then
    return 0.42 - 0.4 * x, 0.42 - 0.4 * x, 0.45 - 0.4 * x, 1
  end
  local ribs = ramp(0, 0.3, math.abs(math.sin(along * 7))) * ramp(0, 0.3, math.abs(math.cos(across * 5)))
  local light = saturate(0.3 + 0.6 * math.sqrt(saturate(bulge)) + 0.3 * (along - across)) * (0.35 + 0.65 * ribs)
  return 0.16 * light, 0.24 * light, 0.07 * light, ramp(0, 0.08, bulge)
end)

---@param from number[]
---@param to number[]
---@param share number
---@return number[]
local function mix(from, to, share)
  local mixed = {}
  for index, value in ipairs(from) do mixed[index] = value + (to[index] - value) * saturate(share) end
  return mixed
end

---@param color number[]
---@param shade number
---@return number, number, number, number
local function solid(color, shade)
  return color[1] * shade, color[2] * shade, color[3] * shade, 1
end

---The colour of a board whose grain runs along `along`.
---@param along number
---@param across number
---@param board number Each has its own grain and tone.
---@return number[]
local function timber(along, across, board)
  local rings = math.sin(across * 70 + 7 * noise(along * 0.9 + board * 5.3, across * 4, 2))
  local fibres = noise(along * 2.5 + board, across * 60, 2)
  local darkness = 0.35 + 0.16 * rings + 0.35 * fibres + 0.16 * math.sin(board * 2.4)
  return mix({ 0.62, 0.37, 0.16 }, { 0.33, 0.16, 0.06 }, darkness)
end

paint_surface("wood.png", 128, function(x, y) return solid(timber(x, y * 0.6, 2), 1.1) end)

-- Four planks, behind a nailed frame and a brace that shade them.
paint_surface("crate.png", 256, function(x, y)
  local to_frame, to_brace = 0.78 - math.max(math.abs(x), math.abs(y)), math.abs(x - y) / math.sqrt(2) - 0.11
  local nail = math.sqrt((math.abs(x) - 0.89) ^ 2 + (math.abs(y) % 0.5 - 0.25) ^ 2)
  if nail < 0.022 then return solid({ 0.12, 0.11, 0.11 }, 1 + nail * 30) end
  if to_frame < 0 then
    local upright = math.abs(x) > 0.78
    local color = upright and timber(y, x, 7) or timber(x, y, 12)
    local joint = ramp(0, 0.014, math.abs(math.abs(x) - 0.78))
    return solid(color, (0.5 + 0.55 * joint) * (0.6 + 0.4 * ramp(-0.22, -0.19, to_frame)))
  end
  local shadow = 0.3 + 0.7 * ramp(-0.02, 0.08, to_frame)
  if to_brace < 0 then return solid(timber((x + y) * 0.7, (x - y) * 0.7, 5), 0.5 + 0.5 * shadow) end
  local gap = 0.15 + 0.85 * ramp(0.002, 0.02, math.abs((y + 0.25) % 0.5 - 0.25))
  return solid(timber(x, y, math.floor(y * 2)), 0.72 * gap * shadow * (0.35 + 0.65 * ramp(-0.02, 0.08, to_brace)))
end)

-- Cobalt on porcelain: flowers on a winding stem, between bands. It goes twice round the vase.
paint_surface("vase.png", 256, function(x, y)
  local function line(distance, width) return ramp(width + 0.008, width - 0.004, math.abs(distance)) end
  local across, up = (x % 1 - 0.5) * 0.95, y + 0.08 - (x > 0 and 0.04 or -0.04)
  local radius, petals = math.sqrt(across * across + up * up), math.abs(math.cos(4 * math.atan2(up, across)))
  local flower = line(radius, 0.13 + 0.1 * petals) * (1 - line(radius - 0.06, 0.012)) * (1 - 2 * radius * petals ^ 4)
  local stem = line(y + 0.08 + 0.31 * math.sin(x * math.pi), 0.014)
  local teeth = y > -0.8 and y < -0.56 and line(y + 0.8, 0.2 * math.abs(math.sin(x * 4 * math.pi))) or 0
  local ink = math.max(flower, stem, teeth, line(y + 1, 0.13), line(y + 0.5, 0.014), line(y - 0.33, 0.012),
    line(y - 0.41, 0.035), line(y - 0.64 - 0.05 * math.sin(x * 6 * math.pi), 0.02), line(y - 1, 0.12))
  return solid(mix({ 0.88, 0.9, 0.92 }, { 0.015, 0.06, 0.42 }, ink), 1)
end)

-- Worn red paint, with a pale band and a warning. It goes twice round the barrel.
paint_surface("barrel.png", 256, function(x, y)
  local color = math.abs(y) < 0.33 and { 0.7, 0.66, 0.58 } or { 0.55, 0.03, 0.02 }
  local diamond = math.abs(x) * 1.05 + math.abs(y)
  if diamond < 0.31 then
    local sway = x - 0.03 * math.sin(y * 22)
    local burning = math.abs(sway) < 0.15 * math.sqrt(saturate((y + 0.13) * 9)) * saturate((0.18 - y) * 3.4)
    color = (diamond > 0.275 or burning) and { 0.02, 0.02, 0.02 } or { 0.9, 0.42, 0.01 }
  end
  local edges = ramp(0.09, 0, math.min(math.abs(math.abs(y) - 0.4), 1 - math.abs(y)))
  local rust = ramp(0.5, 0.62, noise(math.abs(x) * 9 + 3, y * 9, 3) + 0.42 * edges)
  return solid(mix(color, { 0.1, 0.045, 0.025 }, rust), 0.92 + 0.2 * noise(math.abs(x) * 12, y * 1.5, 2))
end)

-- Granite round a fire, which is to the right: that side is sooty, and catches the light.
paint_surface("stone.png", 128, function(x, y)
  local grain = 1 + 0.45 * noise(x * 2, y * 3, 3) + 0.35 * noise(x * 17, y * 22, 2)
  local sooty = mix({ 0.11, 0.1, 0.09 }, { 0.08, 0.045, 0.03 }, ramp(-0.7, 0.1, x))
  return solid(mix(sooty, { 0.95, 0.27, 0.045 }, ramp(-0.15, 1, x) ^ 1.5), grain)
end)

-- A bed of ash, with coals that glow between their crusts.
paint("coals.png", 128, function(x, y)
  local radius = math.sqrt(x * x + y * y)
  local cracks = ramp(0.3, 0, math.abs(noise(x * 7 + 2, y * 7, 2)))
  local heat = cracks * ramp(0.8, 0.15, radius + 0.2 * noise(x * 3, y * 3 + 5, 2))
  local ash = 0.004 * (1.3 - cracks)
  return ash + heat ^ 2, ash + 0.2 * heat ^ 3, ash + 0.01 * heat ^ 4,
    ramp(1, 0.75, radius + 0.1 * noise(x * 4, y * 4, 2))
end)

-- Charred bark, for a mesh whose texture runs along it: a log's inner end still glows.
paint_surface("log.png", 64, function(x, y)
  local furrows = math.abs(noise(math.abs(x) * 6, y * 2.2, 3))
  local bark = (0.015 + 0.14 * furrows) * (0.25 + 0.75 * ramp(0.4, -0.6, y))
  local ember = ramp(0.16, 0, furrows) * ramp(-0.5, 0.4, y)
  return bark + ember, 0.55 * bark + 0.17 * ember, 0.3 * bark + 0.01 * ember, 1
end)

-- Two slanting gleams, without which clear glass is hard to see.
paint_surface("glass.png", 64, function(x, y)
  local slant = x * 0.8 - y * 0.6
  local gleam = ramp(0.26, 0.1, math.abs(slant + 0.4)) + 0.7 * ramp(0.1, 0.02, math.abs(slant - 0.02))
  return 0.4 + 0.3 * gleam, 0.75 + 0.15 * gleam, 0.9 + 0.1 * gleam, 0.4 + 0.1 * y + 0.3 * gleam
end)

-- 4 by 4 bricks, each twice as long as it is high on the wall, with half a joint round it.
paint_surface("bricks.png", 256, function(x, y)
  local brick = math.floor(x * 2) * 4 + math.floor(y * 2)
  local grit = noise(x * 70, y * 35, 2)
  local to_joint = math.min((0.25 - math.abs(x % 0.5 - 0.25)) * 2, 0.25 - math.abs(y % 0.5 - 0.25))
    + 0.012 * noise(x * 30, y * 15, 2)
  local clay = mix({ 0.52, 0.17, 0.075 }, { 0.27, 0.075, 0.045 },
    0.5 + 0.4 * math.sin(brick * 2.1) + 0.35 * noise(x * 9, y * 5, 2))
  local mortar = ramp(0.032, 0.02, to_joint)
  local crease = 1 - 0.3 * ramp(0.02, 0, math.abs(to_joint - 0.032))
  return solid(mix(clay, { 0.5, 0.46, 0.4 }, mortar), (0.95 + 0.25 * grit) * crease)
end)

if not arg[2] then return end
folder = arg[2]

-- A flipbook of 4 by 4: a fireball swells, cools to smoke and thins away.
paint_surface("puff.png", 256, function(x, y)
  local across, down = math.min((x + 1) * 2, 3.999), math.min((1 - y) * 2, 3.999)
  local time = (math.floor(down) * 4 + math.floor(across)) / 15
  local radius = 0.3 + 0.45 * math.sqrt(time)
  x, y = (across % 1 * 2 - 1) / radius, (1 - down % 1 * 2) / radius
  local billows = noise(x * 1.7 + 3, y * 1.7 - time * 0.8, 3)
  local body = 1 - math.sqrt(x * x + y * y) + 0.3 * billows
  local heat = saturate(body * 1.1 + 0.4 * billows + 0.55 - 1.7 * time)
  local soot = 0.07 + 0.06 * billows
  return soot + ramp(0, 0.45, heat), soot + heat ^ 2 * 0.85, soot + heat ^ 5 * 0.5,
    ramp(0, 0.25, body - time ^ 3 * 0.5) * (1 - 0.85 * time ^ 2)
end)
