-- The examples of docs/sequences.md.
local fx = require("tephra")

local GLOW = fx.sprite { blend = "additive" }
local FADE = fx.color_over_life(fx.curve { { 0.6, { 1, 1, 1, 1 } }, { 1, { 1, 1, 1, 0 } } })

fx.effect { name = "fireworks", emitters = {
  fx.emitter {
    name = "rockets", rate = 2.5, max = 16, render = GLOW,
    modules = {
      fx.lifetime(fx.range(0.8, 1.1)), fx.cone { angle = 0.6, speed = 12 }, fx.gravity { 0, -6, 0 }, fx.size(0.4),
      fx.color(fx.range("#ff6020", "#2090ff")),
    },
    triggers = {
      { on = "death", emit = "stars", count = 150, inherit_velocity = 0.2, inherit_color = true, event = "bang" },
    },
  },
  fx.emitter {
    name = "stars", render = GLOW,
    modules = {
      fx.lifetime(fx.range(1, 1.5)), fx.cone { angle = math.pi, speed = 5 }, fx.drag(1.5), fx.gravity { 0, -1, 0 },
      fx.size(0.25), fx.color { 3, 3, 3, 1 }, FADE,
    },
  },
} }

fx.effect {
  name = "spell", duration = 2.5, loop = true, events = { { time = 1.2, name = "release" } },
  emitters = {
    fx.emitter {
      name = "charge", rate = 300, duration = 1, render = GLOW,
      modules = { fx.lifetime(0.8), fx.disc { radius = 1 }, fx.velocity { 0, 1.5, 0 }, fx.size(0.1),
        fx.color("#40a0ff"), FADE },
    },
    fx.emitter {
      name = "blast", after = "charge", delay = 0.2, bursts = { { count = 300 } }, render = GLOW,
      modules = { fx.lifetime(0.8), fx.box { size = { 0, 0, 0 }, center = { 0, 1.5, 0 } },
        fx.cone { angle = math.pi, speed = 6 }, fx.drag(3), fx.size(0.15), fx.color("#ffb040"), FADE },
    },
  },
}

fx.effect { name = "smoulder", priority = -1, emitters = {
  fx.emitter {
    rate = 30, per_meter = 30, max = 256,
    modules = { fx.lifetime(1), fx.velocity { 0, 0.5, 0 }, fx.size(0.15), fx.color { 0.6, 0.6, 0.6, 0.5 },
      fx.size_over_life(fx.curve { { 0, 1 }, { 1, 4 } }), FADE },
  },
} }

fx.destructible {
  name = "boiler", mesh = fx.box_mesh { 1, 1, 1 }, fragments = fx.voronoi { pieces = 16 },
  impulse = { strength = 7 },
  effects = { { effect = "smoulder", count = 6, duration = 3, upright = true } },
}
