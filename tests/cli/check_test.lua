local tools = require("tools")
local t = require("harness")
local tephra = tools.tephra

t.case("the starter pack has no error and no warning", function()
  local result = tephra(0, "check", tools.starter)
  t.equal(result.err, "")
  t.truthy(result.out:match("^ok: %d+ effects, 5 destructibles, 1 scene\n$"), result.out)
end)

t.case("the example mod is sound, and the check says who patched what", function()
  local result = tephra(0, "check", t.root .. "content/witchfire", tools.starter)
  t.equal(result.err, "")
  t.truthy(result.out:find("^starter:fire is patched by witchfire %([^\n]*init.lua:%d+%)\n"), result.out)
  t.contains(tephra(1, "check", t.root .. "content/witchfire").err, 'needs "starter >= 0.1", which is not mounted')
end)

t.case("the check finds a mod's missing assets, bad keys and errors in a dry run", function()
  for body, part in pairs({
    ['def.emitters.flame.render.texture = "none.png"'] = "none.png: no such file",
    ["def.emitters.flame.rtae = 1"] = 'no setting "rtae"',
    ['def.emitters.flame.modules.x = fx.module { name = "x", update = function() error("boom") end } {}'] = "boom",
  }) do
    local mod = t.script(('fx.patch("starter:fire", function(def)\n%s end)'):format(body))
    local err = tephra(1, "check", mod, "--pack", tools.starter).err
    t.contains(err, "test.lua:2: ")
    t.contains(err, part)
  end
end)

t.case("no starter effect runs into its max, at any frame rate", function()
  for _, rate in ipairs { 15, 60, 144 } do
    local world = t.world()
    assert(world:mount(tools.starter))
    assert(world:collider { shape = "plane", normal = { 0, 1, 0 }, offset = 0 })
    for _, name in ipairs(tools.starter_effects) do assert(world:play(name)) end
    t.advance(world, 8, rate)
    t.equal(world:stats().dropped, 0, rate .. " steps a second")
  end
end)

t.case("each broken file is reported at its line", function()
  local syntax = t.script("\n\nfx.effect {{", "syntax")
  local key = t.script('fx.effect { name = "a", emitters = {\nfx.emitter { rtae = 1 } } }', "key")
  local err = tephra(1, "check", syntax, t.script(tools.dot("fine", "#ff0000")), key, "absent.lua").err
  t.contains(err, "syntax.lua:3: ")
  t.contains(err, "key.lua:2: ")
  t.contains(err, '"rate"')
  t.contains(err, "absent.lua")
end)

t.case("the dry run reports a fault in any effect, once", function()
  local err = tephra(1, "check", t.script(tools.faulty .. tools.dot("last", "#ff0000"))).err
  t.contains(err, "test.lua:2: boom")
  t.equal(select(2, err:gsub("boom", "")), 1)
end)

t.case("the dry run reaches emitters that wait for the game, and the end of an endless effect", function()
  local waiting = [[local fault = fx.module { name = "fault", spawn = function() error("boom") end }
    fx.effect { name = "a", emitters = { fx.emitter { modules = { fault {} } } } }]]
  t.contains(tephra(1, "check", t.script(waiting)).err, "test.lua:1: boom")
  local ending = [[fx.effect { name = "a", on_finish = function() error("boom") end,
    emitters = { fx.emitter { rate = 1, modules = { fx.lifetime(60) } } } }]]
  t.contains(tephra(1, "check", t.script(ending)).err, "test.lua:1: boom")
end)

t.case("a warning has its line and does not fail the check", function()
  local result = tephra(0, "check", t.script([[local count = 0
    local counter = fx.module { name = "counter", update = function()
      count = count + 1
    end }
    fx.effect { name = "a", emitters = { fx.emitter { rate = 10, modules = { counter {} } } } }]]))
  t.contains(result.err, "test.lua:3: warning: ")
  t.contains(result.out, "1 warning")
end)

t.case("only --trusted gives a pack the whole standard library", function()
  local script = t.script('require("ffi") ' .. tools.dot("a", "#ff0000"))
  t.contains(tephra(1, "check", script).err, "test.lua:1: ")
  tephra(0, "check", "--trusted", script)
end)

t.case("--layout lists fields that tile the stride, with a payload for each instance", function()
  local out = tephra(0, "check", "--layout", t.script([[
    local tag = fx.module { name = "tag", payload = "float phase; vec3 home;", spawn = function() end }
    fx.effect { name = "a", emitters = { fx.emitter { name = "e", modules = { tag {}, tag {} } } } }]])).out
  local offsets, next_offset = {}, 0
  for offset, size, in_block, name in out:gmatch("\n +(%d+) +(%d+) +(%d+) +%S+ +(%S+)") do
    t.equal(tonumber(offset), next_offset, name)
    t.equal(tonumber(in_block), offset * 64, name)
    offsets[name], next_offset = next_offset, next_offset + size
  end
  local base = 33 * 4
  t.equal({ offsets["tag.phase"], offsets["tag.home"], offsets["tag_2.phase"] }, { base, base + 4, base + 16 })
  t.truthy(offsets.base_velocity)
  t.equal(next_offset, base + 32)
  t.contains(out, ("test:a, emitter e: stride %d bytes"):format(base + 32))
end)

t.run(...)
