-- ctx.noise and ctx.sample. Traces belong to bytecode, so tephra.fx.stages.sampling loads a copy of this file for each
-- stage. Results are in brackets because a tail call can stop a trace.
local shared, makers = ...
local curves, result = shared.curves, shared.result
local noise, curve_at = shared.engine.noise, shared.engine.curve_at
local rawget, type = rawget, type

local samplers = {}

---@param x number|table|userdata
---@param y? number
---@param z? number
---@return number
function samplers.noise(x, y, z)
  if y == nil and type(x) == "userdata" then
    x, y, z = (x --[[@as any]]):unpack()
  elseif y == nil and type(x) == "table" then
    x, y, z = rawget(x, "x") or rawget(x, 1), rawget(x, "y") or rawget(x, 2), rawget(x, "z") or rawget(x, 3)
  end
  y, z = y or 0.3, z or 0.7 -- Off the lattice, where the noise is 0.
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    error("ctx.noise takes a vector or up to three numbers, and is called with a dot: ctx.noise(p.position)", 0)
  end
  return (noise(x, y, z, 0))
end

---@param curve table
---@param time number
---@return number|table
function samplers.sample(curve, time)
  local sampled = type(time) == "number" and curves[curve] or shared.prepare(curve, time)
  curve_at(sampled.keys, time, result)
  if sampled.type == "float" then return result[0] end
  return (makers[sampled.type](result[0], result[1], result[2], result[3]))
end

return samplers
