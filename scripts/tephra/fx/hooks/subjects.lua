-- The read-only views that destruction's hooks are given. bindings/lua/subjects.c has their fields.
local bytecode = require("tephra.fx.stages.bytecode")
local native = require("tephra.fx.native")
local vectors = require("tephra.fx.stages.vectors")

local subjects = {}

local keep = native.keep
local _, hit, fragment, object = native.make_views(vectors.library("vec3").new, vectors.library("vec4").new)
subjects.hit, subjects.fragment, subjects.object = hit, fragment, object

---@param value any
---@param view userdata
---@return boolean kept Whether it is a view of that sort which a script may keep.
function subjects.is_like(value, view)
  return type(value) == "userdata" and value ~= view and debug.getmetatable(value) == debug.getmetatable(view)
end

---All hooks share one view of each sort, which costs nothing but shows the next hook's subject once this one has
---returned. So only a function that does nothing with a view but read its fields may be given that one.
---@param fn function A hook or a rule.
---@param first integer With `last`, the positions of its arguments that are views.
---@param last integer
---@return function guarded `fn` itself if it can keep none of them.
function subjects.guard(fn, first, last)
  local kept = {}
  for position = first, last do kept[position] = not bytecode.fields_read(fn, position) or nil end
  if not next(kept) then return fn end
  local function pass(position, value, ...)
    if kept[position] then value = keep(value) end
    if position == last then return value end
    return value, pass(position + 1, ...)
  end
  return function(...) return fn(pass(1, ...)) end
end

return subjects
