-- The effects of docs/looks.md. Play one with: tephra play looks:stretch --pack docs/examples/looks.lua
local fx = require("tephra")

local fade = fx.curve { { 0, { 1, 1, 1, 0 } }, { 0.15, { 1, 1, 1, 1 } }, { 1, { 1, 1, 1, 0 } } }
local PUFF = { columns = 4, rows = 4, blend = true }

fx.effect { name = "stretch", emitters = { fx.emitter {
  rate = 160,
  modules = {
    fx.lifetime(1.1), fx.size(0.05), fx.color("#ffa040 * 2"),
    fx.cone { angle = 0.7, speed = fx.range(3, 6) }, fx.gravity { 0, -9.81, 0 },
  },
  render = fx.sprite { blend = "additive", stretch = 0.1, pivot = { 0, 0.5 } },
} } }

fx.effect { name = "axis", emitters = { fx.emitter {
  rate = 40,
  modules = {
    fx.lifetime(1.5), fx.disc { radius = 1.6 }, fx.color("#50ffb0"), fx.color_over_life(fade),
    fx.size(fx.range({ 0.08, 1, 1 }, { 0.2, 2.4, 1 })),
  },
  render = fx.sprite { blend = "additive", facing = "axis", pivot = { 0, -0.4 } },
} } }

fx.effect { name = "flat", emitters = { fx.ring_emitter {
  rate = 25, lifetime = 1.5, shape = fx.disc { radius = 2, center = { 0, 0.01, 0 } },
  start_size = 0.2, end_size = 1.4, color = "#50a0ff",
  render = fx.sprite { blend = "additive", facing = "flat" },
} } }

fx.effect { name = "flipbook", emitters = { fx.emitter {
  rate = 4,
  modules = { fx.lifetime(1.5), fx.size(1.7), fx.velocity { 3.2, 0, 0 }, fx.box { size = 0, center = { -2.3, 1, 0 } } },
  render = fx.sprite { texture = "puff.png", flipbook = PUFF },
} } }

fx.effect { name = "soft", params = { softness = 0.8 }, emitters = { fx.emitter {
  bursts = { { count = 5 } },
  modules = { fx.size(2.2), fx.box { size = { 1, 0, 0.8 }, center = { 0, 0.2, 0 } }, fx.color { 0.7, 0.8, 1, 0.8 } },
  render = fx.sprite { softness = fx.param("softness") },
} } }

fx.effect { name = "bright", params = { intensity = 8 }, emitters = { fx.emitter {
  bursts = { { count = 1 } },
  modules = { fx.color("#ff6020") },
  render = fx.sprite { blend = "additive", intensity = fx.param("intensity") },
} } }

fx.effect { name = "hue", params = { hue = math.pi }, hue = fx.param("hue"), emitters = { fx.emitter {
  rate = 14,
  modules = {
    fx.lifetime(1.3), fx.size(1), fx.rotation(fx.range(0, 2 * math.pi)), fx.cone { angle = 0.15, speed = 1.6 },
  },
  render = fx.sprite { texture = "puff.png", flipbook = PUFF, intensity = 1.5 },
} } }
