-- A bullet strikes stone, and leaves a hole. Play it at the hit, turned so that its +Y is the surface's normal.
local fx = require("tephra")
local kit = require("kit")

local OFF_SURFACE, STONE = fx.position { 0, 0.03, 0 }, fx.color(fx.param("color"))

---@param name string
---@param count integer
---@param throw table
---@param size any
local function dust(name, count, throw, size)
  return kit.burst(count, {
    name = name,
    modules = {
      fx.lifetime(fx.range(0.5, 1.2)),
      OFF_SURFACE,
      throw,
      fx.size(size),
      fx.rotation(kit.UPRIGHT),
      STONE,
      fx.drag(9),
      fx.gravity { 0, -0.6, 0 },
      kit.swell(0.15),
      fx.color_over_life(fx.curve { { 0, { 1, 1, 1, 0.3 } }, { 1, { 1, 1, 1, 0 } }, ease = "out" }),
    },
    render = kit.puff(0.06),
  })
end

fx.effect {
  name = "bullet_impact",
  params = { color = "#cfc4b2" },
  emitters = {
    kit.burst(1, {
      name = "hole",
      modules = {
        fx.lifetime(3),
        fx.position { 0, 0.004, 0 },
        fx.size(0.24),
        fx.rotation(kit.ANY_ANGLE),
        STONE,
        kit.fade(0, 0.8),
      },
      render = fx.sprite { texture = "textures/crater.png", facing = "flat" },
    }),
    dust("spout", 16, fx.cone { angle = 0.3, speed = fx.range(0.5, 6.5) }, fx.range(0.3, 0.55)),
    dust("skirt", 16, fx.circle { radius = 0.03, speed = fx.range(1, 3) }, fx.range(0.25, 0.4)),
    kit.burst(7, {
      name = "spikes", -- they barely move: their velocity only aims them
      modules = {
        fx.lifetime(fx.range(0.15, 0.32)),
        fx.cone { angle = 0.75, speed = 0.2 },
        fx.size(fx.range({ 0.3, 0.35, 1 }, { 0.55, 1, 1 })),
        STONE,
        kit.swell(0.25),
        kit.fade(0, 0.2),
      },
      render = kit.stills("splash", { facing = "velocity", pivot = { 0, -0.45 } }),
    }),
    kit.burst(24, {
      name = "chips",
      modules = {
        fx.lifetime(fx.range(1.2, 2)),
        OFF_SURFACE,
        fx.cone { angle = 0.65, speed = fx.range(1.5, 4.5) },
        fx.size(fx.range(0.01, 0.05)),
        STONE,
        fx.gravity(),
        fx.drag(1),
        fx.collide { radius = 0.01 },
        fx.orientation { random = true, tumble = 20 },
        kit.shrink(),
      },
      render = kit.rocks(),
    }),
    kit.burst(16, {
      name = "sparks",
      modules = {
        fx.lifetime(fx.range(0.1, 0.35)),
        fx.cone { angle = 1.25, speed = fx.range(3, 9) },
        fx.size(fx.range(0.003, 0.007)),
        fx.gravity(),
        fx.drag(5),
        fx.color_over_life(kit.COOLING),
      },
      render = fx.sprite { blend = "additive", stretch = 0.035 },
    }),
    kit.burst(1, {
      name = "flash",
      modules = {
        fx.lifetime(0.07),
        OFF_SURFACE,
        fx.size(0.5),
        fx.rotation(kit.ANY_ANGLE),
        fx.color { 12, 7, 2.5 },
        kit.fade(0),
      },
      render = kit.light("flash", { softness = 0.03 }),
    }),
  },
}
