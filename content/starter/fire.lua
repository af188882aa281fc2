-- A fire about a metre tall, bare or on a hearth.
-- Its flames blend by alpha, with colours above 1. Additive ones would turn pink against a blue sky.
local fx = require("tephra")
local flutter = require("modules.flutter")
local kit = require("kit")

-- Rising air draws the flames to the middle, and sways them all together.
local draft = fx.module {
  name = "draft",
  params = { pull = 1.6, sway = 0.3 },
  update = function(p, _, ctx)
    local centre, pull, sway = ctx.emitter.position, ctx.params.pull, ctx.params.sway * ctx.emitter.scale
    local height = (p.position.y - centre.y) / ctx.emitter.scale
    local wave = math.sin(ctx.time * 5.3 - height * 5) + math.sin(ctx.time * 2.1 - height * 2)
    p.velocity.x = p.velocity.x + (centre.x - p.position.x) * pull + wave * sway * p.life
    p.velocity.z = p.velocity.z + (centre.z - p.position.z) * pull
  end,
}

local burning = {
  fx.emitter {
    name = "firelight",
    rate = 12,
    max = 8,
    prewarm = 1,
    modules = {
      fx.lifetime(fx.range(0.2, 0.45)),
      fx.position { 0, 0.01, 0 },
      fx.size(fx.range(2.2, 2.8)),
      fx.color { 1, 0.36, 0.02, 0.4 },
      kit.fade(0.4),
    },
    render = kit.light("glow", { facing = "flat" }),
  },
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
        { 0, { 0.3, 0.1, 0.01, 0 } },
        { 0.3, { 0.07, 0.05, 0.035, 0.25 } },
        { 1, { 0.03, 0.03, 0.035, 0 } },
      }),
    },
    render = fx.sprite { texture = "textures/smoke.png" },
  },
  fx.emitter {
    name = "flame",
    rate = 17,
    max = 32,
    prewarm = 1,
    modules = {
      fx.lifetime(fx.range(0.7, 1)),
      fx.disc { radius = 0.27, center = { 0, 0.02, 0 } },
      fx.velocity { 0, 0.15, 0 },
      fx.size(fx.range({ 0.35, 0.5, 1 }, { 0.6, 1.05, 1 })),
      fx.gravity { 0, 0.5, 0 },
      draft { pull = 1.1, sway = 0.15 },
      kit.swell(0.5),
      fx.color_over_life(fx.curve {
        { 0, { 2.5, 1.1, 0.2, 0 } },
        { 0.25, { 5, 2.2, 0.7, 0.8 } },
        { 0.65, { 2.6, 1, 0.1, 0.7 } },
        { 1, { 1.8, 0.6, 0, 0 } },
      }),
    },
    render = fx.sprite {
      texture = "textures/flames.png",
      flipbook = { columns = 4, rows = 4, fps = fx.range(18, 28), random_start = true, blend = true },
      pivot = { 0, -0.38 },
      softness = 0.08,
    },
  },
  fx.emitter {
    name = "licks",
    rate = 18,
    max = 32,
    prewarm = 1,
    modules = {
      fx.lifetime(fx.range(0.45, 0.8)),
      fx.disc { radius = 0.2, center = { 0, 0.25, 0 } },
      fx.velocity { 0, 0.5, 0 },
      fx.size(fx.range({ 0.25, 0.4, 1 }, { 0.42, 0.7, 1 })),
      fx.rotation(fx.range(-0.25, 0.25)),
      fx.gravity { 0, 2.2, 0 },
      draft {},
      fx.size_over_life(fx.curve { { 0.3, 1 }, { 1, { 0.25, 0.5, 1 } } }),
      fx.color_over_life(fx.curve {
        { 0, { 4, 2, 0.3, 0 } },
        { 0.25, { 3.2, 1.4, 0.2, 0.8 } },
        { 0.7, { 1.6, 0.65, 0.01, 0.8 } },
        { 1, { 0.9, 0.3, 0, 0 } },
      }),
    },
    render = fx.sprite { texture = "textures/flame.png", softness = 0.1 },
  },
  fx.emitter {
    name = "embers",
    rate = fx.param("embers"),
    max = 256,
    prewarm = 2,
    modules = {
      fx.lifetime(fx.range(0.8, 1.5)),
      fx.box { size = { 0.4, 0.1, 0.4 }, center = { 0, 0.2, 0 } },
      fx.cone { direction = { 0, 1, 0 }, angle = 0.3, speed = fx.range(0.6, 1.1) },
      fx.size(fx.range(0.004, 0.009)),
      flutter { speed = 0.7, frequency = 5 },
      fx.color_over_life(fx.curve {
        { 0, { 6, 3, 0.6, 0 } },
        { 0.5, { 5, 1.2, 0.1, 1 } },
        { 1, { 1, 0.05, 0, 0 } },
      }),
    },
    render = fx.sprite { blend = "additive", stretch = 0.03 },
  },
}

local hearth = kit.fixture(0, { name = "hearth", modules = {}, render = fx.mesh { mesh = "meshes/hearth.obj" } })
local coals = kit.fixture(0, {
  name = "coals",
  modules = { fx.position { 0, 0.015, 0 }, fx.size(1.35) },
  render = fx.sprite { texture = "textures/coals.png", facing = "flat", intensity = 4 },
})

local params = { smoke = 7, embers = 30 } -- particles a second

fx.effect { name = "fire", params = params, emitters = burning }
fx.effect { name = "campfire", params = params, emitters = { hearth, coals, unpack(burning) } }
