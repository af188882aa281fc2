-- The read-only views that destruction's hooks are given. bindings/lua/subjects.c has their fields.
local native = require("tephra.fx.native")
local vectors = require("tephra.fx.vectors")

local subjects = {}

local _, hit, fragment, object = native.make_views(vectors.library("vec3").new, vectors.library("vec4").new)
subjects.hit, subjects.fragment = hit, fragment

---@param value any
---@return boolean placed Whether it stands for one object, as what a destructible's own hooks are given does.
function subjects.is_object(value)
  return type(value) == "userdata" and value ~= object and debug.getmetatable(value) == debug.getmetatable(object)
end

return subjects
