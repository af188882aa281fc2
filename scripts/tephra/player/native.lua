-- Binds the command's window: bindings/cli/studio/calls.h.
local ffi = require("ffi")
local runner = require("tephra.host.native").runner

local found, headers = pcall(require, "tephra.player.headers")
if not found then error("tephra.player needs a script that is run by `tephra run`", 0) end
ffi.cdef((headers:gsub("//[^\n]*", ""):gsub("#[^\n]*", "")))

---@class tephra.player.Native
---@field studio any What each call takes first.
---@field calls any
---@field is_open boolean
local native = {
  studio = ffi.cast("tp_studio *", runner.user),
  calls = ffi.cast("const tp_studio_calls **", runner.user)[0],
  is_open = false,
}

return native
