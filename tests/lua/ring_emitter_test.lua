-- fx.ring_emitter: its keys, against the formulas of docs/rings.md.
local helpers = require("fx_helpers")
local t = require("harness")

local function source(keys, effect)
  return ('fx.effect { name = "e", %s emitters = { fx.ring_emitter { name = "r", %s } } }'):format(effect or "", keys)
end

local function play(keys, effect)
  local world = t.world(source(keys, effect))
  return world, assert(world:play("e", { keep = true }))
end

---The one particle that is emitted, `seconds` later.
local function after(seconds, keys)
  local world, effect = play(keys)
  assert(effect:emit())
  t.advance(world, seconds)
  t.equal(effect:count(), 1)
  return effect:particles("r")[1]
end

local function span(particles, read)
  local least, most = math.huge, -math.huge
  for _, p in ipairs(particles) do least, most = math.min(least, read(p)), math.max(most, read(p)) end
  return { least, most }
end

t.case("with no keys a particle is white, still and 1 m wide for a second", function()
  local p = after(0.5, "")
  t.near(p.position, { 0, 0, 0 })
  t.near({ p.life, p.lifetime, p.size.x }, { 0.5, 1, 1 })
  t.near(p.color, { 1, 1, 1, 6.7 * 0.5 * 0.25 })
  t.equal(p.payloads, {})
end)

t.case("each motion follows its formula", function()
  local keys = "lifetime = 2, velocity = { 4, 0, 0 }, end_velocity = 3, gravity = { 0, -8, 0 }, motion = "
  local n = 0.25
  t.near(after(0.5, keys .. '"xna"').position, { 4 * 2 * (n + (3 - 1) * n * n / 2), -1, 0 }, 1e-4)
  t.near(after(0.5, keys .. '"course"').position, { 4 * 2 * n * (1 + 3) / 2, -1, 0 }, 1e-4)
end)

t.case("size, spin and colour follow the age", function()
  local p = after(0.5, "lifetime = 2, start_size = 2, end_size = 6, spin = 3, color = { 1, 0.5, 0 }, color_amount = 2")
  t.near({ p.size.x, p.rotation }, { 3, 1.5 }, 1e-4)
  t.near(p.color, { 0.5, 0.25, 0, 0.5 }, 1e-4)
end)

t.case("ranges, a shape and a list of velocities are drawn for each particle", function()
  local _, effect = play([[shape = fx.box { size = { 2, 0, 0 }, center = { 5, 1, 0 } },
    velocity = { fx.velocity { 0, 10, 0 }, fx.spray { along = fx.range(1, 2), across = fx.range(3, 4) } },
    start_size = fx.range(1, 3), spin = fx.range(-1, 1), color = fx.range({ 0, 0, 0 }, { 1, 0, 0 }),
    lifetime_randomness = 1]])
  assert(effect:emit("r", { count = 2000 }))
  local all = effect:particles()
  t.near(span(all, function(p) return p.position.x end), { 4, 6 }, 0.02)
  t.near(span(all, function(p) return p.base_velocity.y end), { 11, 12 }, 0.02)
  t.near(span(all, function(p) return math.sqrt(p.base_velocity.x ^ 2 + p.base_velocity.z ^ 2) end), { 3, 4 }, 0.02)
  t.near(span(all, function(p) return p.size.x end), { 1, 3 }, 0.02)
  t.near(span(all, function(p) return p.base_rotation_rate end), { -1, 1 }, 0.02)
  t.near(span(all, function(p) return p.color.r end), { 0, 1 }, 0.02)
  t.near(span(all, function(p) return p.lifetime end), { 0.5, 1 }, 0.02)
end)

t.case("a velocity is a value, a module or a list", function()
  for _, form in ipairs({
    "{ 0, 2, 0 }", "{ x = 0, y = 2, z = 0 }", "fx.vec3(0, 2, 0)", "fx.range({ 0, 2, 0 }, { 0, 2, 0 })",
    "fx.velocity { 0, 2, 0 }", "fx.cone { angle = 0, speed = 2 }", "fx.spray { along = 2, across = 0 }",
    "{ fx.velocity { 0, 1, 0 }, fx.velocity { 0, 1, 0 } }",
  }) do
    t.near(after(0.5, "velocity = " .. form).position, { 0, 1, 0 }, 1e-4, form)
  end
  t.near(after(0.5, "velocity = {}").position, { 0, 0, 0 })
end)

t.case("a parameter reaches live particles, or only new ones if it is used at birth", function()
  local world, effect = play('start_size = fx.param("size"), velocity = fx.param("way")',
    "params = { size = 1, way = { 1, 0, 0 } },")
  assert(effect:emit())
  assert(effect:set("size", 5))
  assert(effect:set("way", { 0, 1, 0 }))
  assert(effect:emit())
  t.advance(world, 0.5)
  local old, new = unpack(effect:particles())
  t.near({ old.size.x, new.size.x }, { 5, 5 })
  t.near(old.position, { 0.5, 0, 0 })
  t.near(new.position, { 0, 0.5, 0 })
end)

t.case("rates, bursts and max work as in any emitter", function()
  local world, effect = play("rate = 100, bursts = { { time = 0.25, count = 7 } }, lifetime = 5, max = 150")
  t.advance(world, 1)
  t.equal(effect:count(), 107)
  t.advance(world, 1)
  t.equal(effect:count("r"), 150)
end)

t.case("min_interval limits emit", function()
  local world, effect = play("min_interval = 0.1, lifetime = 5")
  for _ = 1, 60 do
    assert(effect:emit("r", { count = 5 }))
    assert(world:step(1 / 60))
  end
  t.equal(effect:count(), 10)
end)

t.case("hooks reach a ring emitter that stands beside an ordinary one", function()
  local world = t.world([[
    fx.effect { name = "e", emitters = {
      fx.emitter { name = "plain", bursts = { { count = 2 } }, modules = { fx.lifetime(0.2) } },
      fx.ring_emitter { name = "ring", duration = 0.1, lifetime = 0.5 },
    },
    on_start = function(effect) effect:emit("ring", { count = 3, velocity = { 6, 0, 0 } }) end,
    on_finish = function() fx.play("after") end }
    fx.effect { name = "after", emitters = { fx.ring_emitter { bursts = { { count = 9 } } } } }]])
  local effect = assert(world:play("e"))
  t.advance(world, 0.1)
  t.equal({ effect:count("plain"), effect:count("ring"), #effect:particles() }, { 2, 3, 5 })
  t.near(effect:particles("ring")[1].position, { 0.6, 0, 0 }, 1e-4)
  t.advance(world, 0.6)
  t.equal({ effect:alive(), world:stats().particles }, { false, 9 })
end)

t.case("an error names the line and the cause", function()
  for keys, part in pairs({
    ["lifetme = 1"] = 'has no setting "lifetme" (did you mean "lifetime"?)',
    ["size = 1"] = 'has no setting "size" (did you mean "start_size"?)',
    ["total = -1"] = "total must be a whole number from 0 to 4294967295",
    ["total = 1.5"] = "total must be a whole number",
    ["total = 2 ^ 32"] = "total must be a whole number",
    ["modules = {}"] = "is a ring emitter, which has no modules",
    ['motion = "xan"'] = 'motion cannot be "xan" (did you mean "xna"?)',
    ["lifetime = 0"] = 'needs a "lifetime" above 0',
    ["lifetime = fx.range(1, 2)"] = "give the longest, and a lifetime_randomness",
    ["gravity = 9.81"] = "needs a vector, such as { 0, -9.81, 0 }",
    ["gravity = fx.gravity()"] = "gravity must be a constant, not a module",
    ["min_interval = -1"] = '"min_interval" of 0 or more',
    ['spin = fx.param("twist")'] = 'uses the parameter "twist"',
    ["shape = fx.cone {}"] = 'fx.cone_shape or fx.mesh_surface, not the module "cone"',
    ['shape = "box"'] = 'fx.cone_shape or fx.mesh_surface, not "box"',
    ["velocity = { fx.cone {}, fx.drag(1) }"] = "velocity[2] must be fx.velocity, fx.cone, fx.spray or",
    ["velocity = { 1, 2 }"] = "velocity needs a number for z",
    ["velocity = { 0, 1 / 0, 0 }"] = "velocity",
    ["settings = 3"] = "settings must be a string",
    ['settings = "None.xml"'] = "None.xml: no such file",
    ['settings = "../None.xml"'] = "is outside the pack",
  }) do
    t.contains(helpers.refused(part, source("\n\n" .. keys .. ",\nmax = 10")), "test.lua:3: ", keys)
  end
end)

t.run(...)
