local rows = require("rows")
local d = require("destruction_helpers")
local ffi = require("ffi")
local h = require("fx_helpers")
local t = require("harness")
local C = require("tephra.host").C

local function drawn_as(render, keys, modules)
  return rows.mount(h.effect(modules or "", ("%s, render = %s"):format(keys or "max = 1", render)), { trusted = true })
end

local function draw_list(world)
  local view = ffi.new("tephra_view")
  C.tephra_view_init(view, ffi.sizeof(view))
  C.tephra_view_look_at(view, { 0, 0, 10 }, { 0, 0, 0 }, 1, 1, 0.1, 100)
  return C.tephra_world_draw_list(world:pointer(), view)
end

local function instances(world)
  local list, count = draw_list(world), 0
  for index = 0, list.item_count - 1 do count = count + list.items[index].count end
  return count
end

for _, case in ipairs {
  { "A flipbook's `columns` or `rows`", 'fx.sprite { texture = "a.tga", flipbook = { columns = %d } }' },
  { "A flipbook's `columns` or `rows`", 'fx.sprite { texture = "a.tga", flipbook = { rows = %d } }' },
  { "A trail's `segments`", "fx.trail { segments = %d }" },
  { "A trail's `seconds`", "fx.trail { seconds = %d }" },
  { "A beam's `segments`", "fx.beam { to = { 1, 0, 0 }, segments = %d }" },
  { "A beam's `forks`", "fx.beam { to = { 1, 0, 0 }, forks = %d }" },
} do
  rows.refuses(case[1], function(n)
    t.file("a.tga", rows.image(257, 257))
    return drawn_as(case[2]:format(n))
  end)
end

rows.refuses("A texture's side", function(n)
  t.file("a.tga", rows.image(n, 1))
  return drawn_as('fx.sprite { texture = "a.tga" }')
end)

rows.case("An emitter's `max` times its `segments`, with those of forks; 1 for a ribbon or a mesh", function(most)
  for render, segments in pairs { ["fx.ribbon {}"] = 1, ["fx.trail { segments = 16 }"] = 16 } do
    rows.edge(most / segments, function(n) return drawn_as(render, "max = " .. n) end)
  end
end)

rows.case("A colour's red, green or blue", function(most)
  for _, red in ipairs { most, most + 16, 1e30 } do -- The second would round to a half float's infinity.
    local world = t.world(h.effect(("fx.color { %.0f, 0, 0 }"):format(red)))
    assert(world:play("e") and world:step(0.01))
    local half = ffi.cast("const tephra_sprite *", draw_list(world).vertices).color[0]
    t.equal((1 + half % 1024 / 1024) * 2 ^ (math.floor(half / 1024) - 15), most)
  end
end)

rows.case("Segments that arcs add to one ribbon", function(most)
  local function segments(turn)
    local world = assert(drawn_as("fx.ribbon { from = { 1, 0, 0 }, to = { 2, 0, 0 }, attached = false }", "rate = 60"))
    local blade = assert(world:play("e"))
    for frame = 1, 200 do assert(blade:move(nil, { roll = frame * turn }) and world:step(1 / 60)) end
    return instances(world)
  end
  t.equal(segments(math.pi / 2) - segments(0.001), most) -- A segment for each 3 degrees would add 5,771.
end)

rows.case("Triangles of one emitter's mesh particles", function(most)
  local faces = 4096
  t.file("a.obj", d.cubes { { "A", 0, 0, 0 } } .. ("f 1 2 3\n"):rep(faces - 12))
  for over = 0, 1 do
    local count = most / faces + over
    local world = assert(drawn_as('fx.mesh { mesh = "a.obj" }',
      ("max = 9999, bursts = { { count = %d } }"):format(count)))
    assert(world:play("e") and world:wait_for_assets() and world:step(0.01))
    t.equal(instances(world), most / faces)
  end
end)

rows.run("Drawing", ...)
