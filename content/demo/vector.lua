-- Arithmetic on the { x, y, z } tables that tephra.host takes and gives.
local vector = {}

---@alias demo.Vector tephra.host.Vector

---a + b * scale
---@param a demo.Vector
---@param b demo.Vector
---@param scale number
---@return demo.Vector
function vector.add(a, b, scale)
  return { x = a.x + b.x * scale, y = a.y + b.y * scale, z = a.z + b.z * scale }
end

---@param a demo.Vector
---@param b demo.Vector
---@return number
function vector.dot(a, b)
  return a.x * b.x + a.y * b.y + a.z * b.z
end

---@param a demo.Vector
---@param scale number
---@return demo.Vector
function vector.times(a, scale)
  return { x = a.x * scale, y = a.y * scale, z = a.z * scale }
end

---@param from demo.Vector
---@param to demo.Vector
---@return demo.Vector direction, number distance
function vector.towards(from, to)
  local way = vector.add(to, from, -1)
  local distance = math.sqrt(vector.dot(way, way))
  return vector.times(way, 1 / math.max(distance, 1e-9)), distance
end

return vector
