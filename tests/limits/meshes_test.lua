local rows = require("rows")
local d = require("destruction_helpers")
local ffi = require("ffi")
local t = require("harness")
local C = require("tephra.host").C

local times = rows.times
local TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

local function last_error(world) return ffi.string(C.tephra_world_last_error(world:pointer())) end

local function fracture(world, mesh, pieces)
  local desc = ffi.new("tephra_fracture_desc")
  C.tephra_fracture_desc_init(desc, ffi.sizeof(desc))
  desc.pieces = pieces
  return C.tephra_mesh_fracture(world:pointer(), mesh, desc)
end

-- Reads a mesh file, and cuts it if `pieces` is given.
local function read(path, pieces)
  local world, desc = t.world(), ffi.new("tephra_mesh_desc")
  C.tephra_mesh_desc_init(desc, ffi.sizeof(desc))
  desc.path = path
  local mesh = C.tephra_mesh_open(world:pointer(), desc)
  local done = C.tephra_mesh_read(world:pointer(), pieces and fracture(world, mesh, pieces) or mesh) ~= nil
  local message = last_error(world)
  world:errors()
  world:destroy()
  if not done then t.contains(message, path:match("[^/]*$")) end
  return done or nil, message
end

local function obj(text, pieces) return read(t.file("a.obj", text), pieces) end

-- One triangle, with other `members` in front: of two that share a name, the first counts.
local function gltf(members)
  t.file("a.bin", ffi.string(ffi.new("float[9]", 0, 0, 0, 1, 0, 0, 0, 1, 0), 36))
  return read(t.file("a.gltf", "{" .. members .. [[, "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "byteLength": 36, "uri": "a.bin" }] }]]))
end

-- That triangle, and a primitive for each count of indices. An accessor with no buffer is all zeros.
local function indexed(...)
  local accessors, primitives = "", ""
  for index, count in ipairs { ... } do
    accessors = accessors .. (', { "componentType": 5121, "count": %d, "type": "SCALAR" }'):format(count)
    primitives = primitives .. (', { "attributes": { "POSITION": 0 }, "indices": %d }'):format(index)
  end
  return gltf(([["meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }%s] }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }%s] ]])
    :format(primitives, accessors))
end

rows.refuses("Triangles in a mesh, each instance counted", function(n) return indexed(3 * (n - 1)) end,
  { heavy = true })

rows.case("Triangles in a mesh, each instance counted", function(most)
  local fan = "f" .. (" 1"):rep(1026) .. "\n"
  t.fails(("%d triangles"):format(most), obj(TRIANGLE .. fan:rep(most / 1024) .. "f 1 2 3"))
end, true)

rows.case("Elements of a glTF accessor", function(most)
  t.fails("triangles", indexed(most)) -- The accessor passes, and with the first triangle makes one too many.
  t.fails(("the limit of %d"):format(most), indexed(most + 1))
end)

rows.case("Parts of a mesh, and so fragments of an object", function(most)
  local apart = "o p#\nv #0 0 0\nv #1 0 0\nv #0 1 0\nf -1 -2 -3"
  rows.edge(most, function(n) return obj(times(n, apart, "\n")) end)
  rows.edge(most, function(n)
    return gltf(('"nodes": [%s]'):format(times(n, '{ "mesh": 0, "translation": [#0, 0, 0] }')))
  end)
  rows.edge(most, function(n) return rows.mount(d.crate("", nil, n), { trusted = true }) end)
end)

rows.refuses("Materials in a mesh file", function(n) return gltf(('"materials": [%s]'):format(times(n, "{}"))) end)
rows.refuses("Materials in a mesh file", function(n) return obj(TRIANGLE .. times(n, "usemtl m#\nf 1 2 3", "\n")) end)

rows.refuses("A coordinate in a mesh", function(n)
  return obj(("v %.0f 0 0\nv 0 1e8 0\nv 0 0 1e8\nf 1 2 3"):format(n))
end, { says = "1e9", step = 64 })

rows.case("A name or a path in a mesh file", function(most)
  rows.edge(most, function(n) return obj(TRIANGLE .. "o " .. ("n"):rep(n) .. "\nf 1 2 3") end)
  rows.edge(most, function(n) return gltf(('"nodes": [{ "mesh": 0, "name": "%s" }]'):format(("n"):rep(n))) end)
end)

rows.refuses("Files that a mesh reads", function(n)
  return obj(TRIANGLE .. "f 1 2 3\n" .. times(n - 1, "mtllib #.mtl", "\n"))
end)

-- A glTF file that reads a triangle from buffers of these sizes.
local function buffered(...)
  local buffers, views, accessors, primitives = {}, {}, {}, {}
  for index, size in ipairs { ... } do
    rows.sparse(index .. ".bin", ffi.string(ffi.new("float[9]", 0, 0, 0, 1, 0, 0, 0, 1, 0), 36), size)
    buffers[index] = ('{ "byteLength": 36, "uri": "%d.bin" }'):format(index)
    views[index] = ('{ "buffer": %d, "byteLength": 36 }'):format(index - 1)
    accessors[index] = ('{ "bufferView": %d, "componentType": 5126, "count": 3, "type": "VEC3" }'):format(index - 1)
    primitives[index] = ('{ "attributes": { "POSITION": %d } }'):format(index - 1)
  end
  return gltf(('"buffers": [%s], "bufferViews": [%s], "accessors": [%s], "meshes": [{ "primitives": [%s] }]'):format(
    table.concat(buffers, ","), table.concat(views, ","), table.concat(accessors, ","), table.concat(primitives, ",")))
end

rows.refuses("One of those files", buffered, { heavy = true })

rows.case("All of those files", function(most)
  assert(buffered(99, 99))
  local text = #t.read(t.path("a.gltf"))
  rows.edge(most, function(n) return buffered(most / 2, n - most / 2 - text) end, "512 MiB")
end, true)

rows.refuses("A mesh's images, at 4 bytes a pixel", function(n)
  local library, faces, left = "", "", n / 4
  for index = 1, math.ceil(left / 8192 ^ 2) do
    t.file(index .. ".tga", left >= 8192 ^ 2 and rows.image(8192, 8192) or rows.image(left, 1))
    library, faces = library .. ("newmtl %d\nmap_Kd %d.tga\n"):format(index, index), faces .. "f 1 2 3\n"
    faces, left = faces .. ("usemtl %d\nf 1 2 3\n"):format(index), left - 8192 ^ 2
  end
  t.file("a.mtl", library)
  return obj("mtllib a.mtl\n" .. TRIANGLE .. faces)
end, { says = "512 MiB", step = 4, heavy = true })

rows.refuses("Nodes in a glTF file", function(n)
  return gltf('"nodes": [{ "mesh": 0 }' .. (", {}"):rep(n - 1) .. "]")
end)

rows.refuses("Values inside a JSON file", function(n)
  assert(gltf('"extras": [true]'))
  local values = select(2, t.read(t.path("a.gltf")):gsub("[[{,]", "")) -- One follows each of these.
  return gltf('"extras": [true' .. (",true"):rep(n - values) .. "]")
end, { heavy = true })

rows.refuses("Members of a JSON object", function(n) return gltf(('"extras": { %s }'):format(times(n, '"m#": 0'))) end)
rows.refuses("Depth of a JSON file", function(n) return gltf('"extras": ' .. ("["):rep(n - 1) .. ("]"):rep(n - 1)) end)

local function circle(corners, y)
  local lines = {}
  for index = 1, corners do
    local angle = 2 * math.pi * index / corners
    lines[index] = ("v %.9g %g %.9g\n"):format(math.cos(angle), y, math.sin(angle))
  end
  return table.concat(lines)
end

-- A circle would have dents, once rounded. This has whole numbers, and no two sides of the same slope.
rows.refuses("Corners of an OBJ face; some thousands if it is concave", function(n)
  local sides, lines, x, y = {}, {}, 0, 0
  local function is_coprime(a, b) return b == 1 or b > 1 and is_coprime(b, a % b) end
  for a = 1, 170 do
    for b = 1, 170 do sides[#sides + 1] = #sides < n / 4 and is_coprime(a, b) and { a, b } or nil end
  end
  table.sort(sides, function(p, q) return p[2] * q[1] < q[2] * p[1] end)
  for _ = 1, 4 do
    for _, side in ipairs(sides) do
      x, y, side[1], side[2] = x + side[1], y + side[2], -side[2], side[1]
      lines[#lines + 1] = ("v %d %d 0\n"):format(x, y)
    end
  end
  return obj(table.concat(lines) .. "f " .. times(n, "#", " "))
end, { heavy = true })

rows.case("Warnings about one mesh file", function(most)
  for over = 0, 1 do
    t.file("a.obj", d.ROW .. times(most + over, "mtllib #.mtl", "\n"))
    local world = t.world('fx.destructible { name = "k", fragments = "a.obj" }')
    assert(world:preload("k") and world:wait_for_assets())
    local warnings = world:warnings()
    t.equal(#warnings, most + over)
    t.contains(warnings[most + over], over == 0 and most .. ".mtl" or "has more warnings")
  end
end)

rows.refuses("`mtllib` names in an OBJ file", function(n)
  t.file("a.mtl", "")
  return obj(TRIANGLE .. "f 1 2 3\n" .. ("mtllib a.mtl\n"):rep(n))
end)

-- A tall spindle, so that the cut between two cells crosses each triangle of one of its halves.
rows.refuses("Triangles that one cut of a fracture crosses", function(n)
  local faces = {}
  for index = 1, n do
    faces[index] = ("f %d %d -1\nf %d %d -2\n"):format(index % n + 1, index, index, index % n + 1)
  end
  return obj(circle(n, 0) .. "v 0 -0.01 0\nv 0 100 0\n" .. table.concat(faces), 2)
end, { heavy = true })

rows.refuses("Fractures of a fracture, in C", function(n)
  local world = t.world()
  local mesh = C.tephra_mesh_box(world:pointer(), { 1, 1, 1 }, nil)
  for _ = 1, n do mesh = fracture(world, mesh, 1) end
  return mesh.generation ~= 0 or nil, last_error(world)
end)

rows.run("Meshes", ...)
