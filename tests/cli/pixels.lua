-- Reads a PNG file of the case's folder on any system: a world decodes it, as it would a texture.
local ffi = require("ffi")
local t = require("harness")
local C = require("tephra.host").C

---Returns RGBA bytes, top row first.
return function(path)
  local world = t.world(([[fx.effect { name = "e", emitters = { fx.emitter { bursts = { { count = 1 } },
    render = fx.sprite { texture = "%s" } } } }]]):format(path:match("[^/]*$")))
  assert(world:play("e") and world:step(0.1))
  local view = ffi.new("tephra_view")
  C.tephra_view_init(view, ffi.sizeof(view))
  C.tephra_view_look_at(view, { 0, 0, 5 }, { 0, 0, 0 }, 1, 1, 0.1, 100)
  local image = C.tephra_world_draw_list(world:pointer(), view).items[0].material.image
  return ffi.string(image.pixels, image.width * image.height * 4)
end
