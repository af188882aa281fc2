-- A bolt 8 metres tall strikes where the effect is played, three times down one channel.
local fx = require("tephra")
local kit = require("kit")

local STROKES = fx.curve {
  { 0, { 1, 1, 1, 1 } },
  { 0.2, { 1, 1, 1, 0.15 } },
  { 0.25, { 1, 1, 1, 1 } },
  { 0.45, { 1, 1, 1, 0.1 } },
  { 0.5, { 1, 1, 1, 0.8 }, ease = "out_cubic" },
  { 1, { 1, 0.5, 1, 0 } },
}

---@param name string
---@param count integer
---@param width any
---@param beam table The settings of `fx.beam`.
local function bolts(name, count, width, beam)
  beam.blend = "additive"
  return kit.burst(count, {
    name = name,
    modules = { fx.lifetime(0.6), fx.size(width), fx.color { 4, 5, 14 }, fx.color_over_life(STROKES) },
    render = fx.beam(beam),
  })
end

---@param name string
---@param size number
---@param facing string
local function glow(name, size, facing)
  return kit.burst(1, {
    name = name,
    modules = {
      fx.lifetime(0.6),
      fx.position { 0, 0.03, 0 },
      fx.size(size),
      fx.color { 1.2, 1.6, 4 },
      fx.color_over_life(STROKES),
    },
    render = kit.light("glow", { facing = facing }),
  })
end

fx.effect {
  name = "lightning",
  emitters = {
    kit.burst(14, {
      name = "cloud", -- seen only by the bolt's light
      modules = {
        fx.lifetime(0.6),
        fx.disc { radius = 2.4, center = { 0, 8.2, 0 } },
        fx.size(fx.range({ 2.5, 1.4, 1 }, { 4, 2.2, 1 })),
        fx.rotation(math.pi), -- so that it is lit from below
        fx.color { 0.16, 0.19, 0.42, 0.4 },
        fx.color_over_life(STROKES),
      },
      render = kit.stills("billows", { blend = "additive" }),
    }),
    bolts("channel", 1, 0.08, {
      from = fx.range({ -0.6, 8, -0.6 }, { 0.6, 8, 0.6 }),
      to = { 0, 0, 0 },
      segments = 128,
      jitter = 1.4,
      flicker = 0,
      forks = 16,
      fork_angle = 1,
    }),
    bolts("arcs", 6, 0.03, { to = fx.range({ -2, 0.1, -2 }, { 2, 0.4, 2 }), jitter = 0.3, fade = 1, forks = 2 }),
    glow("light", 7, "flat"),
    glow("flash", 1.6, "camera"),
    kit.burst(60, {
      name = "sparks",
      modules = {
        fx.lifetime(fx.range(0.4, 1)),
        fx.position { 0, 0.05, 0 },
        fx.cone { angle = 1.1, speed = fx.range(2, 7) },
        fx.size(0.025),
        fx.gravity(),
        fx.drag(1.5),
        fx.collide(),
        fx.color_over_life(kit.COOLING),
      },
      render = fx.sprite { blend = "additive", stretch = 0.04 },
    }),
  },
}
