-- The examples of docs/ribbons.md. Play one with `tephra play ribbons:comet --pack docs/examples/ribbons.lua`.
local fx = require("tephra")

local fade_out = fx.color_over_life(fx.curve { { 0, { 1, 1, 1, 1 } }, { 1, { 1, 1, 1, 0 } } })

-- Move it: `--move circle`.
fx.effect { name = "comet", emitters = { fx.emitter {
  rate = 60,
  modules = {
    fx.lifetime(1.2),
    fx.size(0.35),
    fx.size_over_life(fx.curve { { 0, 1 }, { 1, 0 } }),
    fx.color_over_life(fx.curve { { 0, "#fff0c0" }, { 0.3, "#ff8030" }, { 1, "#801060" } }),
  },
  render = fx.ribbon { blend = "additive", intensity = 2 },
} } }

-- Turn it about the shoulder, with the blade along X: `--move swing`.
fx.effect { name = "slash", emitters = { fx.emitter {
  rate = 60,
  modules = { fx.lifetime(0.1), fx.color("#60b0ff"), fade_out },
  render = fx.ribbon { from = { 0.6, 0, 0 }, to = { 1.6, 0, 0 }, blend = "additive" },
} } }

fx.effect { name = "fireworks", emitters = { fx.emitter {
  bursts = { { count = 60 } }, duration = 2, loop = true,
  modules = {
    fx.lifetime(fx.range(1.4, 1.8)),
    fx.cone { angle = math.pi, speed = fx.range(3, 4) },
    fx.size(0.08),
    fx.gravity { 0, -2, 0 },
    fx.drag(1.5),
    fade_out,
  },
  render = fx.trail { seconds = 0.6, color = "#ff7020", blend = "additive", intensity = 3, sprite = true },
} } }

fx.effect {
  name = "lightning",
  params = { target = fx.point { 4, 0.5, 0 } },
  emitters = { fx.emitter {
    rate = 15,
    modules = { fx.lifetime(0.2), fx.size(fx.range(0.03, 0.1)), fx.color("#90b0ff"), fade_out },
    render = fx.beam { to = fx.param("target"), jitter = 0.8, segments = 64, blend = "additive", intensity = 4 },
  } },
}

fx.effect { name = "rubble", emitters = { fx.emitter {
  rate = 50,
  modules = {
    fx.lifetime(1.1),
    fx.cone { angle = 0.5, speed = fx.range(4, 6) },
    fx.size(fx.range(0.5, 1)),
    fx.gravity { 0, -9.81, 0 },
    fx.orientation { random = true, tumble = fx.range(2, 8) },
  },
  render = fx.mesh { mesh = fx.box_mesh { 0.5, 0.5, 0.5, color = "#c08050" }, parts = fx.voronoi { pieces = 8 } },
} } }
