-- Shared by the tests of dependencies, patches and reloading.
local ffi = require("ffi")
local host = require("tephra.host")
local t = require("harness")

local helpers = {}

helpers.FX = 'local fx = require("tephra") '

---Writes a folder pack, with `fx` required in its init.lua. `depends` is the inside of that JSON list.
function helpers.pack(name, source, depends, files)
  files = files or {}
  files["init.lua"] = helpers.FX .. (source or "")
  files["pack.json"] = files["pack.json"]
    or ('{ "name": "%s", "version": "1.2.0",\n"depends": [%s] }'):format(name, depends or "")
  return t.pack(name, files)
end

---Source for an effect whose emitter "flame" spawns `rate` immortal particles a second.
function helpers.effect(name, rate, modules, extra)
  return ('fx.effect { name = "%s", emitters = { fx.emitter { name = "flame", rate = %s, modules = { %s }, %s } } }\n')
    :format(name, rate, modules or "", extra or "")
end

function helpers.mounted(paths, options)
  local world = t.world(nil, options)
  assert(world:mount(paths))
  return world
end

---The loaded packs' names, as "a b c".
function helpers.order(world)
  local names = {}
  for index, pack in ipairs(world:packs()) do names[index] = pack.name end
  return table.concat(names, " ")
end

---Births in the next second, of an effect or of a new play of that name.
function helpers.rate(world, effect)
  local playing = type(effect) == "string" and assert(world:play(effect)) or effect
  local before = playing:count()
  t.advance(world, 1, 4)
  local births = playing:count() - before
  if playing ~= effect then playing:kill() end
  return births
end

---An uncompressed 1 by 1 TGA.
function helpers.image(red)
  return "\0\0\2" .. ("\0"):rep(9) .. "\1\0\1\0\24\0" .. string.char(0, 0, red)
end

---The red and the revision of the first texture that the world draws.
function helpers.drawn_image(world)
  local C, view = host.C, ffi.new("tephra_view")
  C.tephra_view_init(view, ffi.sizeof(view))
  C.tephra_view_look_at(view, { 0, 0, 8 }, { 0, 0, 0 }, 1, 1, 0.1, 100)
  local list = C.tephra_world_draw_list(world:pointer(), view)
  assert(list.item_count > 0, "nothing is drawn")
  local image = list.items[0].material.image
  return image.pixels[0], image.revision
end

return helpers
