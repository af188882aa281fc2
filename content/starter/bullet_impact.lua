-- A bullet strikes stone. Play it at the hit, turned so that its +Y is the surface's normal.
local fx = require("tephra")
local kit = require("kit")

local OFF_SURFACE = { 0, 0.03, 0 }

---@param name string
---@param count integer
---@param throw table
---@param size any
local function dust(name, count, throw, size)
  return kit.burst(count, {
    name = name,
    modules = {
      fx.lifetime(fx.range(0.5, 1.1)),
      kit.at(OFF_SURFACE),
      throw,
      fx.size(size),
      fx.rotation(fx.range(-1, 1)),
      fx.color(fx.param("color")),
      fx.drag(10),
      fx.gravity { 0, -0.8, 0 },
      kit.swell(0.15),
      fx.color_over_life(fx.curve { { 0, { 1, 1, 1, 0.5 } }, { 1, { 1, 1, 1, 0 } }, ease = "out_cubic" }),
    },
    render = kit.billows(0.06),
  })
end

fx.effect {
  name = "bullet_impact",
  params = { color = "#b5aa9a" },
  emitters = {
    dust("spout", 14, fx.cone { angle = 0.24, speed = fx.range(1, 8) }, fx.range(0.22, 0.42)),
    dust("skirt", 10, fx.spray { along = 0.4, across = fx.range(1.5, 3) }, fx.range(0.2, 0.32)),
    kit.burst(16, {
      name = "chips",
      modules = {
        fx.lifetime(fx.range(0.8, 1.2)),
        kit.at(OFF_SURFACE),
        fx.cone { angle = 0.6, speed = fx.range(1.5, 4) },
        fx.size(fx.range(0.015, 0.05)),
        fx.color(fx.param("color")),
        fx.gravity(),
        fx.drag(1),
        fx.collide { radius = 0.01 },
        fx.orientation { random = true, tumble = 20 },
        kit.shrink(),
      },
      render = kit.rocks(),
    }),
    kit.burst(22, {
      name = "sparks",
      modules = {
        fx.lifetime(fx.range(0.1, 0.35)),
        fx.cone { angle = 1.1, speed = fx.range(2, 7) },
        fx.size(0.009),
        fx.gravity(),
        fx.drag(5),
        fx.color_over_life(kit.COOLING),
      },
      render = fx.sprite { blend = "additive", stretch = 0.03 },
    }),
    kit.burst(1, {
      name = "flash",
      modules = {
        fx.lifetime(0.08),
        kit.at { 0, 0.06, 0 },
        fx.size(0.55),
        fx.rotation(kit.ANY_ANGLE),
        fx.color { 8, 5, 2 },
        kit.fade(0),
      },
      render = kit.light("flash", { softness = 0.05 }),
    }),
  },
}
