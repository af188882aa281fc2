-- fx.policy, and the hooks through which destructibles act.
local d = require("destruction_helpers")
local h = require("fx_helpers")
local host = require("tephra.host")
local m = require("mod_helpers")
local t = require("harness")

---Seconds until an object is gone, to a quarter.
local function life_of(world, object)
  local seconds = 0
  while object:state() ~= "gone" and seconds < 100 do
    assert(world:step(0.25))
    seconds = seconds + 0.25
  end
  return seconds
end

local function debris_life(world)
  assert(world:set_status { fps = 60 })
  return life_of(world, assert(world:debris("test:crate")))
end

local function rule(name, body)
  return t.script(("fx.policy { debris_lifespan = function(seconds, status, object)\n%s end }"):format(body), name)
end

t.case("rules chain after the built-in one, in load order, and go with their packs", function()
  local world = d.world(d.crate("lifespan = 1", "crate", 2))
  assert(world:mount { rule("b", "return seconds * 3"), rule("a", "return seconds > 0 and seconds + 1 or 0") })
  t.near(debris_life(world), 6, 0.25)
  assert(world:set_status { fps = 10 })
  t.equal(assert(world:debris("crate")):state(), "gone")
  assert(world:unmount("a"))
  t.near(debris_life(world), 3, 0.25)
  rule("b", "return seconds * 10")
  assert(world:reload())
  t.near(debris_life(world), 10, 0.25)
end)

t.case("a rule that fails or returns nonsense is reported once, and the result so far stands", function()
  for body, message in pairs {
    ["error('no')"] = "b.lua:2: no",
    ["return status.fsp"] = 'b.lua:2: status has no field "fsp" (did you mean "fps"?)',
    ["status.fps = 1"] = "b.lua:2: status is read-only",
    ["fx.debris('test:crate')"] = "b.lua:2: fx.debris only works inside",
    ["return"] = "b.lua:1: the result must be a number, 0 or more, not nil",
    ["return '5'"] = 'not "5"', ["return -1"] = "not -1", ["return 0 / 0"] = "nan", ["return {}"] = "not a table",
  } do
    local world = d.world(d.crate("lifespan = 1", "crate", 2))
    assert(world:mount { rule("a", "return seconds * 2"), rule("b", body), rule("c", "return seconds + 1") })
    t.near(debris_life(world), 3, 0.25, body)
    assert(world:mount(t.script("", "other")))
    t.near(debris_life(world), 3, 0.25, body)
    local error = h.only(world:errors())
    t.contains(error, message)
    t.contains(error, 'debris_lifespan of pack "b"')
  end
end)

t.case("each rule is given what it is documented to be", function()
  local world = d.world(d.wall("lifespan = 4, density = 10") .. [[
    local function is_wall(object, id)
      return assert(object.name == "test:wall" and object.id == id and object.position.y == (id and 0 or 5))
    end
    fx.policy {
      debris_lifespan = function(seconds, status, object)
        assert(seconds == 4 and status.fps == 50 and status.wave_size == 3 and status.detail == "high")
        assert(status.role == "server" and status.fragments == 1 and is_wall(object))
        return 0
      end,
      fragment_budget = function(count, status) return count == 240 and status.fps == 50 and 4 end,
      fragment_lifespan = function(seconds, status, object) return is_wall(object, 7) and seconds / 4 end,
      fragment_damage = function(amount, hit, fragment, object)
        assert(hit.amount == 8 and hit.point.z == 0.5 and hit.normal.z == 1 and fragment.health == 20)
        assert(math.abs(amount - 8 * (1 - fragment.distance)) < 1e-9 and is_wall(object, 7))
        return amount * 2
      end,
      can_detach = function(allowed, fragment, object)
        assert(not allowed and not fragment.ignore_damage and fragment.only_on_full_destruction == false)
        return fragment.name == "B" and is_wall(object, 7)
      end,
      detach_impulse = function(strength, damage, fragment, object)
        assert(strength == 32 and damage == 16 and object.health == 992)
        return 3 * fragment.mass
      end,
      should_preload = function(preload, fraction, object) return fraction == 0.75 and not preload end,
    }]], { role = "server" })
  assert(world:set_status { fps = 50, wave_size = 3 })
  local wall = assert(world:place("wall", { id = 7 }))
  d.hit(wall, 8, 0)
  t.near(d.by_name(wall).A.health, 12, 1e-3)
  t.near(d.by_name(wall).B.velocity, { 0, 0, -3 }, 1e-3)
  t.equal(assert(world:debris("wall", { position = { 0, 5, 0 } })):state(), "gone")
  t.equal({ world:preload("wall", { health_fraction = 0.75 }) }, { true, true })
  t.advance(world, 1.25, 4)
  t.equal({ d.loose(wall), #wall:fragments() }, { "", 2 })
end)

t.case("a rule sets the frame's budget", function()
  local world = d.world(d.crate() .. "fx.policy { fragment_budget = function(count) return count / 5 end }")
  local crates = d.line(world, "crate", 5, 3)
  for _, crate in ipairs(crates) do assert(crate:damage(100)) end
  t.equal(d.count(crates, "broken"), 2)
end)

t.case("the built-in rules in Lua agree with those of a world without scripts", function()
  local C, native = host.C, require("tephra.host.native")
  local scripted, plain = d.world(d.wall("partial = { radius = 1.2, max_impulse = 50 }")), d.world()
  local file, kind = native.default("tephra_mesh_desc"), native.default("tephra_destructible_desc")
  local path = t.file("row.obj", d.ROW)
  file.path = path
  kind.name, kind.fragments, kind.health = "wall", C.tephra_mesh_open(plain:pointer(), file), 1000
  kind.partial, kind.partial_radius, kind.max_impulse, kind.fragment.only_on_full_destruction = true, 1.2, 50, false
  assert(C.tephra_world_define_destructible(plain:pointer(), kind) == 0)

  local function story(world)
    local told = {}
    for _, amount in ipairs { 0, 5, 20, 24, 26, 33, 900 } do
      local wall = assert(world:place("wall"))
      d.hit(wall, amount, 0.3)
      told[#told + 1] = wall:fragments()
      assert(wall:remove())
    end
    for _, fraction in ipairs { 1, 0.7001, 0.7, 0 } do
      told[#told + 1] = select(2, world:preload("wall", { health_fraction = fraction }))
    end
    for _, status in ipairs { { fps = 15 }, { fps = 16 }, { wave_size = 99 }, { wave_size = 100 } } do
      assert(world:set_status(status))
      told[#told + 1] = life_of(world, assert(world:debris("wall")))
    end
    return told
  end
  t.equal(story(scripted), story(plain))
end)

t.case("warm rules and hooks make no garbage", function()
  local world = d.world(d.wall("health = 1e6, fragment = { health = 1e6 }, on_damage = function(_, hit) end") .. [[
    fx.policy { fragment_damage = function(amount, hit, fragment) return amount * fragment.mass / hit.amount end }]])
  local wall = assert(world:place("wall"))
  local function bytes_after(hits)
    for _ = 1, hits do
      d.hit(wall, 0.01, 0)
      assert(world:step(1 / 60))
    end
    return world:stats().script_bytes
  end
  t.equal(bytes_after(2000), bytes_after(100))
end)

local MARK = 'fx.effect { name = "mark", emitters = { fx.emitter { bursts = { { count = 1 } } } } }\n'

local function pinging(hook)
  return MARK .. d.crate("health = 1e6") .. [[
    local ping = fx.module { name = "ping", update_block = function(_, _, _, ctx) ctx.emit("ping", 0) end }
    fx.effect { name = "e", emitters = { fx.emitter { bursts = { { count = 1 } }, modules = { ping {} } } },
      on_event = ]] .. hook .. " }"
end

t.case("a hook that acts through tables of its own makes no garbage", function()
  local options = "local blast = { origin = { 0, 0, 0 }, radius = 1, amount = 1 }\n"
  local world = d.world(options .. pinging([[function(_, event)
    blast.origin[1] = event.position.x
    fx.radial_damage(blast)
  end]]), { trusted = true })
  local crate = assert(world:place("crate", { position = { 5, 0, 0 } }))
  assert(world:play("e", { position = { 5, 0, 0 } }))
  t.advance(world, 20)
  local bytes, health = world:stats().script_bytes, crate:health()
  t.advance(world, 1)
  t.equal({ world:stats().script_bytes, crate:health() }, { bytes, health - 60 })
end)

t.case("a kept event, or its position, does not follow later ones", function()
  for keep, read in pairs { event = "kept.position.x", ["event.position"] = "kept.x" } do
    local hook = ('function(_, event) kept = kept or %s assert(%s == 5) fx.play("mark") end'):format(keep, read)
    local world = d.world(pinging(hook), { trusted = true })
    local effect = assert(world:play("e", { position = { 5, 0, 0 } }))
    assert(world:step(1 / 60) and effect:kill() and world:play("e") and world:step(1 / 60))
    t.equal({ world:errors(), world:stats().effects }, { {}, 3 })
  end
end)

t.case("a destructible's hooks run for its events, and act once they have returned", function()
  local world = d.world(MARK .. d.wall([[lifespan = 60, partial = { radius = 0.25 },
    on_damage = function(object, hit)
      first = first or object
      assert(first == object and object.id == "w" and hit.normal.z == 1)
      if hit.amount == 20 then
        fx.damage(object, 980, { point = hit.point, normal = hit.normal })
        assert(object.health == 980)
      end
    end,
    on_detach = function(object, fragment) assert(fragment.name == "C") fx.play("mark") end,
    on_break = function(object, hit) assert(hit.amount == 980) fx.play("mark", { position = hit.point }) end,
    on_settle = function(object) fx.debris("crate", { position = object.position + { 0, 9, 0 } }) end,
  ]]) .. d.crate("lifespan = 60", "crate", 2), { gravity = { 0, -10, 0 } })
  assert(world:collider { shape = "plane", offset = -0.5 })
  local wall = assert(world:place("wall", { id = "w" }))
  d.hit(wall, 20, 1)
  t.equal({ wall:state(), world:stats().effects }, { "broken", 2 })
  t.advance(world, 5)
  t.equal(world:stats().fragments, 5)
end)

t.case("an effect's hook can damage and push", function()
  local world = d.world('fx.destructible { name = "row", fragments = "row.obj", impulse = { strength = 0 } }' .. [[
    fx.effect { name = "grenade", emitters = { fx.emitter { rate = 1 } }, on_start = function(effect)
      fx.radial_damage { origin = effect.position, radius = 5, amount = 100, falloff = "constant" }
      fx.radial_impulse { origin = effect.position, radius = 4, strength = 8, as_velocity = true }
    end }]])
  local row = assert(world:place("row"))
  assert(world:wait_for_assets() and world:play("grenade", { position = { 0, -2, 0 } }))
  t.near(d.by_name(row).B.velocity, { 0, 4, 0 }, 1e-4)
end)

local BARREL = d.crate([[collide_fragments = false, on_break = function(object)
  fx.radial_damage { origin = object.position, radius = 2.5, amount = 100, falloff = "constant" }
end]], "barrel", 2)

t.case("a row of a thousand barrels set each other off", function()
  for _, budget in ipairs { math.huge, 240 } do
    local world = d.world(BARREL, { fragment_budget = budget })
    local barrels = d.line(world, "barrel", 1000, 2)
    assert(world:wait_for_assets() and barrels[1]:damage(100))
    t.equal(d.count(barrels, "broken"), math.min(budget / 2, 1000))
    t.advance(world, 10 / 60)
    t.equal(d.count(barrels, "broken"), 1000)
  end
end)

t.case("what a step has no room for is done in the next", function()
  local world = d.world(d.crate([[health = 1e6, on_damage = function(object)
    if object.health > 1e6 - 6000 then fx.damage(object, 1) end
  end]]))
  local crate = assert(world:place("crate"))
  assert(crate:damage(1))
  t.between(1e6 - crate:health(), 1000, 5999)
  t.advance(world, 4 / 60)
  t.equal(crate:health(), 1e6 - 6000)
end)

t.case("a call that waits for the next step moves with the origin", function()
  local world = d.world(d.crate([[health = 1e6, on_damage = function(object, hit)
    if hit.amount ~= 1 then return end
    for _ = 1, 5000 do fx.damage(object, 0) end
    fx.damage(object, 2, { point = { 100, 0, 0.5 } })
    fx.radial_damage { origin = { 101, 0, 0 }, radius = 2, amount = 8 }
  end]]), { script_budget = 1e8 })
  local crate = assert(world:place("crate", { position = { 100, 0, 0 } }))
  assert(crate:damage(1) and world:events() and world:shift_origin { 70, 0, 0 })
  t.equal(crate:health(), 1e6 - 1)
  assert(world:step(1 / 60))
  t.equal(crate:health(), 1e6 - 1 - 2 - 4)
  t.near(world:events()[1].position, { 30, 0, 0.5 }, 1e-9)
end)

t.case("debris that a hook makes damages nothing", function()
  local world = d.world(BARREL .. [[
    fx.effect { name = "e", emitters = { fx.emitter { rate = 1 } }, on_start = function() fx.debris("barrel") end }]])
  local barrel = assert(world:place("barrel", { position = { 2, 0, 0 } }))
  assert(world:play("e"))
  t.equal({ world:stats().fragments, barrel:health() }, { 2, 100 })
end)

t.case("however a script keeps a hit, it goes on showing that hit", function()
  for _, trusted in ipairs { false, true } do
    for _, hook in ipairs {
      "function(_, hit) kept = kept or hit check(kept) end",
      "function(_, hit) list[#list + 1] = hit check(list[1]) end",
      "function(_, hit) list[hit] = not next(list) or nil check((next(list))) end",
      "function(_, hit) table.insert(list, { hit }) check(list[1][1]) end",
      "function(...) kept = kept or select(2, ...) check(kept) end",
      "function(_, hit) kept = kept or function() return hit end check(kept()) end",
      "function(_, hit) kept = kept or { point = hit.point, amount = hit.amount } check(kept) end",
    } do
      local world = d.world(MARK .. [[
        local kept, list = nil, {}
        local function check(hit)
          assert(hit.amount == 1 and hit.point.x == 0.25)
          fx.play("mark", { position = hit.point })
        end ]] .. d.crate("on_damage = " .. hook), { trusted = trusted })
      local crate = assert(world:place("crate"))
      d.hit(crate, 1, 0.25)
      d.hit(crate, 2, -0.25)
      t.equal({ world:errors(), world:stats().effects }, { {}, 2 }, hook)
    end
  end
end)

t.case("what a rule keeps goes on showing what it was asked about", function()
  local world = d.world(d.wall([[partial = { radius = 0.25 },
    on_damage = function(object) assert(object == seen[1][3]) end]]) .. d.crate() .. [[
    seen = {}
    fx.policy {
      fragment_damage = function(amount, hit, fragment, object)
        seen[#seen + 1] = { hit, fragment, object }
        return amount
      end,
      debris_lifespan = function(_, status, object)
        first = first or { status, object }
        local hit, fragment, wall = unpack(seen[1])
        assert(hit.amount == 3 and hit.radius == 0.25 and fragment.name == "A" and seen[2][2].name == "C")
        assert(wall.health == 993 and wall.max_impulse == nil)
        assert(first[1].fps == 50 and first[2].name == "test:crate")
        return 0
      end,
    }]])
  local wall = assert(world:place("wall"))
  d.hit(wall, 3, -1)
  d.hit(wall, 4, 1)
  assert(world:set_status { fps = 50 } and world:debris("crate"))
  assert(world:set_status { fps = 40 })
  t.equal({ assert(world:debris("wall")):state(), world:errors() }, { "gone", {} })
end)

t.case("a failing hook is reported once, with its line", function()
  for body, message in pairs {
    ["fx.damage(3, 1)"] = "fx.damage takes an object that a destructible's hook was given, not 3",
    ["fx.damage(object, -1)"] = "fx.damage: the amount must be a number from 0",
    ["fx.radial_damage { origin = hit.point, radius = 1 }"] = "fx.radial_damage needs the option amount",
    ["fx.radial_impulse { radios = 1 }"] = 'has no option "radios" (did you mean "radius"?)',
    ["fx.debris('crat')"] = '(did you mean "test:crate"?)',
    ["object.health = 1"] = "object is read-only",
  } do
    local world = d.world(d.crate("on_damage = function(object, hit)\n" .. body .. " end"))
    local crate = assert(world:place("crate"))
    assert(crate:damage(1) and crate:damage(1))
    local error = h.only(world:errors())
    t.contains(error, "test.lua:2: ")
    t.contains(error, message)
    t.contains(error, '(in on_damage of destructible "test:crate")')
  end
end)

t.case("a patch can wrap a hook", function()
  local world = m.mounted {
    m.pack("base", MARK .. d.crate('on_break = function(_, hit) fx.play("mark", { position = hit.point }) end')),
    m.pack("mod", [[fx.patch("base:crate", function(def)
      local old = def.on_break
      def.on_break = function(object, hit) old(object, hit) fx.play("base:mark") end
    end)]], '"base"'),
  }
  assert(assert(world:place("crate")):damage(100))
  t.equal(world:stats().effects, 2)
end)

t.run(...)
