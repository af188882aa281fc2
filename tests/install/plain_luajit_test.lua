-- The shared library in a plain `luajit` process, as a LuaJIT game would load it. Two LuaJITs then share the process.
package.path = arg[0]:gsub("[^/]*$", "../lua/?.lua;", 1) .. package.path
local host = require("tephra.host")
local t = require("harness")

local PACK = [[
local rise = fx.module { name = "rise", payload = "float speed;",
  spawn = function(p, own) own.speed = p.id + 1 end,
  update = function(p, own) p.velocity.y = own.speed end }
local broken = fx.module { name = "broken", update = function() error("on purpose") end }
fx.effect { name = "rise", emitters = { fx.emitter { name = "e", modules = { rise {} } } } }
fx.effect { name = "broken", emitters = { fx.emitter { name = "e", rate = 60, modules = { broken {} } } } }
]]

t.case("a script module runs, on several threads", function()
  local world = t.world(PACK, { threads = 2 })
  local effect = assert(world:play("rise"))
  assert(effect:emit("e", { count = 100 }))
  t.advance(world, 1)
  t.equal(effect:count(), 100)
  for index, p in ipairs(effect:particles()) do
    t.near({ p.position.y, p.payloads.rise.speed }, { index, index }, 1e-3)
  end
end)

t.case("a pack's error stays in its world, even under a compiled loop of the game's", function()
  local world = t.world(PACK)
  for step = 1, 2000 do
    if step == 1000 then assert(world:play("broken")) end
    world:step(1 / 60)
  end
  local errors = world:errors()
  t.equal(#errors, 1)
  t.contains(errors[1], "test.lua:4: ")
end)

t.case("a mistake is blamed on the game's line", function()
  local line = debug.getinfo(1, "l").currentline + 1
  t.raises(("plain_luajit_test.lua:%d: world has no option"):format(line), function() host.world { sead = 1 } end)
end)

t.case("a screenshot says that it needs the command", function()
  t.fails("tephra run", t.world():screenshot(t.path("shot.png")))
end)

t.case("the module can be loaded again", function()
  for name in pairs(package.loaded) do
    if name:find("^tephra%.") then package.loaded[name] = nil end
  end
  local world = require("tephra.host").world()
  collectgarbage()
  t.truthy(world:step(1))
end)

t.case("a missing library is named, with how to point to it", function()
  local pipe = assert(io.popen(("TEPHRA_LIBRARY=/absent/lib.so '%s' -l tephra.host 2>&1"):format(arg[-1])))
  local output = pipe:read("*a")
  pipe:close()
  t.contains(output, "/absent/lib.so")
  t.contains(output, "Set TEPHRA_LIBRARY")
end)

t.run(...)
