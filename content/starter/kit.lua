-- Pieces that several effects share.
local fx = require("tephra")

local kit = {}

kit.ANY_ANGLE = fx.range(0, 2 * math.pi)
kit.UPRIGHT = fx.range(-0.6, 0.6) -- for a texture that is lit from above

---The colours of hot metal as it cools.
kit.COOLING = fx.curve {
  { 0, { 9, 5, 1.8, 1 } },
  { 0.35, { 5, 1.4, 0.16, 1 } },
  { 0.75, { 2, 0.22, 0.015, 1 } },
  { 1, { 0.6, 0.02, 0, 0 } },
}

---Fades in until `full`, and out from `fading`. Both are shares of the particle's life.
---@param full number
---@param fading number?
function kit.fade(full, fading)
  local clear, solid = { 1, 1, 1, 0 }, { 1, 1, 1, 1 }
  local keys = { { 0, full > 0 and clear or solid }, { 1, clear }, ease = "in_out" }
  if fading then table.insert(keys, 2, { fading, solid }) end
  if full > 0 then table.insert(keys, 2, { full, solid }) end
  return fx.color_over_life(fx.curve(keys))
end

---Swells from a share of its size to all of it, fast at first.
---@param from number
function kit.swell(from)
  return fx.size_over_life(fx.curve { { 0, from }, { 1, 1 }, ease = "out_cubic" })
end

---Shrinks to nothing at the end, for what is solid and cannot fade.
function kit.shrink()
  return fx.size_over_life(fx.curve { { 0.85, 1 }, { 1, 0 } })
end

---An additive sprite.
---@param texture string The name of a file in textures/.
---@param settings table? More settings of `fx.sprite`.
function kit.light(texture, settings)
  settings = settings or {}
  settings.blend, settings.texture = "additive", "textures/" .. texture .. ".png"
  return fx.sprite(settings)
end

---A sprite that gives each particle one of a texture's four shapes.
---@param texture "billows"|"foam"|"splash"
---@param settings table More settings of `fx.sprite`.
function kit.stills(texture, settings)
  settings.texture = "textures/" .. texture .. ".png"
  settings.flipbook = { columns = 2, rows = 2, fps = 0, random_start = true }
  return fx.sprite(settings)
end

---A puff, lit from above, that thins into wisps over the particle's life.
---@param softness number
function kit.puff(softness)
  return fx.sprite {
    texture = "textures/dust.png",
    flipbook = { columns = 4, rows = 4, blend = true },
    softness = softness,
  }
end

---Twelve shapes of broken stone, each about half as wide as its particle's size.
function kit.rocks()
  return fx.mesh { mesh = fx.box_mesh { 1, 1, 1, color = "#ffffff" }, parts = fx.voronoi { pieces = 12 } }
end

---An emitter that fires once, with room for just that many.
---@param count integer
---@param emitter table The other settings of `fx.emitter`.
function kit.burst(count, emitter)
  emitter.bursts, emitter.max = { { time = 0, count = count } }, count
  return fx.emitter(emitter)
end

---An emitter of one particle, which follows the effect until that is stopped, and then takes `seconds` to die.
---@param seconds number
---@param emitter table The other settings of `fx.emitter`.
function kit.fixture(seconds, emitter)
  table.insert(emitter.modules, 1, fx.until_stopped(seconds))
  emitter.space, emitter.scalable = "local", false
  emitter.bursts, emitter.max = { { time = 0, count = 1 } }, 4 -- a restart brings the next before the last has gone
  return fx.emitter(emitter)
end

return kit
