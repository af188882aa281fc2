-- The two model modules of the starter pack.
local h = require("fx_helpers")
local t = require("harness")

local function play(name, modules, emitter, params, options)
  local file = assert(io.open(t.root .. "content/starter/modules/" .. name .. ".lua"))
  t.file(name .. ".lua", file:read("*a"))
  file:close()
  local world = t.world(("local %s = require(%q) %s"):format(name, name, h.effect(modules, emitter, params)))
  return world, assert(world:play("e", options))
end

t.case("gravity_scale scales the fall, and does not compound", function()
  local world, effect = play("snow", "fx.velocity { 0, -2, 0 }, snow { gravity_scale = 0.25 }")
  t.advance(world, 3)
  t.near(effect:particles()[1].position.y, -2 * 0.25 * 3, 1e-3)
end)

t.case("each flake sways with its own phase and reach", function()
  local world, effect = play("snow", "snow { sway_reach = 2, sway_frequency = 0.5 }", "bursts = { { count = 20 } }")
  t.advance(world, 0.7, 1000)
  local flakes = effect:particles()
  for _, flake in ipairs(flakes) do
    local own = flake.payloads.snow
    local offset = own.reach * (math.sin(math.pi * 0.7 + own.phase) - math.sin(own.phase))
    t.between(own.reach, 1, 2)
    t.near(flake.position, { own.heading.x * offset, 0, own.heading.y * offset }, 0.01)
  end
  t.truthy(flakes[1].payloads.snow.phase ~= flakes[2].payloads.snow.phase)
  t.truthy(flakes[1].payloads.snow.reach ~= flakes[2].payloads.snow.reach)
end)

t.case("a positive spin_bias favours clockwise", function()
  for bias, share in pairs({ [-1] = 0, [0] = 0.5, [0.5] = 0.75, [1] = 1 }) do
    local world, effect = play("snow", ("snow { spin = fx.range(1, 3), spin_bias = %g }"):format(bias),
      "bursts = { { count = 2000 } }")
    world:step(0.01)
    local clockwise = 0
    for _, flake in ipairs(effect:particles()) do
      t.between(math.abs(flake.rotation_rate), 1, 3)
      if flake.rotation_rate < 0 then clockwise = clockwise + 1 end
    end
    t.near(clockwise / 2000, share, math.abs(bias) == 1 and 0 or 0.04)
  end
end)

t.case("homing gets on course exponentially, at any frame rate", function()
  for _, rate in ipairs({ 10, 240 }) do
    local world, effect = play("homing", "homing { target = { 1000, 0, 0 }, speed = 5, agility = 2 }")
    t.advance(world, 1, rate)
    t.near(effect:particles()[1].velocity, { 5 * (1 - math.exp(-2)), 0, 0 }, 1e-3)
  end
end)

t.case("homing follows a target that the game moves, in either space", function()
  for _, space in ipairs({ "world", "local" }) do
    local world, effect = play("homing", 'homing { target = fx.param("target"), arrive_radius = 0.5 }',
      ("bursts = { { count = 1 } }, space = %q"):format(space), "target = fx.point { 9000, 50, 0 }",
      { position = { 9000, 0, 0 }, rotation = { yaw = 1 } })
    t.advance(world, 1)
    effect:set("target", { 9010, 0, 5 })
    t.advance(world, 10)
    local events = world:events()
    t.equal({ events[1].type, events[2].type }, { "arrived", "finished" })
    t.near(events[1].position, { 9010, 0, 5 }, 0.5)
  end
end)

t.run(...)
