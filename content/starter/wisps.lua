-- A spell: wisps leap from the caster and curve in to a target. The game aims it with effect:set("target", position).
local fx = require("tephra")
local homing = require("modules.homing")
local streaks = require("modules.streaks")

---Layers with the same seed and the same strings a second fly the same paths.
---@param name string
---@param beads integer
---@param size number
---@param alpha number
---@param texture string?
local function layer(name, beads, size, alpha, texture)
  return fx.emitter {
    name = name,
    rate = beads * 12,
    max = beads * 12 * 4,
    modules = {
      fx.lifetime(4),
      fx.size(size),
      fx.color { 1, 1, 1, alpha },
      fx.velocity { 0, 8, 0 },
      streaks { beads = beads, together = 5, max_angle = 1.3, variation = 0.4, seed = fx.param("seed") },
      homing { target = fx.param("target"), speed = 3.2, agility = 3.5, arrive_radius = fx.param("radius") },
      fx.color_over_life(fx.curve {
        { 0, { 0.1, 0.9, 1.4, 1 } },
        { 0.15, { 0.15, 0.35, 1.6, 1 } },
        { 0.4, { 1, 0.2, 1.6, 1 } },
        { 1, { 1, 0.1, 0.4, 0 } },
      }),
    },
    render = fx.sprite { blend = "additive", texture = texture },
  }
end

fx.effect {
  name = "wisps",
  params = { target = fx.point { 2.6, 1.2, 0 }, radius = 0.25, seed = 0 },
  on_start = function(effect) effect:set("seed", math.random()) end,
  emitters = {
    layer("halos", 40, 0.45, 0.22, "textures/glow.png"),
    layer("cores", 120, 0.045, 0.9),
  },
}
