-- Guarded views: userdata whose accessors are generated source, with each column's offset as a constant. They hand out
-- only numbers, functions and other views, and the JIT compiles them down to plain loads and stores.
local copies = require("tephra.fx.stages.copies")
local memory = require("tephra.fx.stages.memory")
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local vectors = require("tephra.fx.stages.vectors")

local views = {}

local format, gsub = string.format, string.gsub -- Not a string's methods, which are slow while a pack is metered.

---One of: a scalar (`get`, and `set` unless it is read-only), a vector (`shape`, with its components as `members`), a
---record (`members`), a fixed `value`, one that `make` returns at its first use, or what `compute` returns.
---@class tephra.fx.Member
---@field name string
---@field get? string An expression.
---@field set? string A statement, with %s for the new value.
---@field takes? type What `set` accepts; a number by default.
---@field shape? tephra.fx.Shape
---@field members? tephra.fx.Member[]
---@field value? any
---@field make? fun(library_of: fun(shape: tephra.fx.Shape): tephra.fx.VectorLibrary): any
---@field compute? function
---@field form? table Records that have the same one have the same accessors.

---What the views of one stage share.
---@class tephra.fx.Scope
---@field stage integer
---@field libraries table<tephra.fx.Shape, tephra.fx.VectorLibrary>

-- These are never assigned again, so the JIT takes them for constants.
local PRELUDE = [[
local STAGE, memory, faults, extra = ...
local cursor, batch, floats, ints, uints = memory.cursor, memory.batch, memory.floats, memory.ints, memory.uints
local band, type = bit.band, type
]]
local GUARD = "if cursor.stage ~= STAGE then faults.closed() end"
local OTHER_NAME = { x = "r", y = "g", z = "b", w = "a", r = "x", g = "y", b = "z", a = "w" }
local METHODS = { "length", "normalized", "dot", "cross" }

---@param view tephra.fx.Member
---@param title string
---@return table
local function faults_of(view, title)
  local faults = {}

  function faults.closed()
    error(format("%s can only be used inside the call that was given it", title), 0)
  end

  function faults.unknown(key)
    local valid = view.shape and { unpack(METHODS) } or {}
    for _, member in ipairs(view.members) do
      if member.name == key then error(format("%s.%s is read-only", title, key), 0) end
      valid[#valid + 1] = member.name
    end
    local typed = view.shape and vectors.KEYS[view.shape][key] or key
    error(format("%s has no field %s%s", title, names.describe(key), names.suggest(typed, valid)), 0)
  end

  function faults.wrong(key, value, wanted)
    error(format("%s.%s must be a %s, not %s", title, key, wanted, names.describe(value)), 0)
  end

  return faults
end

---@param scope tephra.fx.Scope
---@param source string
---@param faults table
---@param extra table
---@return any ...
local function run(scope, source, faults, extra)
  local chunk = copies.of_text(source, "=[tephra.fx.stages.views]")
  return chunk(scope.stage, memory, faults, extra)
end

---@param scope tephra.fx.Scope
---@param shape tephra.fx.Shape
---@return tephra.fx.VectorLibrary
local function library_of(scope, shape)
  scope.libraries[shape] = scope.libraries[shape] or vectors.library(shape)
  return scope.libraries[shape]
end

---Reads the whole value first, so `p.velocity = p.velocity:cross(axis)` is safe.
---@param scope tephra.fx.Scope
---@param vector tephra.fx.Member
---@param title string
---@return fun(value: any)
local function build_assignment(scope, vector, title)
  local source = { PRELUDE .. "local read, title = extra.read, extra.title", "return function(value)" }
  source[#source + 1] = "local c1, c2, c3, c4 = read(value, title)"
  for index, component in ipairs(vector.members) do source[#source + 1] = format(component.set, "c" .. index) end
  source[#source + 1] = "end"
  return run(scope, table.concat(source, "\n"), {}, { read = library_of(scope, vector.shape).read, title = title })
end

---@class tephra.fx.Accessors
---@field head string[]
---@field get string[]
---@field set string[]

---@param code tephra.fx.Accessors
---@param member tephra.fx.Member
---@param index integer
---@param test string
local function add_member(code, member, index, test)
  local get, set
  if member.get then
    local takes = member.takes or "number"
    get = format("return (%s)", member.get)
    set = member.set and format("if type(value) ~= %q then faults.wrong(key, value, %q) end ", takes, takes)
      .. format(member.set, "value")
  elseif member.members then -- Most modules use few of these, so each is built when it is first used.
    table.insert(code.head, format("local view%d, assign%d", index, index))
    get = gsub("if not view# then view# = extra.view(#) end return view#", "#", index)
    set = member.shape and member.members[1].set
      and gsub("if not assign# then assign# = extra.assignment(#) end assign#(value)", "#", index)
  elseif member.make then
    table.insert(code.head, format("local made%d", index))
    get = gsub("if not made# then made# = extra.make(#) end return made#", "#", index)
  else
    table.insert(code.head, (gsub("local value# = extra.members[#].value or extra.members[#].compute", "#", index)))
    get = format(member.compute and "return (value%d())" or "return value%d", index)
  end
  table.insert(code.get, format("if %s then %s end", test, get))
  if set then table.insert(code.set, format("if %s then %s return end", test, set)) end
end

---@param code tephra.fx.Accessors
---@param vector tephra.fx.Member
local function add_methods(code, vector)
  local reads = {}
  for index, component in ipairs(vector.members) do reads[index] = format("(%s)", component.get) end
  table.insert(code.head, format("local function unpack() %s return %s end", GUARD, table.concat(reads, ", ")))
  table.insert(code.get, 'if key == "unpack" then return unpack end')
  for _, method in ipairs(METHODS) do
    table.insert(code.head, format("local %s = extra.methods.%s", method, method))
    table.insert(code.get, format("if key == %q then return %s end", method, method))
  end
end

local sources = setmetatable({}, { __mode = "k" }) -- By form, or else by view.

---@param view tephra.fx.Member
---@return string source A chunk that returns __index and __newindex.
local function accessor_source(view)
  local form = view.form or view
  if sources[form] then return sources[form] end
  local code = { head = {}, get = {}, set = {} }
  for index, member in ipairs(view.members) do
    local test = format("key == %q", member.name)
    if view.shape and #view.members == 4 then test = format("%s or key == %q", test, OTHER_NAME[member.name]) end
    add_member(code, member, index, test)
  end
  if view.shape then add_methods(code, view) end
  sources[form] = PRELUDE .. table.concat({
    table.concat(code.head, "\n"),
    "return function(_, key)", GUARD, table.concat(code.get, "\n"), "faults.unknown(key) end,",
    "function(_, key, value)", GUARD, table.concat(code.set, "\n"), "faults.unknown(key) end",
  }, "\n")
  return sources[form]
end

---@param scope tephra.fx.Scope
---@param view tephra.fx.Member A vector or a record.
---@param title? string What errors call it, if not its name.
---@return userdata
function views.build(scope, view, title)
  title = title or view.name
  local members = view.members --[[@as tephra.fx.Member[] ]]
  local proxy = newproxy(true)
  local meta = getmetatable(proxy)
  local extra = { members = members }
  local function title_of(index) return title .. "." .. members[index].name end
  function extra.view(index) return (meter.free(views.build, scope, members[index], title_of(index))) end
  function extra.assignment(index) return (meter.free(build_assignment, scope, members[index], title_of(index))) end
  function extra.make(index)
    return (meter.free(members[index].make, function(shape) return library_of(scope, shape) end))
  end
  function meta.__tostring() return title end

  if view.shape then
    local library = library_of(scope, view.shape)
    extra.methods = library.methods
    for name, operator in pairs(library.operators) do meta[name] = operator end
  end
  meta.__index, meta.__newindex = run(scope, accessor_source(view), faults_of(view, title), extra)
  meta.__metatable = false
  return proxy
end

return views
