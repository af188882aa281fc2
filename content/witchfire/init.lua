-- An example mod. Try it with: tephra play content/witchfire --pack content/starter
local fx = require("tephra")
local flutter = require("starter:modules.flutter")

-- Carries each particle round the effect's upright axis, on a spiral that narrows.
local orbit = fx.module {
  name = "orbit",
  params = { speed = 3, pull = 0.45 },
  update = function(p, _, ctx)
    local offset = p.position - ctx.emitter.position
    p.velocity.x = p.velocity.x - offset.z * ctx.params.speed - offset.x * ctx.params.pull
    p.velocity.z = p.velocity.z + offset.x * ctx.params.speed - offset.z * ctx.params.pull
  end,
}

fx.patch("starter:fire", function(def)
  def.hue = math.pi -- half way round the colour wheel: orange turns blue, and yellow violet
  def.emitters.embers = nil
  def.emitters.motes = fx.emitter {
    rate = fx.param("embers"),
    max = 256,
    prewarm = 2,
    modules = {
      fx.lifetime(fx.range(1.6, 2.4)),
      fx.disc { radius = 0.75, center = { 0, 0.1, 0 } },
      fx.velocity(fx.range({ 0, 0.3, 0 }, { 0, 0.7, 0 })),
      fx.size(fx.range(0.04, 0.09)),
      orbit {},
      flutter { speed = 0.15, frequency = 4 },
      fx.color_over_life(fx.curve { { 0, { 5, 2, 1, 0 } }, { 0.3, { 6, 6, 1.5, 1 } }, { 1, { 1.2, 4, 0.2, 0 } } }),
    },
    render = fx.sprite { blend = "additive", texture = "starter:textures/glow.png" },
  }
end)
