-- A world's calls for finding what each emitter and module costs.
local ffi = require("ffi")
local check = require("tephra.host.check")
local native = require("tephra.host.native")

local C, open = native.C, check.open

---@class tephra.host.World
local World = {}

---Turning it on sets every cost to 0. While it is on, steps keep to one thread and take longer, with the same results.
---@param on boolean
---@return true? ok, string? message
function World:set_profiling(on)
  local world = open(self)
  return native.outcome(world, C.tephra_world_set_profiling(world, check.type(on, "boolean", "profiling")))
end

---@class tephra.host.Cost
---@field effect string
---@field emitter string
---@field module string? Its label. Nil for the whole emitter, which includes its modules.
---@field step_seconds number
---@field draw_seconds number Filling and sorting draw lists.
---@field particles integer That the emitter has now.

---Sums since profiling was turned on: each emitter that has cost anything, followed by its modules.
---@return tephra.host.Cost[]
function World:costs()
  return native.list(open(self), C.tephra_world_cost_at, function(cost)
    return {
      effect = ffi.string(cost.effect),
      emitter = ffi.string(cost.emitter),
      module = cost.module ~= nil and ffi.string(cost.module) or nil,
      step_seconds = cost.step_seconds,
      draw_seconds = cost.draw_seconds,
      particles = tonumber(cost.particles),
    }
  end)
end

return World
