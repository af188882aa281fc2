-- Which account the time goes to. How long anything takes is for the benchmarks.
local ffi = require("ffi")
local host = require("tephra.host")
local t = require("harness")

local SOURCE = [[
local sway = fx.module { name = "sway", update = function(p) p.velocity.x = math.sin(p.position.y) end }
fx.effect { name = "show", emitters = {
  fx.emitter { name = "plain", rate = 20000, max = 30000,
    lods = { { distance = 1, disable = { "drag" } } },
    modules = { fx.lifetime(1), fx.cone { speed = 3 }, fx.gravity { 0, -9, 0 }, fx.drag(1),
      fx.color_over_life(fx.curve { { 0, "#fff" }, { 1, "#000" } }) } },
  fx.emitter { name = "scripted", rate = 500, modules = { fx.lifetime(1), sway {} } },
} }
fx.effect { name = "unplayed", emitters = { fx.emitter { rate = 1 } } }]]

local function by_name(world)
  local found = {}
  for _, cost in ipairs(world:costs()) do found[cost.emitter .. (cost.module and "." .. cost.module or "")] = cost end
  return found
end

local function draw(world)
  local view = ffi.new("tephra_view")
  host.C.tephra_view_init(view, ffi.sizeof(view))
  host.C.tephra_view_look_at(view, { 0, 0, 10 }, { 0, 0, 0 }, 1, 1, 0.1, 100)
  t.truthy(host.C.tephra_world_draw_list(world:pointer(), view).sprite_count > 0)
end

local function playing(options)
  local world = t.world(SOURCE, options)
  assert(world:set_camera { position = { 0, 0, 10 } })
  return world, assert(world:play("show"))
end

t.case("it lists the emitters that played, each followed by its modules", function()
  local world, effect = playing()
  t.advance(world, 0.5)
  t.equal(world:costs(), {})
  assert(world:set_profiling(true))
  t.advance(world, 0.5)
  local rows = {}
  for index, cost in ipairs(world:costs()) do
    t.equal(cost.effect, "test:show")
    t.equal(cost.particles, effect:count(cost.emitter))
    rows[index] = cost.module or cost.emitter .. ":"
  end
  t.equal(table.concat(rows, " "), "plain: lifetime cone gravity drag color_over_life scripted: lifetime sway")
end)

t.case("time goes to the module that ran, in the step or the draw list, and into its emitter's sum", function()
  local world = playing()
  assert(world:set_profiling(true))
  t.advance(world, 1)
  world:hash() -- which reads colours, and is nobody's cost
  local costs = by_name(world)
  t.truthy(costs["plain.cone"].step_seconds > 0 and costs["scripted.sway"].step_seconds > 0)
  t.equal(costs["plain.drag"].step_seconds, 0, "the level of detail has disabled it")
  t.equal(costs.plain.draw_seconds, 0)
  t.truthy(costs.scripted.step_seconds >= costs["scripted.sway"].step_seconds + costs["scripted.lifetime"].step_seconds)

  for _ = 1, 5 do draw(world) end
  local drawn = by_name(world)
  t.truthy(drawn["plain.color_over_life"].draw_seconds > 0)
  t.truthy(drawn.plain.draw_seconds > drawn["plain.color_over_life"].draw_seconds)
  t.equal(drawn["plain.cone"].draw_seconds, 0)
  t.equal(drawn.plain.step_seconds, costs.plain.step_seconds)
end)

t.case("turning it off keeps the sums, and turning it on clears them", function()
  local world = playing()
  assert(world:set_profiling(true))
  t.advance(world, 0.2)
  assert(world:set_profiling(false))
  local kept = by_name(world).plain.step_seconds
  t.advance(world, 0.2)
  t.equal(by_name(world).plain.step_seconds, kept)
  assert(world:set_profiling(true))
  t.equal(world:costs(), {})
  t.raises("profiling must be a boolean", function() world:set_profiling(1) end)
end)

t.case("it changes no particle, on any number of threads", function()
  local plain, profiled = playing(), playing { threads = 4 }
  assert(profiled:set_profiling(true))
  t.advance(plain, 1.2)
  t.advance(profiled, 1.2)
  t.equal(profiled:hash(), plain:hash())
end)

t.run(...)
