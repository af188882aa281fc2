-- The game's side of Tephra: worlds, and the effects that play in them. It mirrors the C API.
--
-- A mistake in the calling code, such as an unknown key or a wrong type, raises an error at the caller's line.
-- A call that can fail on data, such as a name that no pack defines, returns nil and a message.
local ffi = require("ffi")
local native = require("tephra.host.native")
local World = require("tephra.host.world")

---@class tephra.host
local host = {}

---The version of the library, such as "0.1.0".
host.version = ffi.string(native.C.tephra_version())

---Every function and constant of the C API, for what this module does not wrap. See `World:pointer`.
host.C = native.C

---The processors that this process may run on.
---@return integer
function host.cpu_count()
  return native.C.tephra_cpu_count()
end

host.world = World.new

return host
