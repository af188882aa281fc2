local rows = require("rows")
local d = require("destruction_helpers")
local h = require("fx_helpers")
local s = require("sandbox_helpers")
local t = require("harness")

local times = rows.times
local WIDE = 'payload = "vec4 a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;"'
local WIDE_BYTES = 388 -- with the base particle

local function effect_of(...)
  local emitters = table.concat({ ... }, " }, fx.emitter { ")
  return ('fx.effect { name = "e", emitters = { fx.emitter { %s } } }'):format(emitters)
end

rows.refuses("Untrusted packs in a world", function(n)
  local paths = {}
  for index = 1, n do paths[index] = t.file(index .. ".lua", "return 1") end
  return t.world():mount(paths)
end, { heavy = true })

rows.refuses("Operations in a load or a step, by default (`script_budget`)", function(n)
  return rows.mount(("for _ = 1, %d do end"):format(n))
end, { says = "budget of 10000000 operations" })

rows.refuses("A pack's Lua memory, by default (`script_memory`)", function(n)
  return rows.mount(('hoard = {} for i = 1, %d do hoard[i] = ("x"):rep(2 ^ 16) .. i end'):format(n / 2 ^ 16),
    { script_budget = math.huge })
end, { says = "its 128 MiB of memory", margin = 0.3, heavy = true })

rows.case("One string", function(most)
  local half = ('local s = ("x"):rep(%d); '):format(most / 2)
  t.world(half .. "s = s .. s")
  for _, source in ipairs({
    ('("x"):rep(%d)'):format(most + 1), '("x"):rep(1e300)', '(""):rep(2 ^ 30, "x")', half .. 's = s .. s .. "x"',
    half .. "s = " .. ("s .. "):rep(150) .. "s", half .. 'table.concat({ s, s }, "x")',
    half .. '("%s%s!"):format(s, s)', half .. '("abc"):gsub(".", s)',
  }) do
    s.stopped(source, "16 MiB of memory", {})
  end
end)

rows.refuses("Calls of a small function inside one another", function(n)
  return rows.mount(("local function f(n) return n == 0 and 0 or 1 + f(n - 1) end f(%d)"):format(n))
end, { says = "stack overflow" })

rows.refuses("Coroutines inside one another", function(n)
  return rows.mount(("local function f(n) if n > 0 then coroutine.wrap(f)(n - 1) end end f(%d)"):format(n))
end, { says = "stack overflow" })

rows.refuses("`require`s inside one another", function(n)
  local files = {}
  for index = 1, n do files[index .. ".lua"] = index < n and ('require("%d")'):format(index + 1) or "" end
  return t.world():mount(s.pack("p" .. n, 'require("1")', nil, files))
end, { says = "stack overflow" })

rows.refuses("Captures in a pattern", function(n)
  return rows.mount(('string.find("", ("()"):rep(%d))'):format(n))
end, { says = "too many captures" })

rows.refuses("Optional items that one match of a pattern takes", function(n)
  return rows.mount(('string.find(("a"):rep(%d), ("a?"):rep(%d))'):format(n, n))
end, { says = "pattern too complex" })

rows.refuses("A pack's scripts in all", function(n)
  local init = 'require("a")require("b")'
  return t.world():mount(t.pack("p", { ["init.lua"] = init, ["a.lua"] = ("-"):rep(2 ^ 22),
    ["b.lua"] = ("-"):rep(n - 2 ^ 22 - #init) }))
end, { says = "b.lua:1: an untrusted pack's scripts may be 8 MiB in all", heavy = true })

rows.refuses("Their words and marks", function(n)
  return t.world():mount(t.file("p.lua", "return{" .. ("1,"):rep(n / 2 - 2) .. (n % 2 == 1 and "1,}" or "1}")))
end, { says = "a million words and marks", heavy = true })

rows.refuses("Curve keys in a pack's definitions, or other settings that take as long to read", function(n)
  return rows.mount(([[local module = fx.size_over_life(fx.curve { %s })
    local emitter = fx.emitter { modules = { %s } }
    for i = 1, %d do fx.effect { name = "e" .. i, emitters = { emitter } } end]])
    :format(times(64, "{ # / 64, 1 }"), times(16, "module"), n / 1024))
end, { says = 'too large, so pack "test" is disabled', margin = 1 / 3, heavy = true })

rows.case("A pack's images, at 4 bytes a pixel", function(most)
  local files, emitters, whole = { ["last.tga"] = rows.image(1, 1) }, {}, most / 4 / 8192 ^ 2
  for index = 1, whole do
    files[index .. ".tga"] = rows.image(8192, 8192)
    emitters[index] = ('render = fx.sprite { texture = "%d.tga" }'):format(index)
  end
  emitters[whole + 1] = '\nrender = fx.sprite { texture = "last.tga" }'
  local message = t.fails("images may be 512 MiB in all",
    t.world():mount(s.pack("p", effect_of(unpack(emitters)), nil, files)))
  t.contains(message, "init.lua:2: ") -- So those before it had loaded.
end, true)

rows.case("Lines printed at once; each step then allows 10 more", function(most)
  t.equal(t.world(("for i = 1, %d do print(i) end"):format(most)):warnings(), {})
  t.contains(h.only(t.world(("for i = 1, %d do print(i) end"):format(most + 1)):warnings()),
    'pack "test" prints too much')
  local world = t.world(s.module("update = function() for i = 1, 10 do print(i) end end"))
  world:play("e")
  t.advance(world, 3)
  for _, warning in ipairs(world:warnings()) do t.contains(warning, "JIT") end
end)

rows.refuses("An effect's `max`, summed over its emitters", function(n)
  return rows.mount(effect_of("max = 1000", "max = " .. n - 1000))
end)

rows.case("The memory for that", function(most)
  rows.edge(math.floor(0.999 * most / WIDE_BYTES), function(n) return rows.mount(s.module(WIDE, "max = " .. n)) end,
    ("and %d MiB"):format(most / 2 ^ 20), 3000)
end)

rows.refuses("An effect's prewarm: `max` × steps × (modules + 1)", function(n)
  return rows.mount(h.effect(times(19, "fx.drag(1)"), ("max = %d, prewarm = 1"):format(n / 60 / 20)))
end, { says = "at most 2000 million" })

-- What these effects reserve is never touched.
rows.case("The `max` of all such effects that are playing", function(most)
  local world = t.world(([[fx.effect { name = "e", emitters = { fx.ring_emitter { max = %d, lifetime = 1 } } }
    fx.effect { name = "one", emitters = { fx.emitter { max = 1 } } }
    fx.effect { name = "more", on_start = function() fx.play("one") end }]]):format(most / 8))
  local last
  for index = 1, 8 do
    last = assert(world:play("e"))
    if index == 4 then assert(world:play("more")) end
  end
  t.contains(h.only(world:errors()), ("%d particles and 2048 MiB in all before scripts"):format(most / 2))
  t.fails(("may reserve %d particles"):format(most), world:play("one"))
  last:kill()
  assert(world:play("one"))
end)

rows.case("The memory for those", function(most)
  local world = t.world(s.module(WIDE, ("max = %d"):format(math.floor(most / 64 / WIDE_BYTES / 64) * 64 - 64)))
  for _ = 1, 64 do assert(world:play("e")) end
  t.fails(("%d MiB in all"):format(most / 2 ^ 20), world:play("e"))
end)

rows.case("Effects alive that a pack's hooks have started", function(most)
  local world = t.world([[fx.effect { name = "idle", emitters = { fx.emitter { max = 1 } } }
    fx.effect { name = "e", params = { count = 0 },
      on_start = function(effect) for _ = 1, effect:get("count") do fx.play("idle") end end }]])
  for _, count in ipairs { most / 4, most / 4, most / 4, most / 4, 1 } do
    t.equal(world:errors(), {})
    world:step(0.01)
    world:play("e", { params = { count = count } }):kill()
  end
  t.contains(h.only(world:errors()), ("at most %d effects alive"):format(most))
  t.equal(world:stats().effects, most)
end)

rows.refuses("A pack's policy rules", function(n)
  return rows.mount(times(n, "fx.policy { can_detach = assert }", " "))
end)

rows.refuses("An object's fragments", function(n) return rows.mount(d.crate("", nil, n)) end)

rows.refuses("An object's `overrides`", function(n)
  return rows.mount(d.crate(("overrides = { %s }"):format(times(n, "p# = { health = 1 }"))))
end)

-- A mesh may read only so many, and a library that is missing is only a warning.
rows.refuses("Files that a pack's meshes name", function(n)
  local kinds = {}
  for index, files in ipairs { 1000, 1000, 1000, 1000, n - 4002, 2 } do
    local libraries = files - 1
    t.file(index .. ".obj", d.ROW .. times(libraries, ("mtllib %d_#.mtl"):format(index), "\n"))
    kinds[index] = ('fx.destructible { name = "k%d", fragments = "%d.obj" }'):format(index, index)
  end
  local world = assert(rows.mount(table.concat(kinds, " ")))
  for index = 1, #kinds do assert(world:warnings() and world:preload("k" .. index) and world:wait_for_assets()) end
  local warnings = table.concat(world:warnings(), "\n")
  return not warnings:find("in all") or nil, warnings
end, { heavy = true })

rows.in_c("The loaded meshes of all such packs", "tests/unit/meshes/mesh_loading_test.c", '"at most %d GiB"', 2 ^ 30)

-- Activates a scene of `n` actors with these keys.
local function crowd(n, keys)
  local world = t.world(d.crate() .. ([[fx.effect { name = "e", emitters = { fx.emitter { max = 1 } } }
    local row, all = {}, {}
    for i = 1, 256 do row[i] = { name = "a" .. i, position = { 2 * i, 0, 0 }, always_loaded = true, %s } end
    for i = 1, %d do all[i] = { name = "r" .. i, scene = "row", position = { 0, 0, 2 * i } } end
    for i = 1, %d do table.insert(all, row[i]) end
    fx.scene { name = "row", actors = row }
    fx.scene { name = "s", actors = all }]]):format(keys, n / 256, n % 256))
  assert(world:load_scene("s"))
  world:wait_for_assets()
  local stats = world:stats()
  return stats.effects + stats.objects == n or nil, world:errors()[1]
end

rows.refuses("Effects that such packs' scenes run", function(n) return crowd(n, 'effect = "e"') end)

rows.refuses("Activated objects, for such a scene to place another", function(n)
  return crowd(n, 'destructible = "crate"')
end, { heavy = true })

rows.refuses("Settings and keys read for a scene's default `bounds`, again for each set of `params`", function(n)
  local world = t.world(([[local module = fx.size_over_life(fx.curve { %s })
    fx.effect { name = "e", params = { p = 0 }, emitters = { fx.emitter { modules = { %s } } } }
    local actors = {}
    for i = 1, %d do actors[i] = { name = "a" .. i, effect = "e", params = { p = i } } end
    fx.scene { name = "s", actors = actors }]]):format(times(64, "{ # / 64, 1 }"), times(64, "module"), n / 64 / 64))
  return world:load_scene("s")
end, { heavy = true })

rows.run("Sandbox", ...)
