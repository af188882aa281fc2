-- Effects that ride on fragments.
local d = require("destruction_helpers")
local h = require("fx_helpers")
local t = require("harness")

local SMOKE = [[fx.effect { name = "smoke", emitters = {
  fx.emitter { name = "puffs", rate = 60, modules = { fx.lifetime(0.5) } } } }]]

local PILE = d.cubes { { "Small", -2, 0, 0, 0.5 }, { "Large", 0, 0, 0, 1 }, { "Medium", 2, 0, 0, 0.75 } }

local function pile(keys)
  local world = t.world()
  assert(world:mount(t.pack("test", { ["pile.obj"] = PILE, ["init.lua"] = ([[local fx = require("tephra") %s
    fx.destructible { name = "pile", fragments = "pile.obj", impulse = { strength = 0 }, lifespan = 2, %s }]])
    :format(SMOKE, keys or "") })))
  return world, assert(world:place("pile", { user = "mine" }))
end

local function finishes(world)
  local list = {}
  for _, event in ipairs(world:events()) do
    if event.type == "finished" then list[#list + 1] = math.floor(event.position.x + 0.5) end
  end
  table.sort(list)
  return list
end

t.case("an attached effect follows its fragment smoothly between physics steps, and stops when it goes", function()
  local world, object = pile()
  local effect = assert(world:play("smoke"))
  assert(object:damage(1000))
  assert(object:attach("Medium", effect, { offset = { 0, 0, 1 } }))
  t.near(effect:pose(), { 2, 0, 1 })
  t.advance(world, 1, 240)
  for _ = 1, 8 do
    local before = effect:pose()
    assert(world:step(1 / 240))
    t.near(effect:pose().y - before.y, -9.81 / 240, 0.003)
  end
  t.near(effect:pose(), { 2, object:fragments()[3].position.y, 1 }, 9.81 * 1.1 / 60)
  t.advance(world, 1.3)
  t.truthy(effect:alive())
  t.advance(world, 0.3)
  t.equal(finishes(world), { 2 })
end)

t.case("it stops after its duration or with its object, and a detached one plays on", function()
  local world, object = pile()
  assert(object:damage(1000))
  local brief, lasting, free = world:play("smoke"), world:play("smoke"), world:play("smoke")
  assert(object:attach(1, brief, { duration = 0.25 }))
  assert(object:attach(2, lasting))
  assert(object:attach(3, free))
  assert(free:detach())
  t.advance(world, 1)
  t.equal({ brief:alive(), lasting:alive() }, { false, true })
  t.fails("no such fragment", object:attach(4, lasting))
  t.fails("effect no longer exists", object:attach(1, brief))
  t.raises("attach needs an effect", function() object:attach(1, "smoke") end)
  assert(object:remove())
  t.advance(world, 1)
  t.equal({ lasting:alive(), free:alive() }, { false, true })
  t.near(free:pose(), { 2, 0, 0 })
end)

t.case("a destructible's effects go to its largest fragments, or to those that it names", function()
  for keys, places in pairs {
    ["count = 2"] = { 0, 2 }, ['fragments = "*m*", count = 1'] = { 2 }, ['fragments = "S*"'] = { -2 },
    ["count = 0"] = {},
  } do
    local world, object = pile(('effects = { { effect = "smoke", duration = 0.5, %s } }'):format(keys))
    t.advance(world, 0.1)
    t.equal(world:stats().effects, 0)
    assert(object:damage(1000))
    t.advance(world, 1.1)
    t.equal(finishes(world), places, keys)
    t.equal(world:stats().spawned, 30 * #places)
  end
end)

t.case("a destructible that names no effect is refused", function()
  h.refused('cannot be "smok": there is no such effect (did you mean "smoke"?)', SMOKE .. [[
    fx.destructible { name = "c", mesh = fx.box_mesh { 1, 1, 1 }, effects = { { effect = "smok" } } }]])
end)

t.run(...)
