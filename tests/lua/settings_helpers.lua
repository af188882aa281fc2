-- Shared by the tests of settings files.
local t = require("harness")

local helpers = {}

helpers.SAMPLES = { "course_20", "course_20_misnamed_duration", "course_21", "course_22", "xna" }

---A TGA file of one pixel.
helpers.IMAGE = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\24\0abc"

function helpers.sample(name)
  local file = assert(io.open(("%stests/lua/settings/%s.xml"):format(t.root, name), "rb"))
  local text = file:read("*a")
  file:close()
  return (text:gsub("\r", ""))
end

---Replaces plain text, which must be there.
function helpers.edit(text, old, new)
  local first, last = text:find(old, 1, true)
  return text:sub(1, assert(first, old) - 1) .. new .. text:sub(last + 1)
end

---A sample in which one element is replaced by `new`.
function helpers.with(name, element, new)
  local text = helpers.sample(name)
  local old = text:match(("<%s>.-</%s>"):format(element, element)) or text:match(("<%s .-/>"):format(element))
  return helpers.edit(text, old, new)
end

---Mounts `text` as the lone file Fire.xml, and plays it. Also returns the warnings that are not about its texture.
function helpers.play(text)
  local world, warnings = t.world(), {}
  assert(world:mount(t.file("Fire.xml", text)))
  for _, warning in ipairs(world:warnings()) do
    if not warning:find("is missing, so the default sprite") then warnings[#warnings + 1] = warning end
  end
  return world, assert(world:play("Fire")), warnings
end

return helpers
