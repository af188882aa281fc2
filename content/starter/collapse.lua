-- A wall 4 metres wide comes down: rubble trails dust as it falls, and a cloud rolls out along the ground.
local fx = require("tephra")
local kit = require("kit")

---@param name string
---@param opacity number
---@param modules table They place and throw the dust.
local function dust(name, opacity, modules)
  for _, module in ipairs {
    fx.rotation(fx.range(-0.35, 0.35)),
    fx.spin(fx.range(-0.2, 0.2)),
    fx.color(fx.param("color")),
    fx.color_over_life(fx.curve {
      { 0, { 0.3, 0.28, 0.26, 0 } },
      { 0.05, { 0.45, 0.43, 0.4, opacity } },
      { 0.4, { 0.9, 0.9, 0.9, 0.6 * opacity }, ease = "out" },
      { 1, { 1, 1, 1, 0 } },
    }),
    fx.curl_noise { strength = 0.3, frequency = 0.4 },
    kit.swell(0.3),
  } do
    table.insert(modules, module)
  end
  return fx.emitter { name = name, max = 160, modules = modules, render = kit.puff(0.4) }
end

fx.effect {
  name = "collapse",
  params = { color = "#e0cfb6" },
  emitters = {
    fx.emitter {
      name = "rubble",
      rate = fx.curve { { 0, 500 }, { 1, 0 }, ease = "out" },
      duration = 0.8,
      max = 160,
      modules = {
        fx.lifetime(fx.range(5, 6)),
        fx.box { size = { 4, 2.8, 0.4 }, center = { 0, 2.1, 0 } },
        fx.spray { along = -0.5, across = fx.range(0, 1.8) },
        fx.size(fx.range(0.15, 0.9)),
        fx.color(fx.range("#6a5f54", "#a89a88")),
        fx.gravity(),
        fx.collide { radius = 0.09, bounce = 0.25, friction = 0.6 },
        fx.orientation { random = true, tumble = fx.range(2, 7) },
        kit.shrink(),
      },
      triggers = {
        { on = "birth", emit = "veils", chance = 0.5, inherit_velocity = 0.6 },
        { on = "collision", emit = "surge", min_speed = 4, chance = 0.8 },
        { on = "collision", emit = "column", min_speed = 6, chance = 0.25 },
        { on = "collision", emit = "grit", min_speed = 4, count = 6 },
      },
      render = kit.rocks(),
    },
    dust("veils", 0.3, {
      fx.lifetime(fx.range(1, 2.2)),
      fx.velocity { 0, -2, 0 },
      fx.size(fx.range({ 1, 1.6, 1 }, { 1.6, 2.8, 1 })),
      fx.drag(1.6),
    }),
    dust("column", 0.7, {
      fx.lifetime(fx.range(3, 5)),
      fx.cone { angle = 0.5, speed = fx.range(1.5, 4.5) },
      fx.size(fx.range(2.6, 4)),
      fx.drag(1.3),
    }),
    dust("surge", 0.55, {
      fx.lifetime(fx.range(2, 4.5)),
      fx.spray { along = fx.range(0.4, 1.3), across = fx.range(1.5, 5.5) },
      fx.size(fx.range(1.6, 2.8)),
      fx.drag(1.7),
    }),
    fx.emitter {
      name = "grit",
      max = 1024,
      modules = {
        fx.lifetime(fx.range(0.5, 0.9)),
        fx.spray { along = fx.range(1.5, 4), across = fx.range(1, 6) },
        fx.size(fx.range(0.03, 0.09)),
        fx.rotation(kit.ANY_ANGLE),
        fx.color(fx.range("#4a4238", "#a09280")),
        fx.gravity(),
        kit.shrink(),
      },
      render = fx.sprite { blend = "opaque", texture = "textures/chip.png" },
    },
  },
}
