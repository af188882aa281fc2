-- What an untrusted pack cannot do with destructibles and policy.
local d = require("destruction_helpers")
local h = require("fx_helpers")
local s = require("sandbox_helpers")
local t = require("harness")

t.case("an endless rule or hook disables its own pack, and the rest carries on", function()
  for _, source in ipairs {
    "fx.policy { fragment_lifespan = function() while true do end end }",
    'fx.patch("test:crate", function(def) def.on_break = function() while true do end end end)',
  } do
    local world = d.world(d.crate(), s.SMALL)
    assert(world:mount(t.script(source, "mod")))
    local crate = assert(world:place("crate"))
    assert(crate:damage(100) and world:step(1 / 60))
    t.contains(h.only(world:errors()), 'mod.lua:1: the script ran past its budget')
    t.equal({ s.loaded(world), #crate:fragments() }, { { "test" }, 24 })
  end
end)

t.case("one call of the host's has one budget, however many hooks it runs", function()
  local world = d.world(d.crate("on_damage = function() for _ = 1, 5000 do x = 1 end end"), s.SMALL)
  d.line(world, "crate", 200, 2)
  assert(world:wait_for_assets())
  assert(world:radial_damage { origin = { 0, 0, 0 }, radius = 1000, amount = 1 })
  t.contains(s.errors(world), "past its budget")
end)

t.case("an endless chain of damage ends, even in a trusted pack and when it branches", function()
  for calls = 1, 2 do
    local hook = "function(object) " .. ("fx.damage(object, 1) "):rep(calls) .. "end"
    local world = d.world(d.crate("health = 1e7, on_damage = " .. hook), { trusted = calls == 1 })
    local crate = assert(world:place("crate"))
    assert(crate:damage(1))
    t.advance(world, 20 / 60)
    local health = crate:health()
    t.advance(world, 2 / 60)
    t.equal(crate:health(), health)
    t.contains(h.only(world:errors()), "test.lua:1: fx.damage: hooks are setting one another off without end")
  end
end)

t.case("debris that makes debris stays bounded", function()
  local world = d.world(d.crate('on_break = function() fx.debris("crate") fx.debris("crate") end, '
    .. "collide_fragments = false", "crate", 2))
  assert(assert(world:place("crate")):damage(100))
  t.advance(world, 0.5)
  t.between(world:stats().objects, 100, 1025)
end)

t.case("a rule cannot change what the next one sees, nor reach behind a view", function()
  local world = d.world(d.crate() .. [[fx.policy { debris_lifespan = function(seconds, status, object)
    return status.fps == 60 and object.position.x == 1 and seconds
  end }]])
  assert(world:mount(t.script([[fx.policy { debris_lifespan = function(seconds, status, object)
    object.position.x = 9
    assert(getmetatable(status) == false and getmetatable(object.position) == false)
    assert(not pcall(rawset, status, "fps", 1) and not pcall(setmetatable, object, {}))
    assert(not pcall(function() status.fps = 1 end) and not tostring(object):find("0x"))
    return seconds
  end } ]], "a")))
  assert(world:set_status { fps = 60 })
  t.equal(assert(world:debris("crate", { position = { 1, 0, 0 } })):state(), "broken")
end)

t.case("a kept object goes on meaning itself", function()
  local world = d.world(d.crate("on_damage = function(object) kept = kept or object end") .. [[
    fx.effect { name = "e", emitters = { fx.emitter { rate = 1 } }, on_start = function()
      assert(kept.state == "gone" and kept.health == nil)
      fx.damage(kept, 50)
    end }]])
  local first = assert(world:place("crate"))
  assert(first:damage(1) and first:remove())
  local second = assert(world:place("crate"))
  assert(second:damage(1) and world:play("e"))
  t.equal(second:health(), 99)
  t.equal(world:errors(), {})
end)

t.case("a replaced hook takes only a real object", function()
  local world = d.world(d.crate("on_damage = function(object) return object.health end"), { trusted = true })
  assert(world:mount(t.script([[fx.patch("test:crate", function(def)
    local old = def.on_damage
    def.on_damage = function() old({ health = 1 }) end
  end)]], "mod")))
  assert(assert(world:place("crate")):damage(1))
  t.contains(h.only(world:errors()), "mod.lua:3: a hook must be passed the object that yours was given")
end)

t.case("a mesh and the files that it names stay inside the pack", function()
  local secret = t.file("secret.bin", ("\0"):rep(36))
  t.file("outside.obj", d.ROW)
  t.fails("outside the pack", t.world():mount(s.pack("a", 'fx.destructible { name = "x", mesh = "../outside.obj" }')))
  for _, uri in ipairs { "../secret.bin", "%2e%2e/secret.bin", (secret:gsub("\\", "/")) } do
    local world = t.world()
    assert(world:mount(s.pack("b", 'fx.destructible { name = "x", mesh = "x.gltf" }', nil, { ["x.gltf"] = ([[{
      "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }], "scenes": [{ "nodes": [0] }],
      "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
      "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
      "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "byteLength": 36, "uri": "%s" }] }]])
      :format(uri) })))
    assert(world:preload("x"))
    t.fails("secret.bin", world:wait_for_assets())
    local error = h.only(world:errors())
    t.truthy(error:find("outside") or error:find("no such file"), error)
  end
end)

t.case("pieces and rules are limited", function()
  h.refused("pieces must be a whole number from 1 to 1024", d.crate("", "crate", 1025))
  assert(t.world(d.crate("", "crate", 1025), { trusted = true }))
  h.refused("past the limit of 64 rules", "for _ = 1, 65 do fx.policy { can_detach = assert } end")
end)

t.run(...)
