-- Events as tephra.host gives them: their objects, their user values, and how long those are held.
local t = require("harness")

local PACK = [[
local ping = fx.module { name = "ping", spawn = function(_, _, ctx) ctx.emit("ping") end }
local function once(modules)
  return { fx.emitter { name = "one", bursts = { { time = 0, count = 1 } }, modules = modules } }
end
fx.effect { name = "pop", emitters = once { fx.lifetime(0.1) } }
fx.effect { name = "ping", emitters = once { fx.lifetime(0.1), ping {} } }
fx.effect { name = "chain", emitters = once { fx.lifetime(0.1) }, on_finish = function() fx.play("ping") end }
fx.effect { name = "quits", emitters = once { ping {} }, on_event = function(effect) effect:kill() end }
fx.effect { name = "flood", emitters = { fx.emitter { name = "one", max = 50000, modules = { ping {} } } } }
]]

local function survivors(weak)
  collectgarbage()
  collectgarbage()
  local count = 0
  for _ in pairs(weak) do count = count + 1 end
  return count
end

t.case("an event has the very object that was played, and any user value", function()
  local world = t.world(PACK)
  for _, user in ipairs { {}, print, "text", 0.5, false } do
    local pop = assert(world:play("pop", { position = { 1, 2, 3 }, user = user }))
    t.advance(world, 0.2)
    local events = world:events()
    t.equal(#events, 1)
    t.truthy(rawequal(events[1].object, pop) and rawequal(events[1].user, user))
    t.equal({ events[1].type, events[1].position }, { "finished", { x = 1, y = 2, z = 3 } })
    t.equal(world:events(), {})
  end
end)

t.case("a user value comes back though the game dropped the effect", function()
  local world = t.world(PACK)
  world:play("ping", { user = { "mine" } })
  t.advance(world, 0.2)
  collectgarbage()
  local events = world:events()
  t.equal({ events[1].type, events[1].user, events[2].type, events[2].user },
    { "ping", { "mine" }, "finished", { "mine" } })
end)

t.case("an unread event outlives a kill, and follows a shift of the origin", function()
  local world = t.world(PACK)
  local ping = assert(world:play("ping", { position = { 10, 0, 0 }, user = "mine" }))
  world:step(1 / 60)
  assert(ping:kill() and world:play("pop", { user = "other" }) and world:shift_origin { 4, 0, 0 })
  local events = world:events()
  t.equal({ #events, events[1].type, events[1].object, events[1].user }, { 1, "ping", ping, "mine" })
  t.equal(events[1].position, { x = 6, y = 0, z = 0 })
end)

t.case("an effect that a pack started has one object in all its events", function()
  local world = t.world(PACK)
  local chain = assert(world:play("chain", { user = "mine" }))
  local events = {}
  for _ = 1, 30 do
    world:step(1 / 60)
    for _, event in ipairs(world:events()) do events[#events + 1] = event end
  end
  t.equal({ #events, events[1].object, events[2].object.name }, { 3, chain, "test:ping" })
  t.equal({ events[3].object, events[3].user }, { events[2].object })
end)

t.case("a kept effect has its user value each time that it finishes", function()
  local world = t.world(PACK)
  world:play("pop", { keep = true, user = "mine" })
  for _ = 1, 3 do
    t.advance(world, 0.2)
    collectgarbage()
    local event = world:events()[1]
    t.equal(event.user, "mine")
    assert(event.object:restart())
  end
end)

local function play_many(world, name, after_play)
  local weak = setmetatable({}, { __mode = "k" })
  for _ = 1, 1000 do
    local user = {}
    weak[user] = true
    after_play(assert(world:play(name, { user = user })))
  end
  jit.flush() -- A trace may hold one as a constant.
  return weak
end

t.case("user values are let go when their effects have finished", function()
  local world = t.world(PACK)
  local weak = play_many(world, "pop", function() end)
  t.advance(world, 0.2)
  t.equal(survivors(weak), 1000)
  t.equal(#world:events(), 1000)
  t.equal(survivors(weak), 0)
end)

t.case("user values are let go on a kill, though events are never read", function()
  t.equal(survivors(play_many(t.world(PACK), "pop", function(pop) assert(pop:kill()) end)), 0)
end)

t.case("user values do not pile up when a pack kills its own effects", function()
  local world = t.world(PACK)
  local weak = play_many(world, "quits", function(effect)
    world:step(1 / 60)
    t.equal({ #world:events(), effect:alive() }, { 1, false })
  end)
  t.between(survivors(weak), 0, 64)
end)

t.case("unread module events are limited, and the rest counted", function()
  local world = t.world(PACK)
  for _ = 1, 2 do
    local flood = assert(world:play("flood"))
    assert(flood:emit("one", { count = 40000 }) and world:step(1 / 60) and flood:kill())
  end
  t.equal({ #world:events(), world:stats().events_dropped }, { 65536, 80000 - 65536 })
end)

t.run(...)
