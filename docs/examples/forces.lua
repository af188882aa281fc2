-- The effects of docs/modules.md. Play one with: tephra play forces:vortex --pack docs/examples/forces.lua
local fx = require("tephra")

local fade = fx.curve { { 0, { 1, 1, 1, 0 } }, { 0.1, { 1, 1, 1, 1 } }, { 1, { 1, 1, 1, 0 } }, ease = "smooth" }

local function motes(name, color, rate, modules)
  local all = { fx.lifetime(3), fx.size(0.05), fx.color(color), fx.color_over_life(fade), unpack(modules) }
  fx.effect { name = name, emitters = {
    fx.emitter { rate = rate, max = 3 * rate + 64, modules = all, render = fx.sprite { blend = "additive" } },
  } }
end

motes("curl_noise", "#40a0ff", 4000, {
  fx.line { from = { -2, 0, 0 }, to = { 2, 0, 0 } }, fx.velocity { 0, 0.8, 0 },
  fx.curl_noise { strength = 0.7, frequency = 0.5, scroll = { 0, 0.6, 0 },
    over_life = fx.curve { { 0, 0 }, { 0.5, 1 } } },
})

motes("vortex", "#ffc070", 2000, {
  fx.line { from = { -0.6, 0, 0 }, to = { 0.6, 0, 0 } },
  fx.vortex { speed = 4, pull = 1.4, lift = 1, drag = 8, over_life = fx.curve { { 0, 3 }, { 1, 0.6 } } },
})

motes("attractor", "#c070ff", 2000, {
  fx.sphere { radius = 0.1, center = { -2, 0, 0 } }, fx.cone { angle = 0.4, speed = 6 },
  fx.attractor { center = { 2, 0, 0 }, strength = 5, kill_radius = 0.2 }, fx.drag(2.5),
})

motes("wind", "#ffffff", 1500, {
  fx.cone { angle = 0.15, speed = 4 },
  fx.wind { velocity = { 2.5, 0, 0 }, drag = 1.5, gust = 0.8, gust_frequency = 1.5 },
})

motes("orbit", "#70ffd0", 2000, {
  fx.line { from = { -0.3, 0, 0 }, to = { 0.3, 0, 0 } },
  fx.orbit { axis = { 0, 1, 1 }, speed = 2, outward = 0.6 },
})

motes("speed_limit", "#80c0ff", 1500, {
  fx.velocity(fx.range({ 1.4, 2, -0.1 }, { 2, 4, 0.1 })), fx.gravity(), fx.speed_limit(2.5), fx.lifetime(1.5),
})

motes("kill_volumes", "#ff7050", 3000, {
  fx.line { from = { -2, 2.5, 0 }, to = { 2, 2.5, 0 } }, fx.velocity { 0, -2, 0 },
  fx.kill_sphere { center = { -1, 1.2, 0 }, radius = 0.5 },
  fx.kill_box { center = { 1, 1.2, 0 }, size = { 1, 0.1, 1 } },
  fx.kill_plane {},
})

-- It needs a collider, such as world:collider { shape = "plane" }.
motes("collide", "#ffa030", 1200, {
  fx.sphere { radius = 0.02, center = { -2, 1.5, 0 } }, fx.cone { direction = { 1, 0.3, 0 }, angle = 0.08, speed = 2 },
  fx.gravity(), fx.collide { radius = 0.02, bounce = fx.range(0.65, 0.7), friction = 0.02 },
})

motes("line", "#ffe080", 600, { fx.line { from = { -2, 0, 0 }, to = { 2, 1, 0 } }, fx.velocity { 0, 0.1, 0 } })
motes("cone_shape", "#80ff90", 2000, { fx.cone_shape { height = 2, radius = 1, surface = true } })
motes("mesh_surface", "#90b0ff", 2500, { fx.mesh_surface { mesh = fx.box_mesh { 2, 1, 1 }, speed = 0.02 } })

local eased = {}
for index, ease in ipairs({ "linear", "in", "out", "in_out" }) do
  eased[index] = fx.emitter { rate = 8, modules = {
    fx.lifetime(2), fx.box { size = 0, center = { -2, 2.5 - 0.55 * index, 0 } }, fx.velocity { 2, 0, 0 }, fx.size(0.5),
    fx.size_over_life(fx.curve { { 0, 0.1 }, { 1, 1 }, ease = ease }),
  } }
end
fx.effect { name = "easing", emitters = eased }

local heat = fx.curve { { 0, "#2040ff" }, { 0.5, "#ff3060" }, { 1, "#ffe060" }, ease = "smooth" }
local hills = fx.module {
  name = "hills",
  update = function(p, _, ctx)
    local height = 0.5 + 0.5 * ctx.noise(p.position.x * 0.6, ctx.time * 0.3, p.position.z * 0.6)
    p.position.y = height
    p.color = ctx.sample(heat, height)
  end,
}
motes("sampling", "#ffffff", 4000, { fx.box { size = { 4, 0, 3 } }, hills {} })
