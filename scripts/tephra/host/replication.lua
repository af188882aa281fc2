-- A world's calls for keeping destruction the same on several machines, and in saved games.
local ffi = require("ffi")
local check = require("tephra.host.check")
local native = require("tephra.host.native")

local C, open, outcome = native.C, check.open, native.outcome

---@class tephra.host.World
local World = {}

local size = native.new("size_t[1]")

---Takes a server's unsent messages. Every client must receive each one, in order.
---@return string[]
function World:messages()
  return (native.list(open(self), function(world) return C.tephra_world_poll_message(world, size) end,
    function(bytes) return ffi.string(bytes, size[0]) end))
end

---Applies a server's message on a client. One that is refused changes nothing.
---@param bytes string
---@return true? ok, string? message
function World:receive(bytes)
  local world = open(self)
  return outcome(world, C.tephra_world_receive(world, check.type(bytes, "string", "a message"), #bytes))
end

---The damage of every object that has an id, placed or not.
---@return string? bytes, string? message
function World:snapshot()
  local world = open(self)
  local bytes = C.tephra_world_snapshot(world, size)
  if bytes == nil then return nil, native.last_error(world) end
  return ffi.string(bytes, size[0])
end

---Replaces all such damage with a snapshot's. Truncated, corrupt or newer data is refused whole.
---@param bytes string
---@return true? ok, string? message
function World:restore(bytes)
  local world = open(self)
  return outcome(world, C.tephra_world_restore(world, check.type(bytes, "string", "a snapshot"), #bytes))
end

return World
