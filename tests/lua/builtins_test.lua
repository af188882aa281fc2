-- The built-in modules and the kinds of value, against their formulas.
local t = require("harness")

local COUNT = 2000

---COUNT particles born at once under the Lua source `modules`, after `seconds`.
local function particles(modules, seconds, params)
  local world = t.world(([[fx.effect { name = "e", params = { low = 0, high = 1 },
    emitters = { fx.emitter { name = "e", modules = { %s } } } }]]):format(modules))
  local effect = assert(world:play("e", { params = params }))
  assert(effect:emit("e", { count = COUNT }))
  t.advance(world, seconds or 0)
  return effect:particles()
end

local function length(v)
  return math.sqrt(v.x ^ 2 + v.y ^ 2 + v.z ^ 2)
end

---The Kolmogorov-Smirnov test, which a uniform sample fails once in a million.
local function assert_uniform(list, read, min, max)
  local values = {}
  for index, p in ipairs(list) do values[index] = (read(p) - min) / (max - min) end
  table.sort(values)
  t.equal(#values, COUNT)
  t.between(values[1], -1e-5, 1)
  t.between(values[COUNT], 0, 1 + 1e-5)
  for index, value in ipairs(values) do t.near(value, index / COUNT, 2.7 / math.sqrt(COUNT)) end
end

t.case("a box is filled evenly", function()
  local list = particles("fx.box { size = { 2, 4, 6 }, center = { 10, 0, -3 } }")
  assert_uniform(list, function(p) return p.position.x end, 9, 11)
  assert_uniform(list, function(p) return p.position.y end, -2, 2)
  assert_uniform(list, function(p) return p.position.z end, -6, 0)
end)

t.case("a sphere is filled evenly, or covered evenly", function()
  assert_uniform(particles("fx.sphere { radius = 2 }"), function(p) return length(p.position) ^ 3 end, 0, 8)
  local shell = particles("fx.sphere { radius = 2, surface = true }")
  for _, p in ipairs(shell) do t.near(length(p.position), 2, 1e-3) end
  for _, axis in ipairs { "x", "y", "z" } do assert_uniform(shell, function(p) return p.position[axis] end, -2, 2) end
end)

t.case("a disc lies flat and is filled evenly", function()
  local list = particles("fx.disc { radius = 3 }")
  for _, p in ipairs(list) do t.equal(p.position.y, 0) end
  assert_uniform(list, function(p) return length(p.position) ^ 2 end, 0, 9)
  assert_uniform(list, function(p) return math.atan2(p.position.z, p.position.x) end, -math.pi, math.pi)
end)

t.case("a position adds to the other shapes", function()
  local list = particles("fx.position { 1, 2, 3 }, fx.position(fx.range({ 0, 0, 0 }, { 4, 0, 0 }))")
  assert_uniform(list, function(p) return p.position.x end, 1, 5)
  for _, p in ipairs(list) do t.near({ p.position.y, p.position.z }, { 2, 3 }) end
end)

t.case("a circle is covered evenly, across its axis, and its speed is outwards", function()
  local list = particles("fx.circle { radius = 2, axis = { 0, 0, 7 }, center = { 0, 1, 5 }, speed = 3 }")
  assert_uniform(list, function(p) return math.atan2(p.position.y - 1, p.position.x) end, -math.pi, math.pi)
  for _, p in ipairs(list) do
    local x, y = p.position.x, p.position.y - 1
    t.near({ math.sqrt(x * x + y * y), p.position.z }, { 2, 5 }, 1e-3)
    t.near(p.velocity, { x * 1.5, y * 1.5, 0 }, 1e-4)
  end
end)

t.case("a cone spreads evenly within its angle of the direction", function()
  local list = particles("fx.cone { direction = { 5, 0, 0 }, angle = 0.5, speed = fx.range(3, 6) }")
  assert_uniform(list, function(p) return length(p.velocity) end, 3, 6)
  assert_uniform(list, function(p) return p.velocity.x / length(p.velocity) end, math.cos(0.5), 1)
end)

t.case("a range is drawn for each component of a vector, and once for a colour", function()
  local list = particles([[fx.velocity(fx.range({ 0, 0, 0 }, { 1, 1, 1 })),
    fx.color(fx.range({ 0, 0, 1, 1 }, { 1, 1, 0, 1 }))]])
  assert_uniform(list, function(p) return (p.velocity.x - p.velocity.y) % 1 end, 0, 1)
  assert_uniform(list, function(p) return p.color.r end, 0, 1)
  for _, p in ipairs(list) do t.near(p.color, { p.color.r, p.color.r, 1 - p.color.r, 1 }) end
end)

t.case("a range of numbers keeps a size square", function()
  for _, p in ipairs(particles("fx.size(fx.range(1, 2))")) do t.equal(p.size.y, p.size.x) end
end)

t.case("the ends of a range may be parameters", function()
  local list = particles('fx.lifetime(fx.range(fx.param("low"), fx.param("high")))', 0, { low = 4, high = 7 })
  assert_uniform(list, function(p) return p.lifetime end, 4, 7)
end)

t.case("spin turns a particle from its first rotation", function()
  t.near(particles("fx.rotation(0.5), fx.spin(2)", 1)[1], { rotation = 2.5, rotation_rate = 2 }, 1e-4)
end)

t.case("gravity and drag change velocity for good", function()
  local fallen = particles("fx.gravity { 0, -10, 0 }", 1)[1]
  t.near(fallen, { velocity = { 0, -10, 0 }, base_velocity = { 0, -10, 0 } }, 1e-4)
  t.near(fallen.position.y, -5, 0.5 * 10 / 60 + 1e-4, "within the error of a first-order step")
  t.near(particles("fx.velocity { 4, 0, 0 }, fx.drag(1)", 1)[1].base_velocity.x, 4 / math.exp(1), 0.02)
end)

t.case("over-life modules scale the current value, stack, and never compound", function()
  local p = particles([[fx.lifetime(2), fx.size(4), fx.color { 1, 0.5, 1, 1 }, fx.velocity { 8, 0, 0 },
    fx.size_over_life(fx.curve { { 0, 1 }, { 1, 0 } }), fx.size_over_life(0.5),
    fx.color_over_life(fx.curve { { 0, { 1, 1, 1, 1 } }, { 0.5, { 0, 1, 1, 0 } } }),
    fx.speed_over_life(fx.curve { { 0, 0 }, { 1, 1 } })]], 0.5)[1]
  t.near(p, { life = 0.25, size = { 1.5, 1.5, 1.5 }, color = { 0.5, 0.5, 1, 0.5 }, velocity = { 2, 0, 0 } }, 1e-4)
  t.near(p, { base_size = { 4, 4, 4 }, base_color = { 1, 0.5, 1, 1 }, base_velocity = { 8, 0, 0 } })
end)

t.case("a curve on a spawn module runs over the emitter's duration", function()
  local world = t.world([[fx.effect { name = "e", emitters = { fx.emitter {
    name = "e", rate = 60, duration = 2, modules = { fx.size(fx.curve { { 0, 1 }, { 1, 3 } }) } } } }]])
  local effect = assert(world:play("e"))
  t.advance(world, 2)
  t.near(effect:count(), 120, 1)
  for index, p in ipairs(effect:particles()) do t.near(p.size.x, 1 + index / 60, 1 / 60) end
end)

t.run(...)
