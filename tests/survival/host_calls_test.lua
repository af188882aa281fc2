-- Seeded random sequences of calls to tephra.host, on two worlds. TEPHRA_SEEDS=FIRST-LAST runs other seeds.
package.path = arg[0]:gsub("[^/\\]*$", "../lua/?.lua;") .. package.path
local t = require("harness")

local CALLS = 1500
local FILES = { "fair.lua", "mod.lua", "edition.lua", "row.obj", "row.mtl", "dot.tga", "fin.gltf", "spray.xml" }
local NAN, random = 0 / 0, math.random
local JUNK = {
  NAN, math.huge, -1, 0, 0.5, 2 ^ 32, 2 ^ 63, 1e300, "", "absent", "a\0b", "1", true, false, print, {}, { 1 },
  { 1, 2, NAN }, { x = 1, y = "2", z = 3 }, { {} }, { position = 1 }, { [true] = 1 },
  io.stdout, require("ffi").new("int[1]"), 1LL,
}

local things, worlds -- All that the calls have returned, in use or not, by class.

local function one_of(...) return (select(random(select("#", ...)), ...)) end
local function any(list) return list[math.max(#list - random(0, 7), 1)] end
local function number(min, max) return min + (max - min) * random() end
local function place() return { number(-4, 6), number(0, 2), number(-1, 1) } end
local function turn() return one_of(nil, { yaw = number(-3, 3) }, { 0, 1, 0, 1 }) end
local function kind() return one_of("crate", "wall", "shard") end
local function state() return one_of("unloaded", "loaded", "activated") end
local function pose() return place(), turn() end
local function scene() return one_of("town", "stall") end
local function emitter() return one_of(nil, "first") end
local function nothing() end

-- Arguments that make sense, for each method of each class.
local ARGUMENTS = {
  world = {
    actor = function() return one_of("gate", "sky", "near/box", "far/lamp") end,
    collider = function()
      return one_of({ shape = "plane", offset = -1 }, { shape = "box", size = { 1, 2, 1 }, position = place() },
        { shape = "capsule", radius = 0.5, height = 2, rotation = turn() },
        { shape = "mesh", mesh = t.path("row.obj") },
        { shape = "mesh", vertices = { place(), place(), place() }, triangles = { { 1, 2, 3 } } })
    end,
    debris = function() return kind(), { position = place(), velocity = place() } end,
    forget_damage = function() return random(9) end,
    import_settings = function() return t.path("spray.xml") end,
    mount = function()
      return { t.path("fair.lua"), one_of(nil, t.path("mod.lua")) }, { trusted = one_of(true, false) }
    end,
    overlap = function() return { origin = place(), radius = 3 } end,
    place = function()
      return kind(), { position = place(), rotation = turn(), id = one_of(nil, random(9), "door"), user = {} }
    end,
    play = function()
      return one_of("puff", "snow", "rain", "rocket", "figures"),
        { position = place(), scale = 2, seed = 1, keep = one_of(true, false), params = { rate = 40 }, user = {} }
    end,
    preload = function() return kind(), { health_fraction = random() } end,
    radial_damage = function() return { origin = place(), radius = 3, amount = 40, falloff = "constant" } end,
    radial_impulse = function() return { origin = place(), radius = 3, strength = 4, as_velocity = true } end,
    raycast = function() return place(), place(), { colliders = true, fragments = true } end,
    receive = function() return any(things.bytes) end,
    reload = function() t.file("edition.lua", "return " .. random(0, 3)) end,
    restore = function() return any(things.bytes) end,
    set_activation_budget = function() return random(40) end,
    set_camera = function() return { position = { 0, 2, one_of(9, 400) }, target = { 0, 0, one_of(0, 900) } } end,
    set_layer = function() return "night", state() end,
    set_particle_budget = function() return random(400) end,
    set_profiling = function() return one_of(true, false) end,
    set_status = function() return { fps = 60, wave_size = random(120) } end,
    shift_origin = function() return { number(-1, 1), 0, 0 } end,
    source = function() return { position = place(), priority = 1, range_scale = 1, state = state() } end,
    step = function() return number(0, 0.1) end,
    unmount = function() return "mod" end,
    check_destructible = kind, load_scene = scene, unload_scene = scene,
  },
  effect = {
    emit = function() return emitter(), { count = random(9), position = place(), velocity = place() } end,
    get = function() return one_of("rate", "target") end,
    recolor = function() return { tint = "#f80", hue = 1 } end,
    set = function() return unpack(one_of({ "rate", 9 }, { "target", place() })) end,
    count = emitter, particles = emitter, move = pose, teleport = pose,
  },
  destructible = {
    attach = function() return random(3), any(things.effect), { offset = place(), duration = 0.2 } end,
    damage = function() return number(0, 90), { point = place(), normal = place() } end,
    impulse = function() return one_of(1, 2, "Top", { index = 3 }), place() end,
    move = pose,
  },
  collider = { move = pose, teleport = pose },
  source = { move = place },
}
local MAKES = { play = "effect", place = "destructible", debris = "destructible", collider = "collider",
  source = "source" }
local ENDS = { kill = true, remove = true, unload = true }
local MAY_FIND_NOTHING = { actor = true, bounds = true, camera = true, raycast = true }
local WEIGHTS = { step = 12, play = 6, place = 6, damage = 3, receive = 3, new = 0, destroy = 0, screenshot = 0,
  check_scripts = 0 }

local function methods_of(thing)
  local list = {}
  for name in pairs(getmetatable(thing).__index) do
    for _ = 1, name:find("^_") and 0 or WEIGHTS[name] or 1 do list[#list + 1] = name end
  end
  table.sort(list)
  return list
end

-- Now and then puts something else in the place of a value, at any depth.
local function spoil(values, count)
  local keys = {}
  for key in pairs(values) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  for _, key in ipairs(keys) do
    if random(40) == 1 then
      values[key] = one_of(nil, JUNK[random(#JUNK)], JUNK[random(#JUNK)],
        any(things[one_of("effect", "source", "world")]))
    elseif type(values[key]) == "table" and not getmetatable(values[key]) then
      spoil(values[key])
    end
  end
  return unpack(values, 1, count or 0)
end

local function check_message(message, call)
  t.truthy(type(message) == "string" and #message > 8, call .. " gives a message")
  for _, complaint in ipairs { "[tephra.", "attempt to ", "bad argument #", "cannot convert" } do
    t.truthy(not message:find(complaint, 1, true), ("%s has an internal error: %s"):format(call, message))
  end
end

local function check_answer(class, thing, name, ended, result, message)
  local call = class .. ":" .. name
  if result == nil and name ~= "trim" and (message ~= nil or not MAY_FIND_NOTHING[name]) then
    check_message(message, call)
  end
  if ended[thing] then
    local is_empty = not result or result == 0 or result == "gone" or type(result) == "table" and next(result) == nil
    t.truthy(is_empty, call .. " does nothing once that has gone")
  end
  ended[thing] = ended[thing] or ENDS[name] and result
  if MAKES[name] and result then table.insert(things[MAKES[name]], result) end
  if name == "actor" and result then table.insert(things[result.health and "destructible" or "effect"], result) end
  if name == "snapshot" or name == "messages" then
    table.insert(things.bytes, result[1] or name == "snapshot" and result or nil)
  end
  for _, event in ipairs(name == "events" and result or {}) do
    t.equal(tostring(event.user), tostring(event.object.user), "user") -- It may be NaN.
  end
end

local function call_at_random(ended, taken)
  local class = one_of("world", "world", "world", "world", "effect", "effect", "destructible", "destructible",
    "collider", "source")
  local thing = any(things[class])
  if not thing then return end
  local methods = methods_of(thing)
  local name = methods[random(#methods)]
  local arguments = { thing, (ARGUMENTS[class][name] or nothing)() }
  local ok, result, message = pcall(function(...)
    local first, second = thing[name](...) -- No tail call, so that this line is blamed.
    return first, second
  end, spoil(arguments, 4))
  if not ok then
    check_message(result, class .. ":" .. name)
    t.truthy(result:find("host_calls_test%.lua:%d+: "), ("%s:%s blames the caller: %s"):format(class, name, result))
  elseif arguments[1] == thing then
    check_answer(class, thing, name, ended, result, message)
    taken[class .. ":" .. name] = taken[class .. ":" .. name] or result ~= nil or name == "trim"
  end
end

local function play(seed, taken)
  math.randomseed(seed)
  for _, name in ipairs(FILES) do t.file(name, t.read(t.root .. "tests/survival/fair/" .. name)) end
  worlds, things = {}, { effect = {}, destructible = {}, collider = {}, source = {}, bytes = {} }
  things.world = setmetatable({}, { __index = function() return worlds[random(2)] end })
  for index, role in ipairs { one_of("server", "dedicated"), one_of("client", "standalone") } do
    worlds[index] = t.world(nil, { role = role, deterministic = true, fragment_budget = random(12),
      default_pack = "fair" })
    assert(worlds[index]:mount(t.path("fair.lua")))
  end
  local ended = {}
  for count = 1, CALLS do
    call_at_random(ended, taken)
    if count % 300 == 0 then collectgarbage() end
  end
  for _, world in ipairs(worlds) do
    for _, message in ipairs(world:errors()) do check_message(message, "a step") end
    world:destroy()
  end
  for class in pairs(ARGUMENTS) do
    local thing = any(things[class])
    for _, name in ipairs(thing and methods_of(thing) or {}) do
      t.raises("destroyed", function() thing[name](thing, (ARGUMENTS[class][name] or nothing)()) end)
      taken[class .. ":" .. name] = taken[class .. ":" .. name] or false
    end
  end
end

local taken = {}
local first, last = (os.getenv("TEPHRA_SEEDS") or "1-4"):match("(%d+)-(%d+)")
for seed = tonumber(first), tonumber(last) do
  t.case("seed " .. seed, function() play(seed, taken) end)
end

t.case("every method has succeeded", function()
  for call, has in pairs(taken) do t.truthy(has, call) end
end)

t.run(...)
