local rows = require("rows")
local ffi = require("ffi")
local h = require("fx_helpers")
local t = require("harness")

rows.refuses("`threads`", function(n)
  local done, world = pcall(t.world, nil, { threads = n })
  return done and world:stats().threads == n or nil, world
end)

rows.case("Unread events", function(most)
  for over = 0, 1 do
    local flood = 'spawn = function(_, _, ctx) for _ = 1, %d do ctx.emit("x") end end'
    local world = h.play_module(flood:format(most + over))
    world:step(0.01)
    t.equal({ #world:events(), world:stats().events_dropped }, { most, over })
  end
end)

rows.case("Unread errors, or warnings", function(most)
  local C = require("tephra.host").C
  for over = 0, 1 do
    local failing = 'fx.effect { name = "e#", on_start = function() error("e#") end }'
    local world = t.world(rows.times(most + over, failing, " "))
    for index = 1, most + over do C.tephra_world_play(world:pointer(), "e" .. index, nil) end
    for index = 1, most + over do
      local message = ffi.string(C.tephra_world_poll_log(world:pointer(), C.TEPHRA_LOG_ERROR))
      t.contains(message, index <= most and "e" .. index or "1 more")
    end
    t.equal(world:errors(), {})
  end
end)

rows.case("A message", function(most)
  local function said(length)
    local world = t.world(('fx.effect { name = "e", on_start = function() error(("x"):rep(%d)) end }'):format(length))
    world:play("e")
    return h.only(world:errors())
  end
  local room = most - #said(1) + 1
  t.equal({ #said(room), said(room):find("...", 1, true) }, { most })
  t.equal({ #said(room + 1), said(room + 1):sub(-3) }, { most, "..." })
end)

rows.case("The result of `spawn_scale`", function(most)
  for over = 0, 1 do
    local world = t.world(h.effect("") .. ("fx.policy { spawn_scale = function() return %d end }"):format(most + over))
    assert(world:play("e"))
    world:step(0.01)
    t.equal(world:stats().spawn_scale, most)
  end
end)

rows.case("A step, or a prewarm", function(most)
  for _, dt in ipairs { most, most * 1.001, 1.7e308 } do
    local world = t.world(h.effect("fx.lifetime(1)", "rate = 9, duration = 0.001, loop = true"))
    assert(world:play("e") and world:step(dt))
    t.equal(world:stats().time, most)
    local clock = 'fx.module { name = "m", update = function(p, _, ctx) p.size = ctx.time / 1e18 end } {}'
    local keys = ("bursts = { { count = 1 } }, prewarm = %.17g"):format(dt)
    local warmed = assert(t.world(h.effect(clock, keys), { trusted = true }):play("e"))
    t.near(warmed:particles()[1].size.x, most / 1e18)
  end
end)

rows.case("A collider's side or radius", function(most)
  local world, float_step = t.world(), 64
  rows.edge(most, function(n) return world:collider { shape = "box", size = { n, 1, 1 } } end, "1e9", float_step)
  rows.edge(most, function(n) return world:collider { shape = "sphere", radius = n } end, "1e9", float_step)
end)

rows.run("World", ...)
