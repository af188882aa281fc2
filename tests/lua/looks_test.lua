-- What Lua's forms of the looks put in the draw list.
local h = require("fx_helpers")
local native = require("tephra.host.native")
local ffi = require("ffi")
local t = require("harness")

local function source(sprite, effect)
  return ([[fx.effect { name = "e", params = { amount = 2 }, %s emitters = { fx.emitter { name = "dot",
    bursts = { { count = 1 } }, modules = { fx.lifetime(2), fx.velocity { 0.25, 0, 0 } },
    render = fx.sprite { %s } } } }]]):format(effect or "", sprite)
end

---In a view along +Z.
local function first_item(world)
  local list = native.C.tephra_world_draw_list(world._pointer, native.default("tephra_view"))
  t.truthy(list.item_count > 0, "something in view")
  return list.items[0], ffi.cast("const tephra_quad *", list.vertices)
end

local function played(text)
  local world = t.world(text)
  local effect = assert(world:play("e"))
  world:step(1)
  return world, effect
end

local function quad_of(sprite)
  local world = played(source(sprite))
  return select(2, first_item(world))
end

local function vector(array) return { array[0], array[1], array[2] } end

local function tint_of(world)
  local tint = first_item(world).material.style.tint
  return { tint.r, tint.g, tint.b, tint.a }
end

t.case("a stretch or an axis implies its facing, and may follow a parameter", function()
  t.near(vector(quad_of('stretch = fx.param("amount")').up), { 1 + 2 * 0.25, 0, 0 })
  t.near(vector(quad_of("axis = { 3, 4, 0 }").up), { 0.6, 0.8, 0 })
  t.near(vector(quad_of('facing = "flat", axis_space = "world"').up), { 0, 0, -1 })
  t.near(vector(quad_of("pivot = { 0, -0.5 }").position), { 0.25, 0.5, 0 })
end)

t.case("a flipbook's settings reach the engine", function()
  t.near(quad_of("flipbook = { columns = 4, rows = 2, frames = 5 }").frame, 2)
  t.near(quad_of("flipbook = { columns = 4, cycles = 1.25, blend = true }").frame, 2.5)
  t.near(quad_of("flipbook = { columns = 4, fps = 5.5 }").frame, 1)
  t.near(quad_of("flipbook = { columns = 4, fps = 5.5, loop = false }").frame, 3)
end)

t.case("an sRGB string takes an intensity, which leaves alpha alone", function()
  local world = t.world(h.effect('fx.color(fx.param("glow"))', nil, 'glow = "#ff800080 * 4"'))
  local first, second = world:play("e"), world:play("e", { params = { glow = "#0f0*2.5" } })
  world:step(0.1)
  t.near(first:particles()[1].color, { 4, 4 * ((128 / 255 + 0.055) / 1.055) ^ 2.4, 0, 128 / 255 })
  t.near(second:particles()[1].color, { 0, 2.5, 0, 1 })
  for _, text in ipairs { "#ff8000 *", "#ff8000 * -1", "#ff80000 * 2", "#fff * 1.2.3" } do
    h.refused("must be a colour", h.effect(("fx.color(%q)"):format(text)))
  end
end)

t.case("a mod shifts the hue of a playing effect in one line", function()
  local world = t.world()
  assert(world:mount(t.script(source(""), "base")))
  local effect = assert(world:play("e"))
  world:step(0.5)
  assert(world:mount(t.pack("blue", {
    ["pack.json"] = '{ "name": "blue", "version": "1.0.0", "tephra": "0.1", "depends": ["base"] }',
    ["init.lua"] = 'require("tephra").patch("base:e", function(def) def.hue = math.pi end)',
  })))
  world:step(0.5)
  t.near(effect:particles()[1].life, 0.5)
  t.near(first_item(world).material.style.hue, math.pi)
end)

t.case("a tint, an intensity and the game's own tint multiply", function()
  local world, effect = played(source('intensity = fx.param("amount")', "tint = { 1, 0.5, 0.25, 0.5 },"))
  t.near(tint_of(world), { 2, 1, 0.5, 0.5 })
  assert(effect:recolor { tint = "#0ff * 3", hue = 1 })
  t.near(tint_of(world), { 0, 3, 1.5, 0.5 })
  assert(effect:recolor())
  t.near(tint_of(world), { 2, 1, 0.5, 0.5 })
  t.raises("tint must be a colour", function() effect:recolor { tint = 3 } end)
  t.fails("finite", effect:recolor { hue = 0 / 0 })
end)

t.case("a ring emitter keeps its look beside a settings file", function()
  t.file("Fire.xml", t.read(t.root .. "tests/lua/settings/course_21.xml"))
  local world = played([[fx.effect { name = "e", emitters = { fx.ring_emitter { rate = 10, settings = "Fire.xml",
    render = fx.sprite { facing = "flat", intensity = 3 } } } }]])
  t.truthy(first_item(world).layout == native.C.TEPHRA_LAYOUT_RING_QUAD)
  t.near(tint_of(world), { 3, 3, 3, 1 })
end)

t.case("a mistake in a look is refused at its line", function()
  for sprite, part in pairs {
    ['facing = "velocty"'] = 'did you mean "velocity"',
    ['facing = "flat", stretch = 1'] = 'stretch needs facing = "velocity"',
    ['facing = "camera", axis = { 0, 1, 0 }'] = 'axis needs facing = "axis" or "flat"',
    ["softness = -1"] = "softness must be a finite number of 0 or more",
    ['softness = 1, blend = "opaque"'] = 'softness needs a blend other than "opaque"',
    ["flipbook = 4"] = "flipbook must be a table",
    ["flipbook = { colums = 4 }"] = 'did you mean "columns"',
    ["flipbook = { columns = 2.5 }"] = "from 1 to 256",
    ["flipbook = { columns = 2, frames = 3 }"] = "from 1 to 2",
    ["flipbook = { fps = 2, cycles = 3 }"] = "with no fps",
    ["flipbook = { loop = true }"] = "needs an fps",
  } do
    local message = h.refused(part, source(sprite))
    t.truthy(message:match(":(%d+):") == h.refused("nope", source("nope = 1")):match(":(%d+):"), message)
  end
  h.refused('negative "tint"', source("", "tint = { -1, 0, 0 },"))
  h.refused("a duration", source("", "hue = fx.curve { { 0, 0 }, { 1, 1 } },"))
end)

t.run(...)
