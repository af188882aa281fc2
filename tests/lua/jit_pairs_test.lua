-- Debian 12's LuaJIT can end a `pairs` loop early, or never, once it has given up compiling it.
local t = require("harness")

-- The inner loop makes the JIT give up on the outer, and the call before them makes it keep trying until then.
local COUNTER = [[
  local row = { 1, 2, 3, 4, 5 }
  local rows = { a = row, b = row, c = row, d = row, e = row }
  local function leave_the_trace(...) for _ = 1, 100 do end end
  local function fewest_rows(rounds)
    local fewest = math.huge
    for _ = 1, rounds do
      leave_the_trace()
      local count = 0
      for _, each in pairs(rows) do
        for _ in pairs(each) do end
        count = count + 1
      end
      fewest = math.min(fewest, count)
    end
    return fewest
  end
]]

t.case("nested loops in a game's script visit every key", function()
  t.equal(assert(loadstring(COUNTER .. "return fewest_rows(100000)"))(), 5)
  t.raises("bad argument #1 to 'pairs' (table expected, got nil)", function() pairs(nil) end)
end)

t.case("and so do those in a module", function()
  local world = t.world(COUNTER .. [[
    local count = fx.module { name = "count", spawn = function(p) p.size = fewest_rows(100000) end }
    fx.effect { name = "one", emitters = { fx.emitter { bursts = { { count = 1 } }, modules = { count {} } } } }]],
    { trusted = true })
  local effect = assert(world:play("one"))
  assert(world:step(0.1))
  t.equal(effect:particles()[1].size.x, 5)
  world:warnings() -- that the JIT cannot compile it
end)

t.run(...)
