-- fx.destructible: its checks, its mesh files, patches and reloads.
local d = require("destruction_helpers")
local h = require("fx_helpers")
local m = require("mod_helpers")
local t = require("harness")
local zips = require("zips")

local function broken_mass(world, name)
  local object = assert(world:place(name or "thing"))
  assert(object:damage(1e6))
  local mass = d.mass(object)
  assert(object:remove())
  return mass
end

local THING = 'fx.destructible { name = "thing", fragments = "meshes/thing.obj", density = 1 }\n'

local function cubes(side, header)
  return (header or "") .. d.cubes { { "A", 0, 0, 0, side }, { "B", side, 0, 0, side } }
end

t.case("a mistake is refused with its file, line and cause", function()
  for keys, message in pairs {
    ["helth = 1"] = 'destructible "crate" has no setting "helth" (did you mean "health"?)',
    ["health = 'a'"] = 'destructible "crate": health must be a number, not "a"',
    ["health = 0"] = 'destructible "crate": health must be above 0',
    ["impulse = { radius = -1 }"] = "destructible \"crate\": the impulse's radius must be 0 or more",
    ["partial = { max_impulse = -1 }"] = 'destructible "crate": max_impulse must be 0 or more',
    ["partial = { suport = true }"] = 'destructible "crate": partial has no setting "suport"',
    ["fragment = { mass_scale = 0 }"] = "destructible \"crate\": a fragment's mass_scale must be",
    ["overrides = { A = { health = -1 } }"] = "destructible \"crate\": a fragment's health must be",
    ["overrides = { { health = 1 } }"] = 'destructible "crate": overrides[1] needs a name or a pattern',
    ["ending = 'fad'"] = 'destructible "crate": ending cannot be "fad" (did you mean "fade"?)',
    ["on_break = 1"] = 'destructible "crate": on_break must be a function',
    ["mesh = 'none.glb'"] = 'destructible "crate": mesh cannot be loaded: ',
    ["mesh = 'test.lua'"] = 'destructible "crate": mesh must be a .glb, .gltf or .obj file',
    ["mesh = fx.voronoi {}"] = 'destructible "crate": mesh must be a file or fx.box_mesh {...}, not fx.voronoi',
    ["mesh = fx.box_mesh { 1, 1 }"] = 'destructible "crate": fx.box_mesh size needs a number for z',
    ["mesh = fx.box_mesh { 1, 0, 1 }"] = 'destructible "crate": fx.box_mesh needs sides above 0',
    ["mesh = fx.box_mesh { 1, 1, 1, colour = '#fff' }"] = 'destructible "crate": fx.box_mesh has no setting "colour"',
    ["mesh = fx.box_mesh { size = 1, color = 'red' }"] = 'destructible "crate": fx.box_mesh: color must be a colour',
  } do
    local mesh = keys:find("^mesh") and "" or "mesh = fx.box_mesh { 1, 1, 1 },"
    h.refused("test.lua:3: " .. message, ('fx.destructible { name = "crate",\n%s\n%s,\n}'):format(mesh, keys))
  end
  h.refused("needs a mesh to cut", 'fx.destructible { name = "crate", fragments = fx.voronoi {} }')
  h.refused("needs a mesh, such as", 'fx.destructible { name = "crate" }')
  h.refused('fx.policy has no setting "can_detatch" (did you mean "can_detach"?)', "fx.policy { can_detatch = assert }")
  h.refused('test.lua:2: effect "crate" is already defined at', d.crate() .. m.effect("crate", 1))
end)

t.case("kinds with the same recipe share their meshes, and another seed cuts differently", function()
  local world = d.world(d.crate("", "a") .. d.crate("health = 5", "b")
    .. d.crate('fragments = fx.voronoi { seed = 2, inside = { color = "#f00", uv_scale = 2 } }', "c"))
  local a, b = assert(world:place("a")), assert(world:place("b"))
  assert(world:wait_for_assets())
  t.equal(world:stats().meshes_loaded, 2)
  local c = assert(world:place("c"))
  assert(a:damage(100) and b:damage(100) and c:damage(100))
  t.equal(a:fragments()[1].mass, b:fragments()[1].mass)
  t.truthy(a:fragments()[1].mass ~= c:fragments()[1].mass)
end)

local MATERIAL = "mtllib look.mtl\nusemtl paint\n"

local function painted(red)
  return {
    ["meshes/thing.obj"] = cubes(1, MATERIAL), ["meshes/look.mtl"] = "newmtl paint\nmap_Kd ../Paint.tga\n",
    ["paint.tga"] = m.image(red),
  }
end

---The red of the texture on the first mesh that the world draws.
local function drawn_red(world)
  assert(world:step(1 / 60) and world:wait_for_assets() and world:step(1 / 60))
  return (m.drawn_image(world))
end

t.case("a mesh and its side files come from a folder or a zip, in any letter case", function()
  local files = painted(9)
  local folder = m.pack("base", THING, nil, files)
  local entries = {}
  for name, bytes in pairs(files) do entries[#entries + 1] = { "base/" .. name, bytes } end
  for _, path in ipairs { folder, t.file("base.zip", zips.make(entries)) } do
    local world = m.mounted(path)
    assert(world:place("thing"))
    t.equal(drawn_red(world), 9)
    t.contains(h.only(world:warnings()), "differs in letter case")
    t.near(broken_mass(world), 2)
  end
end)

t.case("a box has a texture of its pack's", function()
  local world = m.mounted(m.pack("base", d.crate('mesh = fx.box_mesh { 1, 1, 1, texture = "a.tga" }'), nil,
    { ["a.tga"] = m.image(5) }))
  assert(world:place("crate"))
  t.equal(drawn_red(world), 5)
  t.file("base/a.tga", m.image(6))
  assert(world:reload())
  t.equal(drawn_red(world), 6)
end)

t.case("a saved mesh, material or texture reloads, and a saved script keeps the mesh", function()
  local world = m.mounted(m.pack("base", THING, nil, painted(1)))
  local thing = assert(world:place("thing"))
  assert(thing:damage(30))
  t.equal(drawn_red(world), 1)
  local _, revision = m.drawn_image(world)
  t.file("base/init.lua", m.FX .. THING .. m.effect("e", 1))
  assert(world:reload())
  t.equal({ drawn_red(world), select(2, m.drawn_image(world)) }, { 1, revision })
  t.file("base/paint.tga", m.image(2))
  assert(world:reload())
  t.equal(drawn_red(world), 2)
  t.file("base/other.tga", m.image(3))
  t.file("base/meshes/look.mtl", "newmtl paint\nmap_Kd ../other.tga\n")
  assert(world:reload())
  t.equal(drawn_red(world), 3)
  t.file("base/meshes/thing.obj", cubes(2, MATERIAL))
  assert(world:reload())
  t.near(broken_mass(world), 16, 1e-3)
  t.equal(thing:health(), 70)
end)

t.case("a broken save of a mesh is refused, and the last good one stays", function()
  local world = m.mounted(m.pack("base", THING, nil, { ["meshes/thing.obj"] = cubes(1) }))
  assert(world:preload("thing") and world:wait_for_assets())
  t.file("base/meshes/thing.obj", "v 0 0 0\nf 1 2 3\n")
  t.fails("thing.obj:2", world:reload())
  t.contains(h.only(world:errors()), "init.lua:1: ")
  assert(world:mount(t.script("", "other")))
  t.near(broken_mass(world), 2)
  t.file("base/meshes/thing.obj", cubes(3))
  assert(world:reload())
  t.near(broken_mass(world), 54, 1e-3)
end)

t.case("an override stands in for a mesh or one of its side files, until its pack goes", function()
  local world = m.mounted(m.pack("base", THING, nil, painted(1)))
  assert(world:place("thing"))
  t.equal(drawn_red(world), 1)
  assert(world:mount(m.pack("skin", 'fx.override("base:paint.tga", "p.tga")', '"base"', { ["p.tga"] = m.image(7) })))
  t.equal(drawn_red(world), 7)
  t.file("skin/p.tga", m.image(8))
  assert(world:reload())
  t.equal(drawn_red(world), 8)
  assert(world:unmount("skin"))
  t.equal(drawn_red(world), 1)
  local big = m.pack("big", 'fx.override("base:meshes/thing.obj", "b.obj")', '"base"', { ["b.obj"] = cubes(2) })
  assert(world:mount(big))
  t.near(broken_mass(world), 16, 1e-3)
end)

t.case("patches find defaults, keep the owner's paths, and add their own", function()
  local world = m.mounted {
    m.pack("base", THING .. d.crate() .. m.effect("fire", 1), nil, { ["meshes/thing.obj"] = cubes(1) }),
    m.pack("mod", [[
      fx.patch_all("destructible", function(def) def.health, def.density = def.health * 2, def.density * 3 end)
      fx.patch("base:crate", function(def) def.mesh, def.fragments.pieces = "own.obj", 5 end)]], nil,
      { ["own.obj"] = d.cubes { { "A", 0, 0, 0, 2 } } }),
  }
  t.near(broken_mass(world), 6, 1e-3)
  local crate = assert(world:place("crate"))
  t.equal(crate:health(), 200)
  assert(crate:damage(200))
  t.near({ #crate:fragments(), d.mass(crate) }, { 5, 24000 }, 1)
  t.equal({ #world:patches(), world:patches()[1].kind }, { 3, "destructible" })
  assert(world:unmount("mod"))
  t.near(broken_mass(world), 2)
end)

t.case("re-fracturing keeps health and whether it is broken, and resets the pieces with a warning", function()
  local function source(pieces)
    return d.crate("partial = { radius = 9 }, fragment = { health = 1, only_on_full_destruction = false }", nil, pieces)
  end
  local world = d.world(source(4))
  local hurt, broken = assert(world:place("crate")), assert(world:place("crate", { position = { 9, 0, 0 } }))
  assert(hurt:damage(40) and broken:damage(100))
  t.script(source(12))
  assert(world:reload() and world:step(1 / 60) and world:wait_for_assets() and world:step(1 / 60))
  t.equal({ hurt:health(), #hurt:fragments(), d.loose(hurt), broken:state() }, { 60, 12, "", "broken" })
  t.contains(world:warnings()[1], "test:crate")
end)

t.run(...)
