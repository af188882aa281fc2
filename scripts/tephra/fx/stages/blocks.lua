-- The FFI structs that update_block receives.
local ffi = require("ffi")
local memory = require("tephra.fx.stages.memory")
local vectors = require("tephra.fx.stages.vectors")

local blocks = {}

---By declaration. LuaJIT never frees a type, and has room for only so many.
---@type table<string, ffi.ctype*>
local pointer_types = {}

---@param fields tephra.fx.Field[] Side by side, in any order.
---@return ffi.ctype* pointer To a struct with an array for each column, such as `phase` or `velocity_x`.
function blocks.pointer_type(fields)
  local sorted, declarations, identifiers = { unpack(fields) }, {}, {}
  table.sort(sorted, function(a, b) return a.column < b.column end)
  for _, field in ipairs(sorted) do
    local keys = vectors.KEYS[field.name:find("color$") and field.type == "vec4" and "color" or field.type]
    for _, key in ipairs(keys or { "" }) do
      declarations[#declarations + 1] = ("%s $[%d];"):format(keys and "float" or field.type, memory.LANES)
      identifiers[#identifiers + 1] = keys and field.name .. "_" .. key or field.name
    end
  end
  local struct = ("struct { %s } *"):format(table.concat(declarations, " "))
  local signature = struct .. table.concat(identifiers, " ")
  pointer_types[signature] = pointer_types[signature] or ffi.typeof(struct, unpack(identifiers))
  return pointer_types[signature]
end

---@param layout tephra.fx.EmitterLayout
---@param module tephra.fx.ModuleLayout
---@return ffi.cdata*[] pointers `base` and `own`, both null.
function blocks.pointers(layout, module)
  local base = {}
  for index, field in ipairs(layout.fields) do
    local kind = field.name == "id" and "const uint32_t" or field.name == "frozen" and "uint32_t" or field.type
    base[index] = { name = field.name, type = kind, column = field.column }
  end
  return { ffi.new(blocks.pointer_type(base)), ffi.new(blocks.pointer_type(module.fields)) }
end

---@param module tephra.fx.ModuleLayout
---@return tephra.fx.Member member Another module's struct, in ctx.payloads.
function blocks.payload(module)
  local pointer, offset = blocks.pointer_type(module.fields), module.column * memory.LANES
  local cast, cursor, floats = ffi.cast, memory.cursor, memory.floats
  local function locate() return (cast(pointer, floats[cursor.index] + offset)) end
  jit.on(locate)
  return { name = module.label, compute = locate }
end

return blocks
