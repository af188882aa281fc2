-- A fire about a metre tall, bare or on a hearth.
-- Colours above 1 and overlapping flames add up from red through yellow to white.
local fx = require("tephra")
local flutter = require("modules.flutter")
local kit = require("kit")

local PULSE = fx.curve { { 0, { 1, 1, 1, 0 } }, { 0.4, { 1, 1, 1, 1 } }, { 1, { 1, 1, 1, 0 } } }

-- Rising air draws the flames to the middle, and sways them all together.
local draft = fx.module {
  name = "draft",
  params = { pull = 1.6, sway = 0.3 },
  update = function(p, _, ctx)
    local centre, pull = ctx.emitter.position, ctx.params.pull
    local height = p.position.y - centre.y
    local wave = math.sin(ctx.time * 5.3 - height * 5) + math.sin(ctx.time * 2.1 - height * 2)
    p.velocity.x = p.velocity.x + (centre.x - p.position.x) * pull + wave * ctx.params.sway * p.life
    p.velocity.z = p.velocity.z + (centre.z - p.position.z) * pull
  end,
}

---@param name string
---@param texture string
local function flames(name, texture)
  return fx.emitter {
    name = name,
    rate = 26,
    max = 32,
    prewarm = 1,
    modules = {
      fx.lifetime(fx.range(0.55, 0.95)),
      fx.box { size = { 0.5, 0.04, 0.36 }, center = { 0, 0.2, 0 } },
      fx.velocity(fx.range({ 0, 0.1, 0 }, { 0, 0.45, 0 })),
      fx.size(fx.range({ 0.34, 0.5, 1 }, { 0.56, 0.8, 1 })),
      fx.rotation(fx.range(-0.22, 0.22)),
      fx.spin(fx.range(-0.4, 0.4)),
      fx.gravity { 0, 1.7, 0 },
      draft {},
      fx.size_over_life(fx.curve { { 0, { 0.7, 0.5, 1 } }, { 0.35, { 1, 1, 1 } }, { 1, { 0.35, 0.85, 1 } } }),
      fx.color_over_life(fx.curve {
        { 0, { 1.4, 0.4, 0.06, 0 } },
        { 0.2, { 1.25, 0.42, 0.08, 0.52 } },
        { 0.55, { 1, 0.24, 0.025, 0.45 } },
        { 0.8, { 0.8, 0.08, 0.005, 0.18 } },
        { 1, { 0.4, 0.02, 0, 0 } },
      }),
    },
    render = fx.sprite { blend = "additive", texture = texture, softness = 0.12 },
  }
end

local burning = {
  fx.emitter {
    name = "smoke",
    rate = fx.param("smoke"),
    max = 64,
    prewarm = 2,
    modules = {
      fx.lifetime(fx.range(1.3, 1.7)),
      fx.box { size = { 0.15, 0.1, 0.15 }, center = { 0, 0.7, 0 } },
      fx.velocity { 0.04, 0.5, 0 },
      fx.size(fx.range(0.5, 0.75)),
      fx.rotation(kit.ANY_ANGLE),
      fx.spin(fx.range(-0.6, 0.6)),
      flutter { speed = 0.2, frequency = 1.5 },
      fx.size_over_life(fx.curve { { 0, 0.6 }, { 1, 1.3 } }),
      fx.color_over_life(fx.curve {
        { 0, { 0.3, 0.06, 0.01, 0 } },
        { 0.3, { 0.08, 0.04, 0.025, 0.3 } },
        { 1, { 0.03, 0.03, 0.035, 0 } },
      }),
    },
    render = fx.sprite { texture = "textures/smoke.png" },
  },
  fx.emitter {
    name = "glow",
    rate = 8,
    max = 8,
    prewarm = 1,
    modules = {
      fx.lifetime(fx.range(0.5, 0.8)),
      fx.box { size = { 0.2, 0.1, 0.2 }, center = { 0, 0.3, 0 } },
      fx.size(fx.range(1, 1.3)),
      fx.color { 1, 0.16, 0.02, 0.12 },
      fx.color_over_life(PULSE),
    },
    render = fx.sprite { blend = "additive", texture = "textures/glow.png", softness = 0.4 },
  },
  fx.emitter {
    name = "heart",
    rate = 30,
    max = 32,
    prewarm = 1,
    modules = {
      fx.lifetime(fx.range(0.4, 0.6)),
      fx.box { size = { 0.36, 0, 0.26 }, center = { 0, 0.11, 0 } },
      fx.velocity { 0, 0.25, 0 },
      fx.size(fx.range(0.28, 0.42)),
      fx.rotation(kit.ANY_ANGLE),
      fx.spin(fx.range(-2, 2)),
      fx.color { 1.6, 0.52, 0.15, 0.36 },
      draft {},
      fx.color_over_life(PULSE),
    },
    render = fx.sprite { blend = "additive", texture = "textures/smoke.png", softness = 0.1 },
  },
  flames("flame", "textures/flame.png"),
  flames("wisps", "textures/wisp.png"),
  fx.emitter {
    name = "embers",
    rate = fx.param("embers"),
    max = 256,
    prewarm = 2,
    modules = {
      fx.lifetime(fx.range(0.8, 1.5)),
      fx.box { size = { 0.4, 0.1, 0.4 }, center = { 0, 0.2, 0 } },
      fx.cone { direction = { 0, 1, 0 }, angle = 0.3, speed = fx.range(0.6, 1.1) },
      fx.size(fx.range(0.007, 0.014)),
      flutter { speed = 0.7, frequency = 5 },
      fx.color_over_life(fx.curve {
        { 0, { 6, 3, 0.6, 0 } },
        { 0.5, { 5, 1.2, 0.1, 1 } },
        { 1, { 1, 0.05, 0, 0 } },
      }),
    },
    render = fx.sprite { blend = "additive", stretch = 0.03 },
  },
  fx.emitter {
    name = "firelight",
    rate = 12,
    max = 8,
    prewarm = 1,
    modules = {
      fx.lifetime(fx.range(0.2, 0.45)),
      kit.at { 0, 0.01, 0 },
      fx.size(fx.range(2.2, 3)),
      fx.color { 1, 0.25, 0.04, 0.45 },
      fx.color_over_life(PULSE),
    },
    render = kit.light("glow", { facing = "flat" }),
  },
}

-- It is renewed just before it dies, so that it goes when the fire is stopped.
local hearth = fx.emitter {
  name = "hearth",
  bursts = { { time = 0, count = 1 } },
  duration = 1,
  loop = true,
  max = 2,
  space = "local",
  scalable = false,
  modules = { fx.lifetime(1.1) },
  render = fx.mesh { mesh = "meshes/hearth.obj" },
}

local params = { smoke = 7, embers = 30 } -- particles a second

fx.effect { name = "fire", params = params, emitters = burning }
fx.effect { name = "campfire", params = params, emitters = { hearth, unpack(burning) } }
