-- Draws the sprites and quads of a draw list, and those of ring emitters, as docs/rendering.md describes.
-- It leaves out strips and meshes, and a style's hue, soft edges and mixing of frames.
local ffi = require("ffi")
local C = require("tephra.host").C

local painter = {}

local BATCH = 4096 -- quads
local CORNERS = { { -0.5, -0.5 }, { 0.5, -0.5 }, { 0.5, 0.5 }, { -0.5, -0.5 }, { 0.5, 0.5 }, { -0.5, 0.5 } }
local BLENDS = {
  [C.TEPHRA_BLEND_ALPHA] = { "alpha", "alphamultiply" },
  [C.TEPHRA_BLEND_ADDITIVE] = { "add", "alphamultiply" },
  [C.TEPHRA_BLEND_PREMULTIPLIED] = { "alpha", "premultiplied" },
  [C.TEPHRA_BLEND_OPAQUE] = { "replace", "premultiplied" },
}
local PLAIN = { tint = { r = 1, g = 1, b = 1, a = 1 }, columns = 1, rows = 1 }

-- The colour is an attribute of its own, because LÖVE would take VertexColor to be sRGB.
local shader = love.graphics.newShader([[
  varying vec4 paint;
  #ifdef VERTEX
  uniform mat4 view_projection;
  attribute vec4 Paint;
  vec4 position(mat4 unused, vec4 vertex) { paint = Paint; return view_projection * vertex; }
  #else
  uniform float least_alpha;
  vec4 effect(vec4 unused, Image image, vec2 uv, vec2 pixel) {
    vec4 color = Texel(image, uv) * paint;
    if (color.a < least_alpha) discard;
    return color;
  }
  #endif
]])

local Vertex = ffi.typeof("struct { float position[3], u, v, r, g, b, a; }")
local bytes = love.data.newByteData(BATCH * #CORNERS * ffi.sizeof(Vertex))
local vertices = ffi.cast(ffi.typeof("$ *", Vertex), bytes:getFFIPointer())
local mesh = love.graphics.newMesh(
  { { "VertexPosition", "float", 3 }, { "VertexTexCoord", "float", 2 }, { "Paint", "float", 4 } },
  BATCH * #CORNERS, "triangles", "stream")
local count = 0 -- of vertices that wait

local textures = {} -- by slot
---@type any, any
local sprite, quad = ffi.new("tephra_sprite"), ffi.new("tephra_quad")

---@param image any A tephra_image.
local function texture_of(image)
  local kept = textures[image.slot]
  if not kept or kept.revision ~= image.revision then
    local pixels = ffi.string(image.pixels, image.width * image.height * 4)
    local data = love.image.newImageData(image.width, image.height, "rgba8", pixels)
    kept = { revision = image.revision, texture = love.graphics.newImage(data, { mipmaps = true }) }
    textures[image.slot] = kept
  end
  return kept.texture
end

local function flush()
  if count == 0 then return end
  mesh:setVertices(bytes, 1, count)
  mesh:setDrawRange(1, count)
  love.graphics.draw(mesh)
  count = 0
end

---@param from any A tephra_quad.
---@param style any
local function add_quad(from, style)
  if count == BATCH * #CORNERS then flush() end
  local half, tint, cell = C.tephra_half_to_float, style.tint, math.floor(from.frame)
  local r, g, b, a = half(from.color[0]), half(from.color[1]), half(from.color[2]), half(from.color[3])
  for _, corner in ipairs(CORNERS) do
    local vertex, x, y = vertices[count], corner[1], corner[2]
    for axis = 0, 2 do vertex.position[axis] = from.position[axis] + from.right[axis] * x + from.up[axis] * y end
    vertex.u = (cell % style.columns + 0.5 + x) / style.columns
    vertex.v = (math.floor(cell / style.columns) + 0.5 - y) / style.rows
    vertex.r, vertex.g, vertex.b, vertex.a = r * tint.r, g * tint.g, b * tint.b, a * tint.a
    count = count + 1
  end
end

---@param from any A tephra_sprite.
---@param list any
---@param style any
local function add_sprite(from, list, style)
  local cos, sin = math.cos(from.rotation), math.sin(from.rotation)
  local right, up = ffi.cast("const float *", list.right), ffi.cast("const float *", list.up)
  for axis = 0, 2 do
    quad.right[axis] = (right[axis] * cos + up[axis] * sin) * from.size[0]
    quad.up[axis] = (up[axis] * cos - right[axis] * sin) * from.size[1]
  end
  quad.position, quad.color, quad.frame = from.position, from.color, 0
  add_quad(quad, style)
end

---@param item any A tephra_draw_item.
---@param list any
---@param style any
local function add_item(item, list, style)
  if item.kind == C.TEPHRA_DRAW_SPRITES then
    local first = ffi.cast("const char *", list.vertices) + item.offset
    for index = 0, item.count - 1 do
      local instance = first + index * item.stride
      if item.layout == C.TEPHRA_LAYOUT_SPRITE then
        add_sprite(ffi.cast("const tephra_sprite *", instance), list, style)
      elseif item.layout == C.TEPHRA_LAYOUT_QUAD then
        add_quad(ffi.cast("const tephra_quad *", instance), style)
      end
    end
  elseif item.kind == C.TEPHRA_DRAW_RING then
    for index = tonumber(item.ring.expired), tonumber(item.ring.written) - 1 do
      if item.layout == C.TEPHRA_LAYOUT_RING_PARTICLE then
        if C.tephra_ring_sprite(item.ring, index, sprite) then add_sprite(sprite, list, style) end
      elseif item.layout == C.TEPHRA_LAYOUT_RING_QUAD then
        if C.tephra_ring_quad(item.ring, index, quad) then add_quad(quad, style) end
      end
    end
  end
end

---@param list any A tephra_draw_list.
function painter.draw(list)
  local matrix = {}
  for index = 1, 16 do matrix[index] = list.view_projection[index - 1] end
  love.graphics.push("all")
  love.graphics.setShader(shader)
  shader:send("view_projection", "column", matrix)
  for index = 0, list.item_count - 1 do
    local item = list.items[index]
    local material = item.material
    love.graphics.setBlendMode(unpack(BLENDS[material.blend]))
    shader:send("least_alpha", material.blend == C.TEPHRA_BLEND_OPAQUE and 0.5 or 0)
    mesh:setTexture(texture_of(material.image))
    add_item(item, list, material.style ~= nil and material.style or PLAIN)
    flush()
  end
  love.graphics.pop()
end

return painter
