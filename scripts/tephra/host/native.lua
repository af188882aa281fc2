-- Binds the C API: the running program's own copy under `tephra run`, otherwise the shared library.
local ffi = require("ffi")
local pairs = require("tephra.common.pairs")

local native = {}

---@return string declarations, any functions
local function load_library()
  local name = os.getenv("TEPHRA_LIBRARY") or ""
  local found, library = pcall(ffi.load, name ~= "" and name or "tephra")
  if not found then
    error(("cannot load the Tephra library (%s). Set TEPHRA_LIBRARY to its path."):format(library), 0)
  end
  debug.getregistry()["tephra.library"] = library -- Collecting it would unload the code.
  ffi.cdef("const char *tephra_ffi_declarations(const void **functions);")
  local functions = ffi.new("const void *[1]")
  return ffi.string(library.tephra_ffi_declarations(functions)), functions[0]
end

local runner = debug.getregistry()["tephra.runner"]
local declarations, address
if runner then
  declarations, address = runner.declarations, runner.functions
else
  declarations, address = load_library()
end

-- A game that reloads its own modules comes here twice, and the FFI refuses to declare a type again.
if not pcall(ffi.typeof, "tephra_world_desc") then ffi.cdef(declarations) end

local functions = ffi.cast("const struct tephra_functions *", address)

---Functions and constants by their C names. Reading a struct's member makes garbage, so they are copied out.
---@type table<string, any>
local C = {}
for name in declarations:match("struct tephra_functions(.*)"):gmatch("%(%*(tephra_[%w_]+)%)") do
  C[name] = functions[name]
end
for name in declarations:gmatch("[{,] (TEPHRA_[%w_]+)") do C[name] = ffi.C[name] end
native.C = C

---A tephra_logger's `write` that goes to stderr.
---@type any
native.log = functions["log"]

---The tephra_run_desc, or nil outside `tephra run`.
---@type any
native.runner = runner and ffi.cast("const tephra_run_desc *", runner.desc)

---A zeroed C value, whose members the type checker cannot know.
---@type fun(type: string, ...): any
native.new = ffi.new

---What `type`_default() gives in C.
---@param type string
---@return any
function native.default(type)
  local desc = ffi.new(type)
  C[type .. "_init"](desc, ffi.sizeof(desc))
  return desc
end

---@param world any A tephra_world pointer.
---@return string
function native.last_error(world)
  return ffi.string(C.tephra_world_last_error(world))
end

---Turns a tephra_result into true, or nil and the reason.
---@param world any
---@param result integer
---@return true?, string?
function native.outcome(world, result)
  if result == 0 then return true end
  return nil, native.last_error(world)
end

---Reads one of the C API's lists, which end in null.
---@param world any
---@param item_at fun(world: any, index: integer): any
---@param convert fun(item: any): any
---@return any[]
function native.list(world, item_at, convert)
  local list = {}
  while true do
    local item = item_at(world, #list)
    if item == nil then return list end
    list[#list + 1] = convert(item)
  end
end

---@class tephra.host.Vector
---@field x number
---@field y number
---@field z number

---@class tephra.host.Bounds
---@field min tephra.host.Vector
---@field max tephra.host.Vector

---@param from any A tephra_position or tephra_vec3.
---@return tephra.host.Vector
function native.vector(from)
  return { x = from.x, y = from.y, z = from.z }
end

---@alias tephra.host.Quaternion {x: number, y: number, z: number, w: number}

---@param from any A tephra_quat.
---@return tephra.host.Quaternion
function native.quaternion(from)
  return { x = from.x, y = from.y, z = from.z, w = from.w }
end

---@param from any A tephra_bounds.
---@return tephra.host.Bounds
function native.bounds(from)
  return { min = native.vector(from.min), max = native.vector(from.max) }
end

native.ROLES = {
  standalone = native.C.TEPHRA_ROLE_STANDALONE, server = native.C.TEPHRA_ROLE_SERVER,
  dedicated = native.C.TEPHRA_ROLE_DEDICATED, client = native.C.TEPHRA_ROLE_CLIENT,
}
native.DETAILS = { high = native.C.TEPHRA_DETAIL_HIGH, low = native.C.TEPHRA_DETAIL_LOW }

---@param constants table<string, integer>
---@param value integer
---@return any name
function native.name_of(constants, value)
  for name, constant in pairs(constants) do
    if constant == value then return name end
  end
end

return native
