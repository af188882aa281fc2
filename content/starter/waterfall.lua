-- Water pours over a lip 2.4 metres wide and 4 up, towards +Z, and lands at the origin in foam, spray and mist.
local fx = require("tephra")
local kit = require("kit")

local LIP = fx.line { from = { -1.2, 4, -1.3 }, to = { 1.2, 4, -1.3 } }
local POOL = fx.line { from = { -1.25, 0.03, 0 }, to = { 1.25, 0.03, 0 } }
local FALL = 0.92 -- seconds from one to the other

---@param name string
---@param rate number
---@param render table
---@param modules table
local function layer(name, rate, render, modules)
  return fx.emitter { name = name, rate = rate, max = rate * 3, prewarm = true, modules = modules, render = render }
end

local threads = fx.sprite {
  texture = "textures/foam.png",
  flipbook = { columns = 2, rows = 2, fps = 0, random_start = true },
  stretch = 0.13,
  softness = 0.2,
}

fx.effect {
  name = "waterfall",
  emitters = {
    layer("ripples", 9, kit.light("ring", { facing = "flat" }), {
      fx.lifetime(2.2),
      POOL,
      fx.size(fx.range(3, 4.5)),
      fx.rotation(kit.ANY_ANGLE),
      fx.color { 0.2, 0.36, 0.48, 0.3 },
      fx.size_over_life(fx.curve { { 0, 0.2 }, { 1, 1 } }),
      kit.fade(0.2),
    }),
    layer("sheet", 420, threads, {
      fx.lifetime(FALL),
      LIP,
      fx.velocity(fx.range({ -0.08, -0.1, 1.3 }, { 0.08, 0.05, 1.6 })),
      fx.size(fx.range(0.22, 0.45)),
      fx.color(fx.range({ 0.25, 0.5, 0.65, 0.8 }, { 1, 1, 1, 0.8 })),
      fx.gravity(),
      fx.size_over_life(fx.curve { { 0, 0.7 }, { 1, 1.3 } }),
      fx.color_over_life(fx.curve {
        { 0, { 0.1, 0.35, 0.45, 0 } },
        { 0.08, { 0.15, 0.4, 0.55, 1 } },
        { 0.75, { 0.85, 0.95, 1.05, 0.8 } },
      }),
    }),
    layer("foam", 70, kit.billows(0.25), {
      fx.lifetime(fx.range(0.5, 0.9)),
      POOL,
      fx.cone { angle = 1.2, speed = fx.range(1, 3) },
      fx.size(fx.range(0.7, 1.4)),
      fx.rotation(fx.range(-0.6, 0.6)),
      fx.color { 1.15, 1.35, 1.5, 0.5 },
      fx.gravity { 0, -4, 0 },
      fx.drag(1.5),
      kit.swell(0.4),
      kit.fade(0.1),
    }),
    layer("spray", 500, fx.sprite { stretch = 0.02 }, {
      fx.lifetime(fx.range(0.4, 0.75)),
      POOL,
      fx.cone { angle = 0.9, speed = fx.range(2, 4.2) },
      fx.size(fx.range(0.012, 0.03)),
      fx.color { 0.8, 0.92, 1, 0.8 },
      fx.gravity(),
      kit.fade(0, 0.5),
    }),
    layer("mist", 10, fx.sprite { texture = "textures/smoke.png", softness = 0.6 }, {
      fx.lifetime(fx.range(1.8, 2.8)),
      POOL,
      fx.cone { angle = 1.2, speed = fx.range(0.4, 0.9) },
      fx.size(fx.range(2, 3)),
      fx.rotation(kit.ANY_ANGLE),
      fx.color { 0.6, 0.75, 0.9, 0.13 },
      fx.curl_noise { strength = 0.3 },
      kit.swell(0.4),
      kit.fade(0.25),
    }),
  },
}
