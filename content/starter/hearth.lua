-- The campfire's logs and stones, as mesh particles.
local fx = require("tephra")

-- Stands particles round a circle, each leaning in. A particle's place follows from its number alone. The radius
-- comes as a speed, since the engine has then multiplied it by the effect's scale.
local circle = fx.module {
  name = "circle",
  params = { count = 1, lean = 0 },
  uses = { "orientation" },
  spawn = function(p, _, ctx)
    local params = ctx.params
    local place = p.id % params.count
    local bearing = (place + 0.2 * math.sin(place * 5)) / params.count * 2 * math.pi
    p.position = p.position + fx.vec3(math.cos(bearing), 0, math.sin(bearing)) * p.velocity:length()
    p.velocity = fx.vec3()
    p.size = p.size * (1 + 0.15 * math.sin(place * 2.4))
    local rotation, tilt = ctx.payloads.orientation.rotation, math.sin(params.lean / 2)
    rotation.x, rotation.z = -math.sin(bearing) * tilt, math.cos(bearing) * tilt
    rotation.y, rotation.w = 0, math.cos(params.lean / 2)
  end,
}

---Props that are renewed each second, just before they die, so that they go when the fire is stopped.
---@param name string
---@param radius number
---@param layout table The settings of `circle`.
---@param size any
---@param color any
---@param render table
local function props(name, radius, layout, size, color, render)
  return fx.emitter {
    name = name,
    bursts = { { time = 0, count = layout.count } },
    duration = 1,
    loop = true,
    max = 2 * layout.count,
    scalable = false,
    modules = {
      fx.lifetime(1.1),
      fx.box { size = 0, center = { 0, 0.04, 0 } },
      fx.size(size),
      fx.color(color),
      fx.orientation {},
      fx.velocity { radius, 0, 0 },
      circle(layout),
    },
    render = render,
  }
end

return {
  logs = props("logs", 0.37, { count = 7, lean = 1.15 }, { 0.15, 0.42, 0.15 }, { 1.5, 1.5, 1.5 },
    fx.mesh { mesh = "meshes/barrel.obj", texture = "textures/log.png" }),
  stones = props("stones", 0.5, { count = 13, lean = 0.3 }, { 0.22, 0.19, 0.22 }, { 0.24, 0.17, 0.13 },
    fx.mesh { mesh = "meshes/stone.obj" }),
}
