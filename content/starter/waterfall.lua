-- Water pours over a lip 2.4 metres wide and 4 up, towards +Z, and lands at the origin in foam, spray and mist.
local fx = require("tephra")
local kit = require("kit")

local LIP = fx.line { from = { -1.15, 4, -1.5 }, to = { 1.15, 4, -1.5 } }
local POOL = fx.line { from = { -1.25, 0.03, 0 }, to = { 1.25, 0.03, 0 } }
local FALL = 0.95 -- seconds from one to the other

---@param name string
---@param rate number
---@param render table
---@param modules table
local function layer(name, rate, render, modules)
  return fx.emitter { name = name, rate = rate, max = rate * 4, prewarm = true, modules = modules, render = render }
end

fx.effect {
  name = "waterfall",
  emitters = {
    layer("pool", 4, fx.sprite { facing = "flat" }, {
      fx.lifetime(2),
      POOL,
      fx.size(6.5),
      fx.color { 0.005, 0.08, 0.13, 0.7 },
      kit.fade(0.5),
    }),
    layer("froth", 22, fx.sprite { texture = "textures/froth.png", facing = "flat" }, {
      fx.lifetime(fx.range(2, 3)),
      POOL,
      fx.circle { radius = 0.3, speed = fx.range(0.6, 1.5) },
      fx.size(fx.range(1.4, 2.4)),
      fx.rotation(kit.ANY_ANGLE),
      fx.color { 0.6, 0.82, 0.92, 0.55 },
      fx.drag(0.6),
      kit.swell(0.4),
      kit.fade(0.1),
    }),
    layer("sheet", 220, fx.trail { seconds = 0.3, segments = 6, taper = 0.3 }, {
      fx.lifetime(FALL),
      LIP,
      fx.velocity(fx.range({ -0.04, 0.1, 1.45 }, { 0.04, 0.2, 1.6 })),
      fx.size(fx.range(0.1, 0.3)),
      fx.color(fx.range({ 0.01, 0.09, 0.15 }, { 0.12, 0.38, 0.52 })),
      fx.gravity(),
      kit.fade(0.02, 0.6),
    }),
    layer("threads", 160, fx.trail { seconds = 0.2, segments = 5 }, {
      fx.lifetime(FALL),
      LIP,
      fx.velocity(fx.range({ -0.1, 0.1, 1.55 }, { 0.1, 0.3, 1.75 })),
      fx.size(fx.range(0.01, 0.04)),
      fx.color { 0.7, 0.92, 1.05, 0.7 },
      fx.gravity(),
      kit.fade(0.1, 0.8),
    }),
    layer("white_water", 170, kit.stills("foam", { stretch = 0.1, softness = 0.2 }), {
      fx.lifetime(FALL),
      LIP,
      fx.velocity(fx.range({ -0.2, 0, 1.5 }, { 0.2, 0.3, 1.95 })),
      fx.size(fx.range(0.25, 0.7)),
      fx.color(fx.range({ 0.3, 0.58, 0.72, 0.4 }, { 0.88, 1, 1.08, 0.65 })),
      fx.gravity(),
      fx.size_over_life(fx.curve { { 0, 0.1 }, { 1, 1.2 } }),
      kit.fade(0.75, 0.95),
    }),
    layer("boil", 45, kit.puff(0.25), {
      fx.lifetime(fx.range(0.6, 1.1)),
      POOL,
      fx.cone { angle = 1.3, speed = fx.range(1, 3) },
      fx.size(fx.range(0.8, 1.6)),
      fx.rotation(kit.UPRIGHT),
      fx.color { 1.25, 1.5, 1.65, 0.8 },
      fx.gravity { 0, -2, 0 },
      fx.drag(2),
      kit.swell(0.3),
      kit.fade(0.1),
    }),
    layer("splashes", 50, kit.stills("splash", { facing = "velocity", pivot = { 0, -0.45 } }), {
      fx.lifetime(fx.range(0.3, 0.5)),
      POOL,
      fx.spray { along = 0.6, across = fx.range(0.2, 0.9) },
      fx.size(fx.range(0.8, 1.7)),
      fx.color { 1, 1.1, 1.15 },
      kit.swell(0.3),
      kit.fade(0.1, 0.4),
    }),
    layer("spray", 500, fx.sprite { stretch = 0.02 }, {
      fx.lifetime(fx.range(0.5, 0.9)),
      POOL,
      fx.cone { angle = 0.9, speed = fx.range(2.5, 5) },
      fx.size(fx.range(0.008, 0.025)),
      fx.color { 0.85, 0.95, 1 },
      fx.gravity(),
      kit.fade(0, 0.5),
    }),
    layer("mist", 9, fx.sprite { texture = "textures/smoke.png", softness = 0.8 }, {
      fx.lifetime(fx.range(2, 3)),
      POOL,
      fx.cone { angle = 1.1, speed = fx.range(0.5, 1.1) },
      fx.size(fx.range(2.5, 4)),
      fx.rotation(kit.ANY_ANGLE),
      fx.color { 0.55, 0.8, 1, 0.09 },
      fx.curl_noise { strength = 0.3 },
      kit.swell(0.4),
      kit.fade(0.25),
    }),
  },
}
