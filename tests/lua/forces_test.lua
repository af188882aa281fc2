local h = require("fx_helpers")
local t = require("harness")

local RATES = { 4, 60, 240 }

-- The particles of a burst after `seconds`. `options`: `count`, `emitter`, `params`, `play` and `rate`.
local function after(seconds, modules, options)
  options = options or {}
  local emitter = ("bursts = { { count = %d } }, max = 8192, %s")
    :format(options.count or 1, options.emitter or "rate = 0")
  local world = t.world(h.effect(modules, emitter, options.params))
  local effect = assert(world:play("e", options.play))
  t.advance(world, seconds, options.rate)
  return effect:particles(), world, effect
end

local function at(x, y, z) return ("fx.box { size = 0, center = { %g, %g, %g } }, "):format(x, y, z) end
local function length(v) return math.sqrt(v.x ^ 2 + v.y ^ 2 + v.z ^ 2) end

t.case("wind is taken up exponentially at any frame rate", function()
  for _, rate in ipairs(RATES) do
    local p = after(1, "fx.velocity { 0, 2, 0 }, fx.wind { velocity = { 5, 0, 0 }, drag = 2 }", { rate = rate })[1]
    t.near(p.velocity, { 5 * (1 - math.exp(-2)), 2 * math.exp(-2), 0 }, 1e-3)
  end
end)

t.case("gusts vary the wind within their share, about its mean", function()
  local _, world, effect = after(0, "fx.wind { velocity = { 0.01, 0, 0 }, drag = 1e6, gust = 0.5, gust_frequency = 4 }")
  local least, most, sum = math.huge, 0, 0
  for _ = 1, 3000 do
    world:step(1 / 30)
    local speed = effect:particles()[1].velocity.x * 100
    least, most, sum = math.min(least, speed), math.max(most, speed), sum + speed
  end
  t.between(least, 0.5, 0.55)
  t.between(most, 1.45, 1.5)
  t.near(sum / 3000, 1, 0.05)
end)

t.case("an orbit keeps its radius and its angle at any frame rate, and follows the effect's frame", function()
  for _, rate in ipairs(RATES) do
    for _, space in ipairs({ "world", "local" }) do
      local p = after(2, at(1, 0.5, 0) .. "fx.orbit { speed = 3, outward = 0.25 }", { rate = rate,
        emitter = ("space = %q"):format(space),
        play = { position = { 1e5, 0, 0 }, scale = 2, rotation = { pitch = math.pi / 2 } } })[1]
      t.near(p.position, { 1e5 + 3 * math.cos(6), 3 * math.sin(6), 1 }, 1e-3)
    end
  end
end)

t.case("an attractor accelerates towards a point, less with distance, and not past its radius", function()
  for x, share in pairs({ [1] = 1, [3] = 0.5, [5] = 0 }) do
    local p = after(1 / 60, at(x, 0, 0)
      .. 'fx.attractor { center = fx.param("to"), strength = 6, radius = 4, falloff = 0.5 }',
      { params = "to = fx.point { 1e5, 0, 0 }", play = { position = { 1e5, 0, 0 } } })[1]
    t.near(p.base_velocity, { -0.1 * share, 0, 0 })
  end
end)

t.case("an attractor swallows a particle that passes it within one step", function()
  local shot = at(-5, 0.1, 0) .. "fx.velocity { 1000, 0, 0 }, fx.attractor { kill_radius = %g }"
  t.equal(#after(0.1, shot:format(0.11)), 0)
  t.equal(#after(0.1, shot:format(0.09)), 1)
end)

t.case("a vortex gives particles the velocity of its air", function()
  local p = after(1 / 60, at(2, 7, 0) .. "fx.vortex { speed = 3, pull = 1, lift = 0.5, drag = 6 }")[1]
  local share = 1 - math.exp(-0.1)
  t.near(p.velocity, { -share, 0.5 * share, -3 * share })
end)

t.case("a speed limit keeps the direction, and leaves slower particles alone", function()
  t.near(after(1, "fx.velocity { 30, 40, 0 }, fx.speed_limit(5)")[1].position, { 3, 4, 0 }, 1e-4)
  t.near(after(1, "fx.velocity { 1, 0, 0 }, fx.speed_limit(5)")[1].velocity, { 1, 0, 0 })
end)

t.case("over_life scales a force by the particle's life", function()
  local p = after(1, at(1, 0, 0) .. "fx.lifetime(2), fx.orbit { over_life = fx.curve { { 0, 0 }, { 1, 4 } } }")[1]
  t.near(math.atan2(-p.position.z, p.position.x), 61 / 60, 1e-3) -- The sum of 2 t dt at the ends of the steps.
end)

t.case("no force blows up in long steps, or on its own axis", function()
  for _, force in ipairs({ "attractor { strength = 1e6 }", "vortex { drag = 1e6, pull = 1e3 }", "orbit { speed = 1e4 }",
    "wind { drag = 1e9, gust = 1 }", "curl_noise { octaves = 4 }", "speed_limit(0)",
      "orbit { axis = { 0, 0, 0 } }" }) do
    for _, start in ipairs({ "", "fx.sphere {}," }) do
      local list = after(20, start .. "fx." .. force, { count = 70, rate = 0.1 })
      t.equal(#list, 70, force)
      for _, p in ipairs(list) do t.between(length(p.position), 0, 200, force) end
    end
  end
end)

t.case("curl noise has no divergence, and the strength that it is given", function()
  local STEP = 0.01
  local list = after(1 / 60, ([[fx.module { name = "probe", spawn = function(p)
      local group, side = math.floor(p.id / 6), p.id %% 6
      p.position = { group * 0.618 %% 1 * 20, group * 0.755 %% 1 * 20, group * 0.021 }
      local axis = ({ "x", "y", "z" })[side %% 3 + 1]
      p.position[axis] = p.position[axis] + (side < 3 and %g or -%g)
    end } {}, fx.curl_noise { strength = 3, frequency = 0.5, octaves = 2 }]]):format(STEP, STEP), { count = 6000 })
  local divergence, slopes, squares = 0, 0, 0
  for first = 1, #list, 6 do
    local sum = 0
    for offset, axis in ipairs({ "x", "y", "z" }) do
      local slope = (list[first + offset - 1].velocity[axis] - list[first + offset + 2].velocity[axis]) / (2 * STEP)
      sum, slopes = sum + slope, slopes + math.abs(slope)
    end
    divergence, squares = divergence + math.abs(sum), squares + length(list[first].velocity) ^ 2
  end
  t.between(divergence / slopes, 0, 2e-3)
  t.near(math.sqrt(squares / 1000), 3, 0.2)
end)

t.case("curl noise scrolls, and is the same at 100 km, after the effect moves and after the origin does", function()
  local noise = "fx.curl_noise { strength = 1e-4, scroll = { %g, 0, 0 } }"
  local still = after(1, at(0.3, 0.2, 0.1) .. noise:format(0), { play = { seed = 1 } })[1].velocity
  local _, world, effect = after(0.5, at(1000.3, 0.2, 0.1) .. noise:format(1000),
    { play = { seed = 1, position = { 1e5, 0, 0 } } })
  effect:move({ 1e5, 30, 0 })
  world:shift_origin({ 5e4, 0, 0 })
  t.advance(world, 0.5)
  t.between(length(still), 2e-5, 1e-3)
  t.near(effect:particles()[1].velocity, still, 3e-7)
end)

t.case("a reload leaves the noise where it was", function()
  local source = h.effect("fx.sphere {}, fx.curl_noise { scroll = { 1, 0, 0 } }, fx.size(%d)")
  local places = {}
  for size = 1, 2 do
    local world = t.world(source:format(1))
    local effect = assert(world:play("e", { position = { 40, 0, 0 } }))
    t.advance(world, 0.5)
    t.script(source:format(size))
    world:reload()
    t.advance(world, 0.5)
    places[size] = effect:particles()[1].position
  end
  t.near(places[2], places[1])
end)

t.case("volumes kill inside or outside, and catch what passes through in one step", function()
  local function survivors(volume)
    local list = after(1 / 60, "fx.box { size = 2 }, " .. volume, { count = 8000 })
    return #list / 8000
  end
  for volume, share in pairs({ ["plane { center = { 0.5, 0, 0 }, normal = { 2, 0, 0 }"] = 0.75,
    ["box { size = { 1, 1, 4 }"] = 0.25, ["sphere { radius = 1"] = math.pi / 6 }) do
    t.near(survivors("fx.kill_" .. volume .. " }"), 1 - share, 0.02, volume)
    t.near(survivors("fx.kill_" .. volume .. ", outside = true }"), share, 0.02, volume)
  end
  for _, volume in ipairs({ "fx.kill_box { size = { 0.01, 2, 2 } }", "fx.kill_sphere {}" }) do
    t.equal(#after(0.1, at(-5, 0.9, 0) .. "fx.velocity { 1000, 0, 0 }, " .. volume), 0)
    t.equal(#after(0.1, at(-5, 1.1, 0) .. "fx.velocity { 1000, 0, 0 }, " .. volume), 1)
  end
end)

local function mean(list, measure)
  local sum = 0
  for _, p in ipairs(list) do sum = sum + measure(p.old_position, p) end
  return sum / #list
end

t.case("a line is filled evenly", function()
  local list = after(1 / 60, "fx.line { from = { 1, 0, 0 }, to = { 3, 4, 0 } }", { count = 4000 })
  for _, p in ipairs(list) do t.near(p.position.y, 2 * (p.position.x - 1)) end
  t.near(mean(list, function(v) return v.y end), 2, 0.06)
  t.near(mean(list, function(v) return (v.y - 2) ^ 2 end), 16 / 12, 0.06)
end)

t.case("a cone is filled evenly, or its side is, and speed leads from the tip", function()
  for surface, centroid in pairs({ [false] = 3 / 4, [true] = 2 / 3 }) do
    local list = after(1 / 60,
      ("fx.cone_shape { direction = { 1, 0, 0 }, height = 2, radius = 1, speed = 3, surface = %s }")
      :format(surface), { count = 4000 })
    t.near(mean(list, function(v) return v.x / 2 end), centroid, 0.015)
    t.near(mean(list, function(v) return (v.y ^ 2 + v.z ^ 2) / (v.x / 2) ^ 2 end), surface and 1 or 0.5, 0.02)
    local p = list[1]
    local factor = 3 / length(p.old_position)
    t.near(p.velocity, { p.old_position.x * factor, p.old_position.y * factor, p.old_position.z * factor }, 1e-4)
  end
end)

t.case("a mesh's surface is filled evenly by area, with speed along the normal", function()
  local list = after(1 / 60, "fx.mesh_surface { mesh = fx.box_mesh { 1, 2, 3 }, scale = 2, speed = 5 }",
    { count = 8000 })
  for axis, half in pairs({ x = 1, y = 2, z = 3 }) do
    t.near(mean(list, function(v, p)
      if p.velocity[axis] == 0 then return 0 end
      t.near(v[axis], half * p.velocity[axis] / 5)
      return 1
    end), 6 / half / 11, 0.02, axis)
  end
  t.near(mean(list, function(v) return v.x ^ 2 end), 6 / 11 + 5 / 11 / 3, 0.02)
end)

t.case("a mesh file is used from the first step, and reloads", function()
  local triangle = "v 0 %d 0\nv 0 %d 1\nv 1 %d 0\nf 1 2 3\n"
  local pack = t.pack("test", { ["a.obj"] = triangle:format(1, 1, 1),
    ["init.lua"] = 'local fx = require("tephra") ' .. h.effect('fx.mesh_surface { mesh = "a.obj" }', "rate = 60") })
  local world = t.world()
  assert(world:mount(pack))
  local effect = assert(world:play("e"))
  world:step(1 / 60)
  t.file("test/a.obj", triangle:format(25, 25, 25))
  world:reload()
  world:step(1 / 60)
  t.near({ effect:particles()[1].position.y, effect:particles()[2].position.y }, { 1, 25 })
end)

t.case("a broken mesh is reported, and nothing is born", function()
  t.file("a.glb", "glTF")
  local list, world = after(0.1, 'fx.mesh_surface { mesh = "a.glb" }')
  t.equal(#list, 0)
  t.contains(h.only(world:errors()), "a.glb")
end)

t.case("a ring emitter takes the shapes", function()
  local world = t.world([[fx.effect { name = "e", emitters = { fx.ring_emitter { rate = 60,
    shape = fx.mesh_surface { mesh = fx.box_mesh { 2, 2, 2 } } } } }]])
  local effect = assert(world:play("e"))
  t.advance(world, 0.1)
  local at_birth = effect:particles()[1].position
  t.near(math.max(math.abs(at_birth.x), math.abs(at_birth.y), math.abs(at_birth.z)), 1, 1e-3)
end)

t.case("settings that cannot work are refused with their cause", function()
  for modules, message in pairs({
    ["fx.curl_noise { octaves = 5 }"] = 'needs a whole number of "octaves" from 1 to 4, not 5',
    ["fx.curl_noise { frequency = fx.range(1, 2) }"] = 'cannot have a range for "frequency"',
    ["fx.vortex { radius = -1 }"] = 'cannot have a negative "radius"',
    ["fx.collide {}, fx.collide {}"] = "second collide",
    ["fx.mesh_surface {}"] = "mesh is missing",
    ['fx.mesh_surface { mesh = "none.glb" }'] = "mesh cannot be loaded",
  }) do
    t.contains(h.refused(message, h.effect(modules)), "test.lua:1:")
  end
end)

t.run(...)
