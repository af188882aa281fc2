-- The arc that a blade sweeps. `sword_trail` is one whole swing about a shoulder 1.2 metres up. `blade_trail` is for an
-- animated sword: move and turn it with the hilt, with the blade along +Y, and stop it when the stroke ends.
local fx = require("tephra")
local kit = require("kit")

---@param name string
---@param hilt any With `tip`, a Value for an end of the blade.
---@param tip any
---@param duration number?
local function trail(name, hilt, tip, duration)
  fx.effect {
    name = name,
    params = { color = { 1.6, 2.2, 4, 1 } },
    emitters = {
      fx.emitter {
        name = "arc",
        rate = 120,
        duration = duration,
        max = 64,
        modules = { fx.lifetime(0.28), fx.color(fx.param("color")), kit.fade(0) },
        render = fx.ribbon { from = hilt, to = tip, texture = "textures/slash.png", blend = "additive" },
      },
      fx.emitter {
        name = "glitter",
        rate = 200,
        duration = duration,
        max = 128,
        modules = {
          fx.lifetime(fx.range(0.15, 0.4)),
          fx.sphere { radius = 0.07, center = tip },
          fx.cone { angle = math.pi, speed = fx.range(0.2, 0.9) },
          fx.size(fx.range(0.05, 0.15)),
          fx.color(fx.param("color")),
          kit.fade(0),
        },
        render = kit.light("star"),
      },
    },
  }
end

---The way of a point of the blade through a slanting cut, which slows towards its end.
---@param reach number From the shoulder.
local function swing(reach)
  local keys = {}
  for step = 0, 40 do
    local time = step / 40
    local angle = 4.2 * math.sin(time * math.pi / 2) - 0.6
    local aside, ahead = reach * math.cos(angle), reach * math.sin(angle)
    keys[step + 1] = { time, { aside, 1.2 + 0.35 * aside + 0.5 * ahead, -0.75 * ahead } }
  end
  return fx.curve(keys)
end

trail("sword_trail", swing(0.5), swing(1.5), 0.3)
trail("blade_trail", { 0, 0.15, 0 }, { 0, 1.1, 0 })
