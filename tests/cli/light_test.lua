-- The tone curve, bloom, the ground and its shadows, in the system's default back end.
local here = debug.getinfo(1, "S").source:match("^@(.-)light_test%.lua$")
package.path = here .. "../lua/?.lua;" .. here .. "?.lua;" .. package.path
local t = require("harness")
local read_pixels = require("pixels")

local SIDE = 96
local FOCUS = SIDE / 2 / math.tan(math.rad(45) / 2) -- pixels to a unit of slope
local ALBEDO = { 0.05, 0.058, 0.072 }
local TO_SUN, SUN, SKY = { -0.36, 0.8, 0.48 }, { 0.72, 0.67, 0.58 }, { 0.29, 0.33, 0.4 } -- tephra_view_default()

local function to_byte(linear)
  return 255 * (linear <= 0.0031308 and 12.92 * linear or 1.055 * linear ^ (1 / 2.4) - 0.055)
end

local function to_linear(byte)
  return byte <= 10 and byte / 255 / 12.92 or ((byte / 255 + 0.055) / 1.055) ^ 2.4
end

---Returns a function that gives the red, green and blue bytes at so many pixels right of and below the middle.
local function reader(path)
  local bytes = read_pixels(path)
  return function(right, down)
    local index = (math.floor(SIDE / 2 + down) * SIDE + math.floor(SIDE / 2 + right)) * 4
    return bytes:byte(index + 1, index + 3)
  end
end

local function shoot(world, options)
  options.width, options.height = SIDE, SIDE
  assert(world:screenshot(t.path("a.png"), options))
  return reader(t.path("a.png"))
end

local function expect(color, tolerance, what, ...)
  for channel, byte in ipairs { ... } do t.near(byte, to_byte(color[channel]), tolerance, what) end
end

local function sprite_source(color, render, more)
  return ([[fx.effect { name = "e", emitters = { fx.emitter { bursts = { { count = 1 } },
    modules = { fx.color { %s }, %s }, render = fx.sprite { %s } } } }]])
    :format(table.concat(color, ", "), more or "fx.size(2)", render or 'blend = "opaque"')
end

local function sprite(color, render, more)
  local world = t.world(sprite_source(color, render, more))
  assert(world:play("e") and world:step(0.01))
  world:set_camera { position = { 0, 0, 10 }, target = { 0, 0, 0 } }
  return world
end

---Over the pixels that are black without bloom: the red light in them, and its centre.
local function halo(at, bare)
  local sum, x, y = 0, 0, 0
  for down = -SIDE / 2, SIDE / 2 - 1 do
    for right = -SIDE / 2, SIDE / 2 - 1 do
      local light = bare(right, down) == 0 and to_linear((at(right, down))) or 0
      sum, x, y = sum + light, x + light * (right + 0.5), y + light * (down + 0.5)
    end
  end
  return sum, x / sum, y / sum
end

t.case("a colour up to 1 is itself, and does not glow", function()
  for _, color in ipairs { { 1, 1, 1 }, { 1, 0.5, 0.002 }, { 0.2, 0, 0.9 } } do
    local world = sprite(color)
    local at = shoot(world, { bloom = 4 })
    expect(color, 0.6, "the colour", at(0, 0))
    t.equal(halo(at, shoot(world, { bloom = 0 })), 0)
  end
end)

t.case("by default a picture has bloom for a bright colour, and not for a heap of plain ones", function()
  local function glows(world, options)
    return halo(shoot(world, options), shoot(world, { bloom = 0 })) > 0
  end
  local heap = sprite({ 1, 0, 0 }, 'blend = "additive"')
  for _ = 1, 8 do assert(heap:play("e") and heap:step(0.01)) end
  t.equal(glows(heap, {}), false)
  t.equal(glows(heap, { bloom = 1 }), true)
  t.equal(glows(sprite { 3, 0, 0 }, {}), true)
  t.equal(glows(sprite({ 1, 0, 0 }, 'blend = "opaque", intensity = 3'), {}), true)
end)

t.case("a brighter colour follows the tone curve, after the exposure", function()
  for _, color in ipairs { { 4, 1, 0.25 }, { 0, 8, 0.5 }, { 1.5, 1.25, 1 } } do
    for _, exposure in ipairs { 0, 1, -3 } do
      local peak, toned = math.max(math.max(unpack(color)) * 2 ^ exposure, 1), {}
      for channel, value in ipairs(color) do toned[channel] = 1 - (1 - value * 2 ^ exposure / peak) ^ peak end
      expect(toned, 0.7, "toned", shoot(sprite(color), { bloom = 0, exposure = exposure })(0, 0))
    end
  end
end)

t.case("bloom is in proportion to the light above 1, centred on it, and of its colour", function()
  local function glow(red, bloom)
    local world = sprite({ red, 0, 0 }, nil, "fx.size(1), fx.box { size = { 0, 0, 0 }, center = { 0.5, 1, 0 } }")
    local at = shoot(world, { bloom = bloom })
    t.equal(select(2, at(15, -12)) + select(3, at(15, -12)), 0, "green and blue")
    return halo(at, shoot(world, { bloom = 0 }))
  end
  local sum, x, y = glow(2, 1)
  t.near(x, 0.5 * FOCUS / 10, 0.7)
  t.near(y, -FOCUS / 10, 0.7)
  local area = math.pi * (FOCUS / 20) ^ 2 -- at most: the dot is solid only where its alpha is 0.5
  t.between(sum, 0.02 * area, 0.6 * area)
  t.near(glow(3, 1) / sum, 2, 0.25)
  t.near(glow(2, 2), glow(3, 1), 0.05 * sum)
  t.near(glow(60000, 1 / 16), sum, 0.05 * sum, "past the cap of 16")
end)

local function ground_color(sunshine, distance, scale)
  local far, color = (distance / scale / 12) ^ 2, {}
  local cosine = TO_SUN[2] / math.sqrt(TO_SUN[1] ^ 2 + TO_SUN[2] ^ 2 + TO_SUN[3] ^ 2)
  for c = 1, 3 do color[c] = ALBEDO[c] * (SKY[c] + sunshine * cosine * SUN[c]) * (1 - far) / (1 + 110 * far) end
  return color
end

t.case("a slab's shadow falls along the sun's rays, here and 100 km away", function()
  for _, at_x in ipairs { 0, 100000 } do
    local world = t.world([[fx.destructible { name = "slab", mesh = fx.box_mesh { 1, 0.01, 1, color = "#ff0000" } }]])
    local ground, height, eye = -1, 3, 10
    assert(world:place("slab", { position = { at_x - 0.5, ground + height, 0.5 } }))
    assert(world:place("slab", { position = { at_x - 0.5, ground - height, 0.5 } }))
    world:set_camera { position = { at_x, ground + eye, 0 }, target = { at_x, ground, 0 } }
    local at = shoot(world, { ground = ground })
    local slide_x, slide_z = -height * TO_SUN[1] / TO_SUN[2], -height * TO_SUN[3] / TO_SUN[2]
    local function check(x, z, sunshine, what) -- the lines add at most 6 levels, and the grain 1
      local color = ground_color(sunshine, math.sqrt(x * x + z * z), eye)
      for channel, byte in ipairs { at(x * FOCUS / eye, z * FOCUS / eye) } do
        t.between(byte - to_byte(color[channel]), -1.5, 7, what)
      end
    end
    for _, side in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } } do
      check(-0.5 + slide_x + 0.35 * side[1], 0.5 + slide_z + 0.35 * side[2], 0, "inside the edge")
      check(-0.5 + slide_x + 0.65 * side[1], 0.5 + slide_z + 0.65 * side[2], 1, "outside the edge")
    end
    check(-0.5 - slide_x, 0.5 - slide_z, 1, "where the buried slab would cast one")
    t.equal(shoot(world, {})(20, -20), 0, "with no ground")
  end
end)

t.case("the ground hides what is under it, and a soft sprite fades into it", function()
  local function red_at(height, softness)
    local world = sprite({ 0.8, 0, 0 }, 'blend = "additive", softness = ' .. softness, "fx.size(20)")
    world:set_camera { position = { 0, 10, 0 }, target = { 0, 0, 0 } }
    local red, green = shoot(world, { ground = -height })(3, 3)
    return to_linear(red) - to_linear(green)
  end
  local whole = red_at(0.5, 0)
  t.between(whole, 0.7, 0.81)
  t.near(red_at(0, 0), whole, 0.02, "lying on it")
  t.near(red_at(0.5, 2), whole / 4, 0.02)
  t.near(red_at(-0.5, 0), 0, 0.01)
end)

t.case("render takes the same settings, and its automatic ground goes beneath a buried effect", function()
  local script = t.script(sprite_source { 0.25, 0, 0 }, "dim.lua")
  local function render(...)
    local result = t.tephra("render", script, "--size", SIDE .. "x" .. SIDE, "--camera", "0,2,10", "--out",
      t.path("a.png"), ...)
    t.equal(result.status, 0, result.err)
    return reader(t.path("a.png"))
  end
  local cut = render("--ground", "0", "--exposure", "1")
  expect({ 0.5, 0, 0 }, 0.6, "above the ground", cut(0, -3))
  t.truthy(select(3, cut(0, 3)) > 0, "the ground in front")
  local whole = render("--ground", "auto", "--exposure", "4", "--bloom", "0")
  expect({ 1, 0, 0 }, 0.6, "the lower half", whole(0, 3))
  t.truthy(select(3, whole(0, 40)) > 0, "the ground below")
end)

t.case("a screenshot's options are checked", function()
  local world = sprite { 1, 0, 0 }
  expect({ 0, 0, 1 }, 0.6, "the background", shoot(world, { background = "#0000ff" })(40, 40))
  t.raises("bloom must be from 0 to 4", function() shoot(world, { bloom = -1 }) end)
  t.raises("exposure must be from -16 to 16", function() shoot(world, { exposure = 0 / 0 }) end)
  t.raises("ground", function() shoot(world, { ground = true }) end)
  t.raises("background must be a colour", function() shoot(world, { background = 5 }) end)
end)

t.run(...)
