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
      kit.at { 0, 0.03, 0 },
      fx.size(size),
      fx.color { 1.2, 1.6, 4 },
      fx.color_over_life(STROKES),
    },
    render = kit.light("glow", { facing = facing }),
  })
end

-- A beam strays everywhere but at its ends, so the channel is in three pieces, and forks leave from their joints.
local SKY, HIGH, LOW, GROUND = { 0.9, 8, 0 }, { -0.2, 5.6, 0.3 }, { 0.5, 3, -0.2 }, { 0, 0, 0 }

local function channel(name, from, to)
  return bolts(name, 1, 0.11, { from = from, to = to, jitter = 0.6, flicker = 0 })
end

local function forks(name, from, reach)
  local tips = fx.range({ -reach, from[2] - reach, -reach }, { reach, from[2] - reach / 2, reach })
  return bolts(name, 3, 0.055, { from = from, to = tips, jitter = 0.5, flicker = 0, taper = 0.4, fade = 1 })
end

fx.effect {
  name = "lightning",
  emitters = {
    channel("top", SKY, HIGH),
    channel("middle", HIGH, LOW),
    channel("foot", LOW, GROUND),
    forks("high_forks", HIGH, 3),
    forks("low_forks", LOW, 2),
    bolts("arcs", 6, 0.04, { to = fx.range({ -1.8, 0.1, -1.8 }, { 1.8, 0.4, 1.8 }), jitter = 0.3, fade = 1 }),
    glow("light", 7, "flat"),
    glow("flash", 1.6, "camera"),
    kit.burst(60, {
      name = "sparks",
      modules = {
        fx.lifetime(fx.range(0.4, 1)),
        kit.at { 0, 0.05, 0 },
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
