local h = require("fx_helpers")
local t = require("harness")

local DOT = h.effect("", 'bursts = { { count = fx.param("n") } }', "n = 1"):gsub('"e"', '"dot"') .. "\n"

local function play(fields, options)
  local world = t.world(DOT .. ([[
    local ping = fx.module { name = "ping", spawn = function(p, _, ctx) p.position.y = 7  ctx.emit("ping") end }
    fx.effect { name = "e", params = { rate = 0, tint = "#fff", on = false }, emitters = {
      fx.emitter { name = "once", bursts = { { count = 1 } }, modules = { fx.lifetime(0.5), ping {} } },
      fx.emitter { name = "more", rate = fx.param("rate"), duration = 0.3, modules = { fx.lifetime(0.1) } } },
      %s }]]):format(fields))
  return world, assert(world:play("e", options))
end

t.case("on_start sets and reads parameters, and moves the effect", function()
  local _, effect = play([[on_start = function(effect)
    effect:set("rate", 40)  effect:set("tint", "#00ff00")
    assert(effect:get("rate") == 40 and effect:get("tint").r == 0 and effect:get("on") == false)
    assert(effect.name == "test:e" and effect:alive() and effect.rotation.w == 1)
    effect:teleport(effect.position + { 1, 0, 0 })
  end]], { position = { 1, 2, 3 } })
  t.equal(effect:get("rate"), 40)
  t.near(effect:pose(), { 2, 2, 3 })
end)

t.case("on_event gets module events, and can emit, count and stop", function()
  local world, effect = play([[on_event = function(effect, event)
    assert(event.type == "ping" and event.object == effect)
    effect:emit("more", { count = 3, position = event.position, velocity = { 1, 0, 0 } })
    assert(effect:count("more") >= 3)
    effect:stop()
  end]])
  world:step(0.01)
  t.equal(effect:count("more"), 3)
  t.near(effect:particles("more")[1].position, { 0, 7, 0 }, 1e-3)
  t.advance(world, 1)
end)

t.case("on_finish runs once, and plays another effect", function()
  local world = play('on_finish = function(e) fx.play("dot", { position = e.position, params = { n = 5 } }) end',
    { position = { 4, 0, 0 } })
  t.advance(world, 2)
  t.equal({ world:stats().effects, world:stats().particles }, { 1, 5 })
  t.near(world:bounds().min.x + world:bounds().max.x, 8)
end)

t.case("fx.play waits until the hook has returned", function()
  local world = t.world([[
    local returned = false
    fx.effect { name = "a", on_start = function() fx.play("b") returned = true end }
    fx.effect { name = "b", on_start = function() assert(returned) end }]])
  world:play("a")
  t.equal(world:stats().effects, 2)
end)

t.case("an effect is the same object in each hook", function()
  local world = play([[on_start = function(effect) seen = { [effect] = true } end,
    on_finish = function(effect) if seen[effect] then fx.play("dot") end end]])
  t.advance(world, 1)
  t.equal(world:stats().particles, 1)
end)

t.case("a hook can restart or kill its effect", function()
  local world, effect = play("on_finish = function(effect) effect:restart() end")
  t.advance(world, 1.8)
  t.equal({ effect:alive(), world:stats().spawned }, { true, 4 })
  world, effect = play("on_event = function(effect) effect:kill() effect:stop() assert(effect:count() == 0) end")
  t.advance(world, 0.1)
  t.equal({ effect:alive(), world:stats().effects }, { false, 0 })
end)

t.case("hooks that start one another without end are cut off", function()
  for body, most in pairs({
    ['fx.play("e")'] = 17, ["e:restart()"] = 1, ['for _ = 1, 9 do fx.play("e") end'] = 4097,
  }) do
    local world = t.world(('fx.effect { name = "e", on_start = function(e) %s end }'):format(body))
    assert(world:play("e"))
    t.equal(world:stats().effects, most)
    t.contains(h.only(world:errors()), "test.lua:1: ")
  end
end)

t.case("a hook's error is reported once, with its line", function()
  for body, part in pairs({
    ['error("oops")'] = "oops",
    ['fx.play("dto")'] = '"test:dot"?)',
    ['return fx.play("dot", { postion = 1 })'] = 'fx.play has no option "postion" (did you mean "position"?)',
    ['effect:set("rtae", 1)'] = '(did you mean "rate"?)',
    ["effect:sotp()"] = 'an effect has no field "sotp" (did you mean "stop"?)',
    ["effect.stop()"] = "call it with a colon",
    ['fx.effect { name = "late" }'] = "only be defined while a pack is loading",
  }) do
    local world, effect = play(("on_event = function(effect) %s end"):format(body))
    world:play("e")
    t.advance(world, 0.1)
    local message = h.only(world:errors())
    t.contains(message, "test.lua:6: ")
    t.contains(message, part)
    t.equal(effect:count(), 1)
  end
end)

t.case("a hook can run modules from inside a coroutine", function()
  local _, effect = play('on_start = function(e) coroutine.wrap(function() e:emit("once", { count = 2 }) end)() end')
  t.near(effect:particles("once")[2].position.y, 7)
end)

t.case("fx.play is refused while a pack loads", function()
  h.refused("test.lua:1: fx.play only works inside on_start, on_event or on_finish", 'fx.play("x")')
end)

t.run(...)
