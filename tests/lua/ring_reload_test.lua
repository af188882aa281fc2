-- Ring emitters and their settings files under hot reload and patches.
local only = require("fx_helpers").only
local helpers = require("settings_helpers")
local t = require("harness")

local function effect_with(keys)
  return ('fx.effect { name = "e", emitters = { fx.ring_emitter { name = "r", %s } } }'):format(keys)
end

local function sized(size)
  return (helpers.sample("course_22"):gsub("(Size>)[%d.]+", "%1" .. size))
end

---Plays `name`, emits one particle, and lets it live for half a second.
local function start(world, name)
  local effect = assert(world:play(name))
  assert(effect:emit())
  t.advance(world, 0.5)
  return effect
end

t.case("a reload gives live particles the shader's settings, and only new ones the birth settings", function()
  local world = t.world(effect_with("lifetime = 4, velocity = { 2, 0, 0 }"))
  local effect = start(world, "e")
  t.script(effect_with("lifetime = 4, velocity = { 0, 0, 6 }, start_size = 3, gravity = { 0, -2, 0 }, max = 9"))
  assert(world:reload())
  assert(effect:emit())
  t.advance(world, 0.5)
  local old, new = unpack(effect:particles())
  t.near(old.position, { 2, -1, 0 }, 1e-4)
  t.near(new.position, { 0, -0.25, 3 }, 1e-4)
  t.near({ old.size.x, new.size.x }, { 3, 3 })
end)

t.case("an edited settings file reloads, in a pack or alone, and a broken one changes nothing", function()
  for _, name in ipairs({ "test:e", "Fire:Fire" }) do
    local path = t.file("Fire.xml", sized("2"))
    local world = t.world(name == "test:e" and effect_with('settings = "Fire.xml"') or nil)
    if name == "Fire:Fire" then assert(world:mount(path)) end
    local effect = start(world, name)
    local before = effect:particles()

    t.file("Fire.xml", sized("2x"))
    local _, fault = world:reload()
    t.contains(fault, "Fire.xml:21: <MinStartSize> must be a number")
    world:errors()
    t.equal(effect:particles(), before)

    t.file("Fire.xml", sized("7.5"))
    assert(world:reload())
    t.equal(effect:count(), #before)
    t.near(effect:particles()[1].position, before[1].position)
    t.near(effect:particles()[1].size.x, 7.5)
  end
end)

t.case("a missing texture is looked for again on reload", function()
  local world = t.world()
  assert(world:mount(t.file("Fire.xml", sized("2"))))
  t.contains(only(world:warnings()), "is missing")
  t.file("Glow.png", "half an image")
  assert(world:reload())
  t.contains(only(world:warnings()), "cannot be loaded")
  t.file("Glow.png", helpers.IMAGE)
  assert(world:reload())
  t.equal(world:warnings(), {})
end)

local function patched(patch)
  local prefix = 'local fx = require("tephra"); '
  local base = t.pack("base", {
    ["init.lua"] = prefix .. effect_with('rate = 0, settings = "Fire.xml", velocity = fx.spray { across = 0 }'),
    ["Fire.xml"] = sized("2"),
  })
  local mod = t.pack("mod", {
    ["pack.json"] = '{ "name": "mod", "depends": ["base"] }',
    ["init.lua"] = ('%sfx.patch("base:e", function(def) local r = def.emitters.r\n%s end)'):format(prefix, patch),
    ["Fire.xml"] = sized("5"),
  })
  local world = t.world()
  return world, world:mount({ base, mod })
end

t.case("a patch changes a ring emitter's keys, and keeps its settings file", function()
  local world, ok, fault = patched("r.lifetime = 8; r.lifetime_randomness = 0; r.velocity.along = 3")
  assert(ok, fault)
  local p = start(world, "base:e"):particles()[1]
  t.near({ p.lifetime, p.base_velocity.y, p.size.x }, { 8, 3, 2 })
end)

t.case("a settings file that a patch names is the patching pack's", function()
  local world, ok, fault = patched('r.settings = "Fire.xml"')
  assert(ok, fault)
  t.near(start(world, "base:e"):particles()[1].size.x, 5)
end)

t.case("a patch's mistake in a ring emitter is laid at the patch", function()
  local world, _, fault = patched("r.lifetme = 8")
  fault = fault or only(world:errors())
  world:errors()
  t.contains(fault, "mod/init.lua:")
  t.contains(fault, 'did you mean "lifetime"')
end)

t.run(...)
