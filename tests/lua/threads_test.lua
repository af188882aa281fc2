-- Threads change nothing that the game can see.
local t = require("harness")

local PACK = [[
local bounce = fx.module { name = "bounce", payload = "float floor;",
  spawn = function(_, own, ctx) own.floor = -ctx.random() end,
  update = function(p, own, ctx)
    if p.position.y < own.floor then
      ctx.emit("landed")
      p:kill()
    end
  end }
local function spray(rate, last)
  return { fx.emitter { name = "e", rate = rate, max = rate, modules = {
    fx.lifetime(fx.range(0.2, 0.8)), fx.cone { angle = 1, speed = fx.range(1, 2) }, last, fx.gravity { 0, -9.81, 0 },
  } } }
end
fx.effect { name = "large", emitters = spray(100000, fx.drag(fx.range(0.2, 0.4))) }
fx.effect { name = "scripted", emitters = spray(20000, bounce {}) }
fx.effect { name = "small", emitters = spray(200, fx.spin(1)) }
]]

local function history(threads)
  local world, log = t.world(PACK, { threads = threads }), {}
  assert(world:play("large") and world:play("scripted", { user = 0 }))
  local small = {}
  for index = 1, 100 do small[index] = assert(world:play("small", { position = { index, 0, 0 }, user = index })) end
  for step = 1, 30 do
    assert(small[step]:stop() and world:step(1 / 30))
    log[#log + 1] = world:hash()
    for _, event in ipairs(world:events()) do
      log[#log + 1] = ("%s %d %a"):format(event.type, event.user, event.position.x)
    end
  end
  t.equal(world:stats().threads, threads)
  return log
end

t.case("hashes and events are the same on any number of threads", function()
  local one = history(1)
  t.truthy(#one > 1000, "events were raised")
  for _, threads in ipairs { 2, 5 } do
    local many = history(threads)
    for index = 1, math.max(#one, #many) do t.equal(many[index], one[index], threads .. " threads") end
  end
end)

t.run(...)
