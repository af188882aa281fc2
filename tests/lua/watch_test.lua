-- Watching the system's own files. tests/unit/watch_test.c has the rules, against files in memory.
local m = require("mod_helpers")
local t = require("harness")

t.case("a watching world notices a save in place, and one that deletes and renames", function()
  local world = t.world(m.effect("e", 10), { watch = true })
  local effect = assert(world:play("e"))
  local function expect_rate(rate)
    local reloads, deadline = world:stats().reloads, os.time() + 30
    while world:stats().reloads == reloads and os.time() < deadline do world:watch() end
    t.equal(m.rate(world, effect), rate)
  end

  local path = t.script(m.effect("e", 20))
  expect_rate(20)
  local draft = t.script(m.effect("e", 30), "draft")
  assert(os.remove(path) and os.rename(draft, path))
  expect_rate(30)
end)

t.run(...)
