-- A wall 4 metres wide comes down: rubble falls through a curtain of dust, and a cloud rolls out along the ground.
local fx = require("tephra")
local kit = require("kit")

local WALL = fx.box { size = { 4, 2.6, 0.5 }, center = { 0, 2, 0 } }

---@param emitter table The settings of `fx.emitter`, whose modules place and throw the dust.
local function dust(emitter)
  for _, module in ipairs {
    fx.rotation(fx.range(-0.5, 0.5)),
    fx.spin(fx.range(-0.25, 0.25)),
    fx.color(fx.param("color")),
    fx.curl_noise { strength = 0.3, frequency = 0.4 },
    kit.swell(0.4),
    fx.color_over_life(fx.curve {
      { 0, { 0.6, 0.6, 0.6, 0 } },
      { 0.06, { 0.8, 0.8, 0.8, 0.6 }, ease = "out" },
      { 1, { 1, 1, 1, 0 } },
    }),
  } do
    table.insert(emitter.modules, module)
  end
  emitter.render = kit.billows(0.6)
  return fx.emitter(emitter)
end

fx.effect {
  name = "collapse",
  params = { color = "#c4b39c" },
  emitters = {
    fx.emitter {
      name = "rubble",
      rate = 170,
      duration = 0.5,
      max = 96,
      modules = {
        fx.lifetime(fx.range(3.5, 4.5)),
        WALL,
        fx.spray { along = -0.5, across = fx.range(0, 1.6) },
        fx.size(fx.range(0.15, 0.75)),
        fx.color(fx.range("#6a5f54", "#a09280")),
        fx.gravity(),
        fx.collide { radius = 0.09, bounce = 0.25, friction = 0.7 },
        fx.orientation { random = true, tumble = fx.range(2, 7) },
        kit.shrink(),
      },
      triggers = { { on = "collision", emit = "surge", min_speed = 3.5, chance = 0.75 } },
      render = kit.rocks(),
    },
    dust {
      name = "curtain",
      rate = 50,
      duration = 0.6,
      max = 32,
      modules = {
        fx.lifetime(fx.range(1.5, 3)),
        WALL,
        fx.velocity { 0, -2, 0 },
        fx.size(fx.range(1.5, 2.6)),
        fx.drag(1.8),
      },
    },
    dust {
      name = "surge",
      max = 96,
      modules = {
        fx.lifetime(fx.range(2.5, 4.5)),
        fx.spray { along = fx.range(0.2, 1.6), across = fx.range(1, 4.5) },
        fx.size(fx.range(1.6, 3)),
        fx.drag(1.5),
        fx.gravity { 0, 0.25, 0 },
      },
    },
  },
}
