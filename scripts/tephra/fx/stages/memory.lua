-- The FFI's side of bindings/lua/frame.h. Nothing here may reach an untrusted pack.
local ffi = require("ffi")
local native = require("tephra.fx.native")

ffi.cdef((native.frame_header:gsub("\n#[^\n]*", "")))

local memory = { LANES = 64 }

---@type any
memory.cursor = ffi.new("tp_cursor")
---@type any
memory.frame = ffi.new("tp_script_frame")

-- The JIT makes a constant of a pointer, though not of a large struct. A column is only ever reached through the
-- pointer of its own type: integer bits read as a float could be a NaN that LuaJIT takes for a reference.
---@type any
memory.batch = ffi.cast("tp_script_frame *", memory.frame)
---@type any
memory.floats = ffi.cast("float **", memory.frame.particles)
---@type any
memory.ints = ffi.cast("int32_t **", memory.frame.particles)
---@type any
memory.uints = ffi.cast("uint32_t **", memory.frame.particles)

return memory
