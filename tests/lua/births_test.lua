-- What each particle is given at its own moment of birth, and what a script cannot take back.
local t = require("harness")

t.case("a curve reaches a Lua spawn at each birth's time", function()
  local world = t.world([[
    local m = fx.module { name = "m", params = { k = 0 }, spawn = function(p, _, ctx) p.rotation = ctx.params.k end }
    fx.effect { name = "e", emitters = { fx.emitter {
      rate = 10, duration = 1, modules = { m { k = fx.curve { { 0, 0 }, { 1, 10 } } } } } } }
  ]])
  local effect = assert(world:play("e"))
  t.advance(world, 1, 4)
  t.equal(effect:count(), 10)
  for index, particle in ipairs(effect:particles()) do t.near(particle.rotation, index, 1e-4) end
end)

t.case("a point stays put while the effect moves and turns", function()
  local world = t.world([[
    fx.effect { name = "e", params = { at = fx.point { 10, 0, 0 } }, emitters = { fx.emitter {
      rate = 40, modules = { fx.box { size = 0, center = fx.param("at") } } } } }
  ]])
  local effect = assert(world:play("e", { scale = 2 }))
  assert(effect:move({ 4, 1, 0 }, { yaw = 1 }))
  assert(world:step(0.1))
  t.equal(effect:count(), 4)
  for _, particle in ipairs(effect:particles()) do
    t.near(particle.position.x, 10, 1e-4)
    t.near(particle.position.z, 0, 1e-4)
  end
end)

t.case("a size may be a width and a height", function()
  local world = t.world([[fx.effect { name = "e", emitters = { fx.emitter { modules = { fx.size { 1, 2 } } } } }]])
  local effect = assert(world:play("e"))
  assert(effect:emit("emitter"))
  t.equal(effect:particles()[1].size.y, 2)
end)

t.case("writing life does not undo a kill", function()
  local world = t.world([[
    local m = fx.module { name = "m", update = function(p) p:kill() p.life = math.min(p.life, 0.5) end }
    fx.effect { name = "e", emitters = { fx.emitter { rate = 600, modules = { m {} } } } }
  ]])
  local effect = assert(world:play("e"))
  t.advance(world, 0.1)
  t.equal(effect:count(), 0)
end)

t.case("a module cannot pass for one of the engine's events", function()
  local world = t.world([[
    local m = fx.module { name = "m", spawn = function(_, _, ctx) ctx.emit("finished") end }
    fx.effect { name = "e", emitters = { fx.emitter { rate = 600, modules = { m {} } } } }
  ]])
  assert(world:play("e"))
  t.advance(world, 0.1)
  t.equal(#world:events(), 0)
  t.contains(world:errors()[1], 'unlike "finished"')
end)

t.run(...)
