-- Which actor goes to which cell.
local t = require("harness")
local s = require("scene_helpers")

local function cell_names(source) return s.field(s.world(source), "name") end

t.case("a box's level and coordinates follow from its longest side and its centre", function()
  t.equal(cell_names([[
    local function span(name, from, to)
      return dot(name, 0, { bounds = { min = { from, 0, 0 }, max = { to, 1, 1 } } })
    end
    fx.scene { name = "s", actors = {
      span("a", -2, -1), span("b", 64, 192), span("c", -6, 134), span("d", 0, 257), span("e", 0, 256),
      span("f", 0, 128.0000001), dot("g", 128), dot("h", 127.9999999), dot("i", { -128, -128.5, 1e12 }),
      dot("j", 100000.1, { bounds = { min = { -64, 0, 0 }, max = { 64, 0, 0 } } }),
    } }]]), {
    a = "main_-1_0_0_0", b = "main_1_0_0_0", c = "main_0_0_0_1", d = "main_0_0_0_2", e = "main_0_0_0_1",
    f = "main_0_0_0_1", g = "main_1_0_0_0", h = "main_0_0_0_0", i = "main_-1_-2_7812500000_0", j = "main_781_0_0_0",
  })
end)

t.case("random boxes land where the formula says, and cells fit their content", function()
  local boxes, rows = {}, {}
  math.randomseed(7)
  for index = 1, 300 do
    local box = { min = {}, max = {} }
    for axis = 1, 3 do
      box.min[axis] = math.random(-3000, 3000) / 8
      box.max[axis] = box.min[axis] + math.floor(2 ^ (math.random() * 12)) / 8
    end
    boxes["a" .. index] = box
    rows[index] = ('dot("a%d", 0, { grid = "g", bounds = { min = { %s }, max = { %s } } })'):format(
      index, table.concat(box.min, ","), table.concat(box.max, ","))
  end
  local world = s.world('fx.scene { name = "s", grids = { g = { cell_size = 50 } }, actors = {'
    .. table.concat(rows, ",") .. "} }")
  local seen = 0
  for _, cell in ipairs(world:cells()) do
    local min, max = { 1e9, 1e9, 1e9 }, { -1e9, -1e9, -1e9 }
    for _, name in ipairs(cell.actors) do
      local box, longest, place = boxes[name], 0, {}
      for axis = 1, 3 do longest = math.max(longest, box.max[axis] - box.min[axis]) end
      local level = math.ceil(math.max(math.log(longest / 50, 2), 0))
      for axis = 1, 3 do
        place[axis] = math.floor((box.min[axis] + box.max[axis]) / 2 / (50 * 2 ^ level))
        min[axis], max[axis] = math.min(min[axis], box.min[axis]), math.max(max[axis], box.max[axis])
      end
      t.equal({ cell.x, cell.y, cell.z, cell.level }, { place[1], place[2], place[3], level }, name)
      seen = seen + 1
    end
    t.near(cell.bounds.min, min, 0)
    t.near(cell.bounds.max, max, 0)
  end
  t.equal(seen, 300)
end)

t.case("bounds default to the asset's, turned and scaled with the actor", function()
  local homes = s.homes(s.world([[
    fx.destructible { name = "wall", mesh = fx.box_mesh { 128, 2, 4 } }
    fx.effect { name = "fog", params = { size = { 300, 0, 10 } }, emitters = { fx.emitter { rate = 1, modules = {
      fx.lifetime(2), fx.box { size = fx.param("size") }, fx.velocity { 0, 3, 0 }, fx.gravity { 0, -1, 0 }, fx.size(2),
    } } } }
    fx.scene { name = "s", actors = {
      { name = "wall", destructible = "wall", position = { 1000, 0, 0 }, rotation = { yaw = math.pi / 2 } },
      { name = "big", destructible = "wall", position = { 2000, 0, 0 }, scale = 1.5 },
      { name = "fog", effect = "fog" },
      { name = "wisp", effect = "fog", params = { size = { 2, 0, 2 } }, position = { 0, 0, 500 } },
    } }]]))
  t.equal({ homes.wall.level, homes.big.level, homes.fog.level, homes.wisp.level }, { 0, 1, 2, 0 })
  t.near(homes.wall.bounds.min, { 998, -1, -64 }, 0)
  t.near(homes.fog.bounds.min, { -151, -3, -6 }, 0)
  t.near(homes.fog.bounds.max, { 151, 7, 6 }, 0)
end)

t.case("an effect's default bounds hold its particles, under each shape and force", function()
  for _, modules in ipairs {
    "fx.line { from = { -30, 0, 5 }, to = { 10, 20, 5 } }",
    "fx.cone_shape { direction = { -1, 0, 0 }, height = 30, radius = 8, center = { 0, 9, 0 }, speed = 1 }",
    "fx.mesh_surface { mesh = fx.box_mesh { 20, 2, 2 }, scale = 2, center = { 0, 0, 7 }, speed = 1 }",
    "fx.wind { velocity = { 12, 0, -4 }, drag = 5, gust = 0.3 }, fx.gravity()",
    "fx.sphere { radius = 2 }, fx.vortex { speed = 6, lift = 8 }",
    "fx.attractor { center = { 10, 0, 0 }, strength = 40 }",
    "fx.sphere(), fx.attractor { strength = -10 }",
    "fx.orbit { center = { 10, 0, 0 }, speed = 3, outward = 2 }",
    "fx.sphere { radius = 5 }, fx.curl_noise { strength = 5 }",
  } do
    local world = s.world(([[fx.effect { name = "e", emitters = { fx.emitter { rate = 100, modules = {
      fx.lifetime(2), %s } } } } fx.scene { name = "s", actors = { { name = "a", effect = "e" } } }]]):format(modules))
    local bounds, effect, farthest = s.homes(world).a.bounds, world:play("e"), 0
    t.advance(world, 3)
    for _, particle in ipairs(effect:particles()) do
      for axis, at in pairs { x = particle.position.x, y = particle.position.y, z = particle.position.z } do
        t.between(at, bounds.min[axis], bounds.max[axis], modules)
        farthest = math.max(farthest, math.abs(at))
      end
    end
    t.between(bounds.max.x - bounds.min.x, 0, 5 * farthest, modules)
  end
end)

t.case("a sub-emitter's default bounds start wherever its parent's particles get to", function()
  local homes = s.homes(s.world([[fx.effect { name = "e", emitters = {
    fx.emitter { name = "spark", modules = { fx.lifetime(1), fx.velocity { 10, 0, 0 }, fx.size(0) } },
    fx.emitter { rate = 1, modules = { fx.lifetime(2), fx.velocity { 3, 40, 0 }, fx.size(0) },
      triggers = { { on = "death", emit = "spark" }, { on = "birth", event = "launch" } } },
  } } fx.scene { name = "s", actors = { { name = "a", effect = "e" } } }]]))
  t.near(homes.a.bounds.min, { 0, 0, 0 }, 0)
  t.near(homes.a.bounds.max, { 2 * 3 + 10, 2 * 40, 0 }, 0)
end)

t.case("an untrusted scene cannot have a large effect measured without end", function()
  local world = t.world([[
    local function list(count, make) local items = {} for i = 1, count do items[i] = make(i) end return items end
    local curve = fx.curve(list(64, function(i) return { i / 64, i } end))
    local modules = list(32, function() return fx.drag(curve) end)
    fx.effect { name = "e", params = { p = 0 }, emitters = { fx.emitter { duration = 1, modules = modules } } }
    fx.scene { name = "one", actors = { { name = "a", effect = "e" } } }
    fx.scene { name = "row", actors = list(100, function(i)
      return { name = "n" .. i, scene = "one", overrides = { a = { params = { p = i } } } }
    end) }
    fx.scene { name = "s", actors = list(100, function(i) return { name = "n" .. i, scene = "row" } end) }]])
  assert(world:load_scene("row"))
  t.fails("needs bounds", world:load_scene("s"))
end)

t.case("actors that are nearly alike keep their own params, layers and grids", function()
  local world = s.world([[local actors = {}
    for i = 1, 3000 do
      actors[i] = { name = "a" .. i, effect = "e", params = { size = { i % 1500 + 1, 0, 0 } },
        grid = i % 7 == 0 and "g" or nil, layers = { i % 11 == 0 and "day" or "night" }, position = { 0, 0, 4096 * i } }
    end
    fx.effect { name = "e", params = { size = { 0, 0, 0 } }, emitters = { fx.emitter { modules = {
      fx.box { size = fx.param("size") } } } } }
    fx.scene { name = "s", grids = { g = {} }, layers = { day = "loaded", night = "loaded" }, actors = actors }]])
  local homes = s.homes(world)
  for i = 1, 3000 do
    local cell = homes["a" .. i]
    t.equal({ cell.bounds.max.x, cell.grid, cell.layers },
      { (i % 1500 + 2) / 2, i % 7 == 0 and "g" or "main", { i % 11 == 0 and "day" or "night" } })
  end
end)

t.case("a mesh file is measured when the scene loads, and is not kept", function()
  local world = t.world()
  assert(world:mount(t.pack("p", {
    ["a.obj"] = "v 0 0 0\nv 300 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    ["init.lua"] = [[local fx = require("tephra"); fx.destructible { name = "d", mesh = "a.obj" }
      fx.scene { name = "s", actors = { { name = "a", destructible = "d" } } }]],
  })))
  assert(world:load_scene("s"))
  t.equal(world:cells()[1].name, "main_0_0_0_2")
  assert(world:wait_for_assets())
  t.equal(world:stats().meshes_loaded, 0)
end)

t.case("each set of layers has a cell of its own, whatever their order", function()
  t.equal(cell_names([[fx.scene { name = "s", layers = { a = "loaded", b = "loaded" }, actors = {
    dot("none", 1), dot("a", 1, { layers = { "a" } }), dot("ab", 1, { layers = { "a", "b" } }),
    dot("ba", 1, { layers = { "b", "a", "b" } }), dot("sky", 1, { always_loaded = true }),
    dot("stars", 1, { always_loaded = true, layers = { "b" } }),
  } }]]), {
    none = "main_0_0_0_0", a = "main_0_0_0_0_a", ab = "main_0_0_0_0_a+b", ba = "main_0_0_0_0_a+b", sky = "persistent",
    stars = "persistent_b",
  })
end)

local FARM = [[
  fx.scene { name = "barn", actors = { dot("door", { 1, 0, 0 }, { effect = "fire" }), dot("hay", 2) } }
  fx.scene { name = "farm", actors = {
    dot("lamp", { 0, 0, -5 }),
    { name = "barn", scene = "barn", position = { 10, 0, 0 }, rotation = { yaw = math.pi / 2 },
      overrides = { door = { scale = 3, position = { 4, 0, 0 } } } },
  } }
]]

t.case("nested scenes compose their transforms and pass on layers and grids", function()
  local world = s.world(FARM .. [[fx.scene { name = "s", grids = { g = {} }, layers = { a = "activated" }, actors = {
    { name = "farm", scene = "farm", position = { 900, 0, 0 }, rotation = { yaw = math.pi / 2 }, scale = 2,
      layers = { "a" }, grid = "g" },
  } }]])
  t.equal(s.field(world, "name"),
    { ["farm/lamp"] = "g_6_0_0_0_a", ["farm/barn/door"] = "g_6_0_-1_0_a", ["farm/barn/hay"] = "g_7_0_-1_0_a" })
  t.near(s.homes(world)["farm/lamp"].bounds.min, { 890, 0, 0 }, 0)
  t.near(s.homes(world)["farm/barn/door"].bounds.min, { 892, 0, -20 }, 0)
end)

t.case("an override changes one instance, at any depth, and the outermost wins", function()
  local world = s.world(FARM .. [[fx.scene { name = "s", layers = { night = "activated" }, actors = {
    { name = "a", scene = "farm", overrides = { lamp = { layers = { "night" } }, ["barn/hay"] = { disabled = true },
      barn = { overrides = { door = { position = { 7, 0, 0 }, params = { rate = 10 } } } } } },
    { name = "b", scene = "farm", position = { 0, 200, 0 }, overrides = { lamp = { destructible = "crate" } } },
  } }]])
  local homes = s.homes(world)
  t.equal({ homes["a/lamp"].layers, homes["b/lamp"].layers, homes["a/barn/hay"] }, { { "night" }, {} })
  t.near(homes["a/barn/door"].bounds.min, { 10, 0, -7 }, 0)
  t.near(homes["b/barn/door"].bounds.min, { 0, 200, -5 }, 0)
  world:source()
  assert(world:wait_for_assets())
  t.equal(world:actor("b/lamp"):health(), 100)
  t.between(world:actor("a/barn/door"):count(), 4, 5)
  t.between(world:actor("b/barn/door"):count(), 49, 50)
end)

t.case("references make clusters, which are measured whole", function()
  t.equal(cell_names(FARM .. [[fx.scene { name = "s", actors = {
    dot("a", 0, { references = { "b" } }), dot("b", 100), dot("c", 300, { references = { "b", "c" } }),
    dot("sky", 5000, { always_loaded = true }), dot("kite", 9000, { references = { "sky" } }),
    { name = "x", scene = "farm", position = { 2000, 0, 10 } },
    dot("y", { 2200, 0, 10 }, { references = { "x/barn/hay" } }),
    { name = "z", scene = "barn", position = { 4000, 0, 0 }, references = { "kite" } },
    { name = "w", scene = "barn", position = { 6000, 0, 0 }, overrides = { hay = { references = { "sky" } } } },
  } }]]), {
    a = "main_0_0_0_2", b = "main_0_0_0_2", c = "main_0_0_0_2", sky = "persistent", kite = "persistent",
    ["x/lamp"] = "main_15_0_0_0", ["x/barn/door"] = "main_15_0_0_0",
    ["x/barn/hay"] = "main_8_0_0_1", y = "main_8_0_0_1",
    ["z/door"] = "persistent", ["z/hay"] = "persistent", ["w/door"] = "main_46_0_0_0", ["w/hay"] = "persistent",
  })
end)

t.case("dangling references and clusters that span grids or layers are reported with what was done", function()
  local world = s.world([[fx.scene { name = "s", grids = { far = { range = 900 } },
    layers = { a = "loaded", b = "loaded" }, actors = {
      { name = "lost", effect = "mark", references = { "gaet" } },
      dot("gate", 0, { grid = "far" }), dot("post", 0, { references = { "gate" } }),
      dot("a", 0, { layers = { "a" } }), dot("b", 0, { layers = { "b" }, references = { "a" } }),
      dot("c", 0), dot("d", 0, { layers = { "b" }, references = { "c" } }), dot("e", 0, { layers = { "bb" } }),
    } }]])
  local names, warnings = s.field(world, "name"), table.concat(world:warnings(), "\n")
  t.equal({ names.post, names.a, names.d }, { "far_0_0_0_0", "main_0_0_0_0_a+b", "main_0_0_0_0" })
  t.contains(warnings, 'test.lua:3: actor "lost" has a dangling reference to "gaet" (did you mean "gate"?): the')
  t.contains(warnings, 'actor "gate" is in a cluster with "post" that spans grids: it goes to grid "far"')
  t.contains(warnings, 'actor "a" is in a cluster with "b" that spans layers: it takes all their layers')
  t.contains(warnings, 'actor "c" is in a cluster with "d" that spans layers: one member has none')
  t.contains(warnings, 'actor "e" is on layer "bb", which no scene lists (did you mean "b"?)')
end)

local function refuses(part, source)
  local world = t.world(s.KINDS .. source)
  local message = t.fails(part, world:load_scene("s"))
  t.equal(world:cells(), {})
  return message
end

t.case("a scene that contains itself is an error", function()
  refuses('test.lua:2: scene "test:s" contains itself', [[fx.scene { name = "s", actors = {
    { name = "a", scene = "s" } } }]])
  refuses("test:a > test:b > test:a", [[
    for name, inner in pairs { s = "a", a = "b", b = "a" } do
      fx.scene { name = name, actors = { { name = "x", scene = inner } } }
    end]])
end)

t.case("what only loading can find is an error with the nearest name", function()
  refuses('test.lua:2: actor "a" cannot load: no grid is called "mian" (did you mean "main"?)', [[fx.scene { name = "s",
    actors = { { name = "a", effect = "mark", grid = "mian" } } }]])
  refuses('overrides "barn/dor", but scene "test:farm" has no such actor (did you mean "door"?)',
    FARM .. 'fx.scene { name = "s", actors = { { name = "a", scene = "farm", overrides = { ["barn/dor"] = {} } } } }')
  refuses('has no parameter "rat" (did you mean "rate"?)',
    'fx.scene { name = "s", actors = { { name = "a", effect = "fire", params = { rat = 1 } } } }')
  refuses('no effect is called "other:fire"',
    'fx.scene { name = "s", actors = { { name = "a", effect = "other:fire" } } }')
  t.fails('(did you mean "test:s"?)', t.world('fx.scene { name = "s" }'):load_scene("test:z"))
end)

t.case("nesting past the limits is refused before it unfolds", function()
  local function tower(levels, width, name)
    return ([[fx.scene { name = "0", actors = { dot("a", 0) } }
      for level = 1, %d do
        local actors = {}
        for i = 1, %d do actors[i] = { name = %q .. i, scene = tostring(level - 1) } end
        fx.scene { name = level == %d and "s" or tostring(level), actors = actors }
      end]]):format(levels, width, name or "", levels)
  end
  refuses("limit of 4194304 actors", tower(20, 100))
  refuses("limit of 32 levels", tower(32, 1))
  refuses("limit of 255 bytes", tower(5, 1, ("n"):rep(49)))
  t.equal(#s.world(tower(31, 1)):cells()[1].actors[1], 63)
  t.equal(#s.world(tower(2, 1, ("n"):rep(125))):cells()[1].actors[1], 255)
end)

t.case("a mistake in fx.scene names its file, its line and the nearest name", function()
  for actor, fault in pairs({
    ['{ name = "a", effect = "fire", postion = {} }'] =
      'actor "a" of scene "s" has no setting "postion" (did you mean "position"?)',
    ['{ name = "a", effect = "fier" }'] = 'effect cannot be "fier": there is none (did you mean "fire"?)',
    ['{ name = "a", effect = "crate" }'] = "which is made by fx.destructible",
    ['{ name = "a", effect = "fire", scene = "s" }'] = "scene cannot be given with `effect`",
    ['{ name = "a" }'] = "needs an `effect`, a `destructible` or a `scene`",
    ['{ effect = "fire" }'] = "name is missing",
    ['{ name = "a/b", effect = "fire" }'] = 'hold a "/"',
    ['{ name = "first", effect = "fire" }'] = "has the same name as another",
    ['{ name = "a", effect = "fire", position = { 0, 0 / 0, 0 } }'] = "position must be finite",
    ['{ name = "a", effect = "fire", layers = "night" }'] = "layers must be a list of names",
    ['{ name = "a", effect = "fire", bounds = { min = { 1, 0, 0 }, max = { 0, 0, 0 } } }'] = "has a min above its max",
    ['{ name = "a", scene = "s", overrides = { b = { layer = {} } } }'] = '(did you mean "layers"?)',
    ["7"] = "must be a table, not 7",
  }) do
    local source = s.KINDS .. 'fx.scene { name = "s", actors = {\n dot("first", 0),\n' .. actor .. "\n} }"
    t.contains(t.fails(fault, t.world():mount(t.script(source))), "test.lua:3: ")
  end
  t.fails('(did you mean "unloaded"?)',
    t.world():mount(t.script('fx.scene { name = "s", layers = { a = "unlaoded" } }')))
  t.fails("cell_size must be finite",
    t.world():mount(t.script('fx.scene { name = "s", grids = { a = { cell_size = 0 } } }')))
end)

t.case("a patch finds actors by name, and its own names are its pack's", function()
  local world = s.world('fx.scene { name = "s", actors = { dot("a", 0), dot("b", 200), dot("c", 400) } }')
  assert(world:mount(t.script([[
    fx.effect { name = "mark", emitters = { fx.emitter { rate = 4, modules = { fx.lifetime(1) } } } }
    fx.patch("test:s", function(def)
      def.actors.b = nil
      def.actors.c.position = { 0, 0, 130 }
      def.actors.d = { effect = "mark", always_loaded = true }
    end)]], "mod")))
  t.equal(s.field(world, "name"), { a = "main_0_0_0_0", c = "main_0_0_1_0", d = "persistent" })
  world:source()
  assert(world:wait_for_assets())
  t.equal(world:actor("a"):count(), 0)
  t.between(world:actor("d"):count(), 3, 4)
  assert(world:unmount("mod"))
  t.equal(s.field(world, "name"), { a = "main_0_0_0_0", b = "main_1_0_0_0", c = "main_3_0_0_0" })
end)

t.case("an untrusted pack may list 100,000 actors", function()
  local world = s.world([[
    local actors = {}
    for i = 0, 99999 do
      local position = { i % 400 * 32 + 1, 1, math.floor(i / 400) * 32 + 1 }
      actors[i + 1] = { name = "a" .. i, effect = "mark", position = position }
    end
    fx.scene { name = "s", actors = actors }]])
  t.equal(#world:cells(), 100 * 63)
end)

t.run(...)
