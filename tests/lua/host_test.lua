-- tephra.host itself: arguments, results and lifetimes.
local ffi = require("ffi")
local host = require("tephra.host")
local t = require("harness")

local PACK = [[
fx.effect { name = "dot", emitters = {
  fx.emitter { name = "one", bursts = { { time = 0, count = 1 } }, modules = { fx.velocity { 1, 2, 3 } } },
} }
fx.effect { name = "spray", emitters = {
  fx.emitter { name = "drops", rate = 600, modules = { fx.lifetime(fx.range(0.2, 1)), fx.sphere { radius = 1 } } },
  fx.emitter { name = "mist", rate = 60 },
} }
fx.effect {
  name = "dials",
  params = { amount = 1, on = false, wind = { 0, 0, 0 }, tint = "#ffffff", target = fx.point { 0, 0, 0 } },
  emitters = { fx.emitter { name = "one", modules = { fx.color(fx.param("tint")) } } },
}
local broken = fx.module { name = "broken", update = function() error("on purpose") end }
fx.effect { name = "broken", emitters = { fx.emitter { name = "one", rate = 60, modules = { broken {} } } } }
]]

local function velocity_under(rotation)
  local world = t.world(PACK)
  local dot = assert(world:play("dot", { rotation = rotation }))
  world:step(1 / 60)
  return dot:particles()[1].velocity
end

t.case("vectors go in by place or by name", function()
  local world = t.world(PACK)
  for _, position in ipairs { { 1, 2, 3 }, { x = 1, y = 2, z = 3 } } do
    t.equal(assert(world:play("dot", { position = position })):pose(), { x = 1, y = 2, z = 3 })
  end
end)

t.case("a rotation is a quaternion by place or by name, of any length", function()
  local s = math.sqrt(0.5)
  t.near(velocity_under { 0, s, 0, s }, { 3, 2, -1 })
  t.near(velocity_under { x = 0, y = 5, z = 0, w = 5 }, { 3, 2, -1 })
end)

t.case("angles apply roll first and yaw last", function()
  local function turn(a, b, angle)
    return a * math.cos(angle) - b * math.sin(angle), a * math.sin(angle) + b * math.cos(angle)
  end
  local x, y, z = 1, 2, 3
  x, y = turn(x, y, 0.3)
  y, z = turn(y, z, -0.7)
  z, x = turn(z, x, 1.9)
  t.near(velocity_under { yaw = 1.9, pitch = -0.7, roll = 0.3 }, { x, y, z })
  t.near(velocity_under { yaw = math.pi / 2 }, { 3, 2, -1 })
end)

t.case("colours are linear tables or sRGB strings", function()
  local dials = assert(t.world(PACK):play("dials"))
  local half = 0.2158605 -- sRGB 128, from the standard's table
  for value, expected in pairs {
    [{ 0.1, 0.2, 0.3 }] = { 0.1, 0.2, 0.3, 1 },
    [{ r = 2, g = 0, b = 1, a = 0.5 }] = { 2, 0, 1, 0.5 },
    ["#FF8000"] = { 1, half, 0, 1 },
    ["#00ff0a33"] = { 0, 1, 10 / 255 / 12.92, 0.2 },
    ["#f0f"] = { 1, 0, 1, 1 },
  } do
    assert(dials:set("tint", value))
    assert(dials:emit())
    local particles = dials:particles()
    t.near(particles[#particles].color, expected)
  end
end)

t.case("parameters of every type go in through play and set", function()
  local dials = assert(t.world(PACK):play("dials", { params = { amount = 3, on = true, target = { 1e5, 0.001, 0 } } }))
  t.equal({ dials:get("amount"), (dials:get("on")) }, { 3, true })
  t.equal(dials:get("target"), { x = 1e5, y = 0.001, z = 0 })
  assert(dials:set("on", false) and dials:set("wind", 2))
  t.equal(dials:get("on"), false)
  t.equal(dials:get("wind"), { x = 2, y = 2, z = 2 })
end)

t.case("a mistake is an error at the caller's line that says what to do", function()
  local world = t.world(PACK)
  local dot = assert(world:play("dot"))
  for expected, mistake in pairs {
    ['no option "thread" (did you mean "threads"?)'] = function() host.world { thread = 2 } end,
    ["threads must be a whole number from 1 to 64, not 0"] = function() host.world { threads = 0 } end,
    ["seed must be a whole number"] = function() host.world { seed = 0.5 } end,
    ['(did you mean "position"?)'] = function() world:play("dot", { postion = { 0, 0, 0 } }) end,
    ["position needs a number for z, not nil"] = function() world:play("dot", { position = { 1, 2 } }) end,
    ["position takes at most 3 numbers"] = function() dot:move { 1, 2, 3, 4 } end,
    ['position has no component "X" (did you mean "x"?)'] = function() dot:move { X = 1, y = 2, z = 3 } end,
    ["gives x twice"] = function() dot:move { 1, 2, 3, x = 1 } end,
    ["position must be a vector"] = function() dot:teleport(1, 2, 3) end,
    ['(did you mean "yaw"?)'] = function() dot:move(nil, { yow = 1 }) end,
    ["rotation needs a number for w"] = function() dot:move(nil, { 0, 0, 1 }) end,
    ['keep must be a boolean, not "yes"'] = function() world:play("dot", { keep = "yes" }) end,
    ["name must be a string, not nil"] = function() world:play() end,
    ["must not hold a zero byte"] = function() world:play("dot\0x") end,
    ['dt must be a number, not "1"'] = function() world:step("1") end,
    ["call its methods with a colon"] = function() world.step(1) end,
    ["count must be a whole number"] = function() dot:emit("one", { count = -1 }) end,
    ["emit takes a table of options, not 5"] = function() dot:emit("one", 5) end,
    ['(did you mean "trusted"?)'] = function() world:mount("a.lua", { trust = true }) end,
    ["options go in a second table"] = function() world:mount { "a.lua", trusted = true } end,
    ["width must be a whole number"] = function() world:screenshot("a.png", { width = 0 }) end,
  } do
    local message = t.raises(expected, mistake)
    t.contains(message, ("host_test.lua:%d: "):format(debug.getinfo(mistake, "S").linedefined))
  end
end)

t.case("a call that fails on data returns nil and a message", function()
  local world = t.world(PACK)
  local dials = assert(world:play("dials"))
  t.fails("absent.lua", world:mount(t.path("absent.lua")))
  t.fails("bad.lua:2:", world:mount(t.file("bad.lua", "\nif then")))
  t.fails("spray", world:play("sprya"))
  t.fails("spray", world:play("sprya", { params = { amount = 1 } }))
  t.fails('(did you mean "amount"?)', world:play("dials", { params = { amuont = 1 } }))
  t.fails('(did you mean "amount"?)', dials:set("amuont", 1))
  t.fails('parameter "amount" must be a number', dials:set("amount", "much"))
  t.fails("must be true or false", dials:set("on", 1))
  t.fails("must be a colour", dials:set("tint", "#12345"))
  t.fails("amount", dials:set("amount", 0 / 0))
  t.fails("position", dials:move { 0, math.huge, 0 })
  t.fails('(did you mean "one"?)', dials:emit("on"))
  t.fails('(did you mean "one"?)', dials:particles("on"))
  t.fails('(did you mean "one"?)', dials:count("on"))
  t.equal(world:stats().effects, 1)
end)

t.case("an effect that is gone answers harmlessly, though its slot is in use again", function()
  local world = t.world(PACK)
  local gone = assert(world:play("dials"))
  assert(gone:set("amount", 2) and gone:kill())
  local other = assert(world:play("spray"))
  world:step(0.1)
  t.equal({ gone:alive(), gone:count(), gone:count("one"), gone:particles(), gone:bounds() }, { false, 0, 0, {} })
  for _, call in ipairs { "move", "teleport", "emit", "stop", "restart", "kill", "pose" } do
    t.fails("", gone[call](gone))
  end
  t.fails("", gone:set("amount", 1))
  t.fails("", gone:set("wind", 1))
  t.equal(other:count(), 66)
end)

t.case("a bare name means the default pack, whatever is mounted later", function()
  local source = 'fx.effect { name = "same", emitters = { fx.emitter { name = "e" } } }'
  local paths = { t.script(source, "zebra"), t.script(source, "aardvark") }
  local first, named = t.world(), t.world(nil, { default_pack = "aardvark" })
  assert(first:mount(paths) and named:mount(paths))
  t.equal(first:play("same").name, "zebra:same")
  t.equal(named:play("same").name, "aardvark:same")
  assert(first:unmount("zebra"))
  t.equal(first:effects(), { "aardvark:same" })
  t.equal(first:packs(), { { name = "aardvark", version = "", path = paths[2], trusted = false } })
end)

t.case("particles come in birth order, each emitter in turn", function()
  local world = t.world(PACK)
  local spray = assert(world:play("spray"))
  t.advance(world, 2)
  local drops, all = spray:particles("drops"), spray:particles()
  t.equal({ #drops, #all }, { spray:count("drops"), (spray:count()) })
  t.truthy(drops[#drops].id - drops[1].id >= #drops, "some in the middle have died")
  for index = 2, #drops do t.truthy(drops[index].id > drops[index - 1].id) end
  t.equal({ all[#drops].emitter, all[#drops + 1].emitter, all[#drops + 1].id }, { "drops", "mist", 0 })
end)

t.case("a hash is text that depends on the seed", function()
  local function hash(seed)
    local world = t.world(PACK, { seed = seed, deterministic = true, watch = false })
    assert(world:play("spray"))
    t.advance(world, 0.5)
    return world:hash()
  end
  t.truthy(hash(1):match("^" .. ("%x"):rep(16) .. "$"))
  t.equal(hash(1), hash(1))
  t.truthy(hash(1) ~= hash(-1) and hash(1) ~= hash(2 ^ 32 + 1))
end)

t.case("simd = false keeps to the portable path", function()
  t.equal(t.world(nil, { simd = false }):stats().cpu_path, "portable")
end)

t.case("errors drain, apart from warnings", function()
  local world = t.world(PACK)
  assert(world:play("broken"))
  t.advance(world, 0.5)
  t.equal(world:warnings(), {})
  local errors = world:errors()
  t.equal(#errors, 1)
  t.contains(errors[1], "test.lua:13: ")
  t.equal(world:errors(), {})
end)

t.case("use after destroy is a clear error", function()
  local world = t.world(PACK)
  local dot = assert(world:play("dot"))
  world:destroy()
  world:destroy()
  t.raises("world has been destroyed", function() world:step(1) end)
  t.raises("world has been destroyed", function() world:events() end)
  t.raises("world has been destroyed", function() dot:count() end)
end)

t.case("a collected world is destroyed, but not while one of its effects is held", function()
  local released = false
  local function release() released = true end
  local on_release = ffi.cast("void (*)(void *)", release)
  local function play()
    local world = host.world { quiet = true }
    local emitter, effect = ffi.new("tephra_emitter_desc"), ffi.new("tephra_effect_desc")
    host.C.tephra_emitter_desc_init(emitter, ffi.sizeof(emitter))
    host.C.tephra_effect_desc_init(effect, ffi.sizeof(effect))
    effect.name, effect.emitters, effect.emitter_count, effect.on_release = "bare", emitter, 1, on_release
    t.equal(host.C.tephra_world_define_effect(world:pointer(), effect), host.C.TEPHRA_OK)
    return assert(world:play("bare", { user = world }))
  end
  local held = { play() }
  collectgarbage()
  t.truthy(not released and held[1]:alive())
  held[1] = nil
  collectgarbage()
  t.truthy(released)
  on_release:free()
end)

t.case("dropped worlds do not pile up", function()
  local live = setmetatable({}, { __mode = "k" })
  for _ = 1, 50 do
    live[host.world()] = true
    local count = 0
    for _ in pairs(live) do count = count + 1 end
    t.between(count, 0, 10)
  end
end)

t.case("a warm step, move and set make no garbage, even with the JIT off", function()
  local world = t.world(PACK)
  local dials, position, rotation = assert(world:play("dials")), { 1, 2, 3 }, { yaw = 1 }
  local function frame()
    assert(dials:move(position, rotation) and dials:set("target", position) and world:step(1 / 60))
  end
  jit.off()
  jit.flush()
  collectgarbage("stop")
  frame()
  local before = collectgarbage("count")
  for _ = 1, 100 do frame() end
  local after = collectgarbage("count")
  collectgarbage("restart")
  jit.on()
  t.equal(after, before)
end)

t.case("a world tells its scenes, camera and status", function()
  local world = t.world([[ fx.scene { name = "yard" } ]], { role = "server", detail = "low", large_wave = 7 })
  t.equal(#world:scenes(), 1)
  assert(world:scenes()[1]:find(":yard$"))
  t.equal(world:camera(), nil)
  assert(world:set_camera { position = { 1, 2, 3 } })
  t.equal(world:camera().position.y, 2)
  t.equal(world:camera().target.z, 2)
  assert(world:set_status { fps = 30, wave_size = 12 })
  local status = world:status()
  t.equal(("%s %s %d %d %d"):format(status.role, status.detail, status.fps, status.wave_size, status.large_wave),
    "server low 30 12 7")
end)

t.run(...)
