-- The campfire's logs and stones, as mesh particles.
local fx = require("tephra")
local kit = require("kit")

-- Stands particles round a circle, each leaning in. A particle's place follows from its number alone.
local circle = fx.module {
  name = "circle",
  params = { count = 1, radius = 1, lean = 0 },
  uses = { "orientation" },
  spawn = function(p, _, ctx)
    local params = ctx.params
    local place = p.id % params.count
    local bearing = (place + 0.2 * math.sin(place * 5)) / params.count * 2 * math.pi
    local x, z = math.cos(bearing) * params.radius, math.sin(bearing) * params.radius
    p.position = p.position + fx.vec3(x, 0, z) * p.size.x
    local rotation, tilt = ctx.payloads.orientation.rotation, math.sin(params.lean / 2)
    rotation.x, rotation.z = -math.sin(bearing) * tilt, math.cos(bearing) * tilt
    rotation.y, rotation.w = 0, math.cos(params.lean / 2)
  end,
}

---Props that are renewed each second, just before they die, so that they go when the fire is stopped.
---@param name string
---@param layout table The settings of `circle`. Its radius is in the prop's widths, and so follows the effect's scale.
---@param size any
---@param color any
---@param render table
local function props(name, layout, size, color, render)
  return fx.emitter {
    name = name,
    bursts = { { time = 0, count = layout.count } },
    duration = 1,
    loop = true,
    max = 2 * layout.count,
    scalable = false,
    modules = { fx.lifetime(1.1), fx.size(size), fx.color(color), fx.orientation {}, circle(layout) },
    render = render,
  }
end

return {
  logs = props("logs", { count = 6, radius = 2.3, lean = 1.15 }, { 0.17, 0.42, 0.17 }, { 0.14, 0.08, 0.07 },
    fx.mesh { mesh = "meshes/barrel.obj", texture = "textures/wood.png" }),
  stones = props("stones", { count = 12, radius = 1.5, lean = 0.5 }, 0.35, { 0.13, 0.085, 0.065 }, kit.rocks()),
}
