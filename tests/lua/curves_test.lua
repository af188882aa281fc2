-- Easing, and ctx.sample and ctx.noise.
local h = require("fx_helpers")
local t = require("harness")

local EASES = {
  linear = function(x) return x end,
  ["in"] = function(x) return x ^ 2 end,
  out = function(x) return 1 - (1 - x) ^ 2 end,
  in_out = function(x) return 3 * x ^ 2 - 2 * x ^ 3 end,
  in_cubic = function(x) return x ^ 3 end,
  out_cubic = function(x) return 1 - (1 - x) ^ 3 end,
  step = math.floor,
}

-- The curve at 0.01, 0.02 ... 0.99, as a built-in module and as ctx.sample read it.
local function sample(curve)
  local world = t.world(("local curve = %s\n"):format(curve) .. h.effect([[fx.lifetime(1), fx.size_over_life(curve),
    fx.module { name = "m", update = function(p, _, ctx) p.rotation = ctx.sample(curve, p.life) end } {}]]))
  local effect, list = assert(world:play("e")), {}
  for index = 1, 99 do
    world:step(0.01)
    list[index] = effect:particles()[1].size.x
    t.near(effect:particles()[1].rotation, list[index], 1e-4)
  end
  return list
end

t.case("each ease follows its formula", function()
  for name, ease in pairs(EASES) do
    for index, value in ipairs(sample(("fx.curve { { 0.205, 1 }, { 0.705, 3 }, ease = %q }"):format(name))) do
      t.near(value, 1 + 2 * ease(math.min(math.max((index / 100 - 0.205) / 0.5, 0), 1)), 1e-4, name)
    end
  end
end)

t.case("a key's own ease holds until the next key", function()
  local list = sample('fx.curve { { 0, 0, ease = "out" }, { 0.5, 1 }, { 1, 0 }, ease = "in" }')
  t.near({ list[10], list[60] }, { 1 - 0.8 ^ 2, 1 - 0.2 ^ 2 }, 1e-4)
end)

t.case("a smooth curve meets its keys with no corner and no overshoot", function()
  local list = sample('fx.curve { { 0, 0 }, { 0.2, 0.1 }, { 0.4, 4 }, { 0.8, 5 }, { 1, 5 }, ease = "smooth" }')
  t.near({ list[20], list[40], list[80] }, { 0.1, 4, 5 }, 1e-4)
  for index = 2, 98 do
    t.between(list[index], list[index - 1] - 1e-5, 5 + 1e-5)
    t.near(list[index + 1] - 2 * list[index] + list[index - 1], 0, 0.06) -- Straight lines would give 0.19.
  end
end)

t.case("an eased rate gives its integral at any frame rate", function()
  for _, rate in ipairs({ 4, 7, 60 }) do
    local world = t.world(h.effect("", 'duration = 1, rate = fx.curve { { 0, 0 }, { 1, 4000 }, ease = "in_cubic" }'))
    local effect = assert(world:play("e"))
    t.advance(world, 1, rate)
    t.equal(effect:count(), 1000)
  end
end)

t.case("ctx.sample gives vectors and colours", function()
  local world = t.world([[local tint, grow = fx.curve { { 0, "#000000" }, { 1, "#ff00ff" } },
    fx.curve { { 0, 1 }, { 1, { 3, 5, 7 } } }
    ]] .. h.effect([[fx.module { name = "m", spawn = function(p, _, ctx)
      p.color, p.size = ctx.sample(tint, 0.25), ctx.sample(grow, 0.5) * 2 end } {}]]))
  local effect = assert(world:play("e"))
  world:step(0.1)
  t.near(effect:particles()[1].color, { 0.25, 0, 0.25, 1 })
  t.near(effect:particles()[1].size, { 4, 6, 8 })
end)

t.case("ctx.noise is smooth, fills -1 to 1 about 0, and is as fine at 100 km", function()
  for _, start in ipairs({ 0, 1e5 }) do
    local world, effect = h.play_module(([[spawn = function(p, _, ctx)
      local x, y = %g + p.id * 0.11, p.id * 0.017
      p.velocity = { ctx.noise(x, y, 0.9), ctx.noise({ x, y, 0.9 }), ctx.noise(x + 1e-4, y, 0.9) }
    end]]):format(start), { emitter = "bursts = { { count = 8000 } }, max = 8000" })
    world:step(0.1)
    local sum, most, change = 0, 0, 0
    for _, p in ipairs(effect:particles()) do
      t.equal(p.velocity.y, p.velocity.x)
      t.near(p.velocity.z, p.velocity.x, 1e-3)
      sum, most = sum + p.velocity.x, math.max(most, math.abs(p.velocity.x))
      change = change + math.abs(p.velocity.z - p.velocity.x)
    end
    t.near(sum / 8000, 0, 0.08)
    t.between(most, 0.7, 1)
    t.between(change / 8000, 5e-5, 5e-4)
  end
end)

t.case("noise and sampling stay compiled, and make no garbage", function()
  local function garbage()
    local world = t.world([[local fade, tint = fx.curve { { 0, 1 }, { 0.3, 2 }, { 1, 0 }, ease = "smooth" },
      fx.curve { { 0, "#ff0000" }, { 1, "#0000ff" } }
      ]] .. h.effect([[fx.lifetime(fx.range(5, 9)), fx.sphere {}, fx.module { name = "m", update = function(p, _, ctx)
        p.color = ctx.sample(tint, p.life)
        p.size = ctx.sample(fade, p.life) + ctx.noise(p.position) + ctx.noise(p.position * 2) + ctx.noise(ctx.time)
      end } {}]], "bursts = { { count = 2000 } }"))
    world:play("e")
    t.advance(world, 1)
    local before = world:stats().script_bytes
    world:step(1 / 60)
    return math.abs(world:stats().script_bytes - before) + #world:warnings()
  end
  t.equal(math.min(garbage(), garbage()), 0) -- What LuaJIT compiles depends on addresses.
end)

t.case("mistakes name their line and cause", function()
  h.refused('cannot be "smoth" (did you mean "smooth"?)', h.effect('fx.drag(fx.curve { { 0, 1 }, ease = "smoth" })'))
  h.refused('(did you mean "ease"?)', h.effect('fx.drag(fx.curve { { 0, 1 }, easy = "in" })'))
  for call, message in pairs({
    ["ctx:noise(1)"] = "ctx.noise takes a vector or up to three numbers",
    ["ctx.sample({ { 0, 1 } }, 0)"] = "ctx.sample takes an fx.curve and a number",
    ["ctx.sample(backwards, 0)"] = "a curve's times must rise",
  }) do
    local world = t.world("local backwards = fx.curve { { 1, 0 }, { 0, 1 } } "
      .. h.effect(('fx.module { name = "m", spawn = function(p, _, ctx) p.rotation = %s end } {}'):format(call)))
    world:play("e")
    world:step(0.1)
    local fault = h.only(world:errors())
    t.contains(fault, message)
    t.contains(fault, "test.lua:1:")
  end
end)

t.run(...)
