local h = require("fx_helpers")
local t = require("harness")

local function born(modules, count, params, play)
  local world = t.world(h.effect(modules, ("bursts = { { count = %d } }"):format(count or 1), params))
  local effect = assert(world:play("e", play))
  world:step(0.1)
  return effect:particles()
end

t.case("spawn modules take vectors by place, by name and as fx.vec3", function()
  for _, form in ipairs({ "{ 1, 2, 3 }", "{ x = 1, y = 2, z = 3 }", "fx.vec3(2, 4, 6) / 2" }) do
    t.near(born(("fx.velocity(%s)"):format(form))[1].velocity, { 1, 2, 3 })
  end
end)

t.case("each single-valued built-in gets its value", function()
  local p = born("fx.lifetime(4), fx.size(0.5), fx.rotation(1), fx.spin(2), fx.gravity { 0, -10, 0 }")[1]
  t.near({ p.lifetime, p.size.y, p.rotation, p.velocity.y }, { 4, 0.5, 1 + 2 * 0.1, -10 * 0.1 })
  p = born("fx.velocity { 2, 0, 0 }, fx.speed_over_life(3), fx.size_over_life(2), fx.color_over_life { 1, 0, 0 }")[1]
  t.near({ p.velocity.x, p.base_velocity.x, p.size.x, p.color.g, p.color.a }, { 6, 2, 2, 0, 1 })
  t.between(born("fx.velocity { 1, 0, 0 }, fx.drag(1)")[1].velocity.x, math.exp(-0.1) - 1e-4, 1 / 1.1 + 1e-4)
end)

t.case("shapes and cones take their settings by name", function()
  local function length(v) return math.sqrt(v.x ^ 2 + v.y ^ 2 + v.z ^ 2) end
  t.near(length(born("fx.sphere { radius = 3, surface = true }")[1].position), 3, 1e-3)
  t.near(born("fx.box { size = 0, center = { 1, 2, 3 } }")[1].position, { 1, 2, 3 })
  t.near(born("fx.disc { radius = 3 }")[1].position.y, 0)
  t.near(born("fx.cone { direction = { 1, 0, 0 }, angle = 0, speed = 5 }")[1].velocity, { 5, 0, 0 }, 1e-3)
end)

t.case("an sRGB string becomes linear, and its alpha does not", function()
  local linear = ((128 / 255 + 0.055) / 1.055) ^ 2.4
  t.near(born('fx.color("#ff800080")')[1].color, { 1, linear, 0, 128 / 255 })
end)

t.case("a range of numbers keeps a size square, and one of vectors draws each component", function()
  local differs = false
  for _, p in ipairs(born("fx.size(fx.range(1, 2)), fx.velocity(fx.range({ 0, 0, 0 }, { 1, 1, 1 }))", 20)) do
    t.between(p.size.x, 1, 2)
    t.equal(p.size.x, p.size.y)
    differs = differs or math.abs(p.velocity.x - p.velocity.y) > 0.1
  end
  t.truthy(differs)
end)

t.case("a range's ends may be parameters", function()
  local modules = 'fx.lifetime(fx.range(fx.param("low"), fx.param("high")))'
  for _, p in ipairs(born(modules, 20, "low = 1, high = 2", { params = { low = 7, high = 8 } })) do
    t.between(p.lifetime, 7, 8)
  end
end)

t.case("a curve runs over the life", function()
  local p = born("fx.lifetime(1), fx.size_over_life(fx.curve { { 0, 0 }, { 0.5, 10 } })")[1]
  t.near(p.size, { 2, 2, 2 }, 1e-4)
end)

t.case("an emitter's settings reach the engine", function()
  local function count(settings, seconds, prepare)
    local world = t.world(h.effect("", settings))
    local effect = assert(world:play("e"))
    if prepare then prepare(world, effect) end
    t.advance(world, seconds)
    return effect:count()
  end
  t.between(count("rate = 30, duration = 1", 2), 29, 31)
  t.equal(count("rate = 1000, max = 7", 1), 7)
  t.equal(count("bursts = { { time = 0.5, count = 3 } }, duration = 1, loop = true", 2), 6)
  t.between(count("rate = 10, prewarm = 3", 0), 29, 31)
  t.between(count("per_meter = 2", 1, function(_, effect) effect:move { 10, 0, 0 } end), 19, 21)
  t.between(count("rate = 100, lods = { { distance = 10, rate = 10 } }", 1, function(world)
    world:set_camera { position = { 50, 0, 0 }, target = { 0, 0, 0 } }
  end), 9, 11)
end)

t.case("a level of detail disables a module by its label", function()
  local world = t.world(h.effect('fx.gravity { 1, 0, 0 }, fx.gravity { 0, 1, 0 }, fx.gravity { 0, 0, 1 }:label("z")',
    'bursts = { { count = 1 } }, lods = { { distance = 10, disable = { "gravity_2", "z" } } }'))
  world:set_camera { position = { 50, 0, 0 }, target = { 0, 0, 0 } }
  local effect = assert(world:play("e"))
  t.advance(world, 1)
  t.near(effect:particles()[1].velocity, { 1, 0, 0 }, 1e-3)
end)

t.case("a table can be changed and used again", function()
  local world = t.world([[
    local settings = { bursts = { {} } }
    for count = 1, 2 do
      settings.bursts[1].count = count
      fx.effect { name = "e" .. count, emitters = { fx.emitter(settings) } }
    end]])
  local one, two = world:play("e1"), world:play("e2")
  world:step(0.1)
  t.equal({ one:count(), two:count() }, { 1, 2 })
end)

t.case("an unknown key is reported on its own line, with the nearest name", function()
  h.refused('test.lua:7: emitter "flakes" has no setting "rtae" (did you mean "rate"?)', [[
    fx.effect { name = "e", emitters = {
      fx.emitter {
        name = "flakes", -- rtae = 1, }
        modules = { fx.module { name = "}", update = function() local a, rtae = 1, 2
          if a then rtae = "\"{" end end } {} }, --[=[ rtae = 2,
        ]=] bursts = { { rtae = 1 } },
        rtae = 5,
      } } }]])
end)

t.case("a key deep in a list is found", function()
  h.refused('test.lua:4: emitter: bursts[2] has no setting "tmie" (did you mean "time"?)', [[
    fx.effect { name = "e", emitters = { fx.emitter { bursts = {
      { time = 0, count = 1 },
      { count = 1,
        ["tmie"] = 1 },
    } } } }]])
end)

t.case("a tail call keeps its line", function()
  h.refused('test.lua:4: module "m" has no setting "updtae" (did you mean "update"?)', [[

    return fx.module {
      name = "m",
      updtae = print,
    }]])
  h.refused('test.lua:3: emitter: rate must be a number, not "fast"', [[
    local function make()
      return fx.emitter {
        rate = "fast" }
    end
    fx.effect { name = "e", emitters = { make() } }]])
  h.refused("test.lua:1: module: name is missing", "return fx.module({\n  params = {},\n})")
  for _, kind in ipairs { "effect", "destructible", "scene", "module" } do
    h.refused('"nmae" (did you mean "name"?)', ("return fx.%s { nmae = 'x' }"):format(kind))
  end
end)

t.case("a fault that the engine finds is put on its key's line", function()
  h.refused('test.lua:3: module "m" cannot have type "double"', [[
    local m = fx.module {
      name = "m",
      payload = "double x;" }
    ]] .. h.effect("m {}"))
  h.refused('test.lua:2: emitter "emitter" cannot have a negative "rate"', h.effect("", "\nrate = -1"))
  h.refused("test.lua:3: ", h.effect("fx.drag(1)", 'lods = { { distance = 1,\n\ndisable = { "darg" } } }'))
end)

t.case("each kind of mistake says what to do", function()
  for modules, part in pairs({
    ["fx.lifetme(1)"] = 'tephra has no "lifetme" (did you mean "lifetime"?)',
    ['fx.lifetime("long")'] = 'module "lifetime": its value must be a number, not "long"',
    ["fx.lifetime(1, 2)"] = "fx.lifetime takes one value, not 2",
    ["fx.lifetime(missing)"] = "fx.lifetime was given nil",
    ["fx.lifetime(0 / 0)"] = "needs a finite",
    ["fx.lifetime(fx.range(1))"] = "fx.range takes two values",
    ["fx.lifetime(fx.range(1, fx.range(2, 3)))"] = "maximum must be a constant, not fx.range",
    ['fx.lifetime(fx.param("sped"))'] = 'which the effect does not declare (did you mean "speed"?)',
    ["fx.velocity { 1, 2 }"] = "needs a number for z, not nil",
    ["fx.velocity(fx.point { 1, 2, 3 })"] = "declare that in the effect's params",
    ["fx.gravity(9.8)"] = "needs a vector, such as { 0, -9.8, 0 }",
    ['fx.color("red")'] = 'must be a colour such as "#ff8030"',
    ["fx.box { centre = { 0, 0, 0 } }"] = 'has no setting "centre" (did you mean "center"?)',
    ["fx.box { 1, 1, 1 }"] = "takes its settings by name, as in { size = ... }",
    ["fx.sphere(2)"] = "fx.sphere takes a table",
    ["fx.sphere { surface = 1 }"] = "surface must be true or false, not 1",
    ["fx.size_over_life(fx.curve {})"] = "is a curve with no keys",
    ["fx.size_over_life(fx.curve { 0, 1 })"] = "must be { time, value }",
    ["fx.size_over_life(fx.curve { { 1, 0 }, { 0, 1 } })"] = "times must rise from 0 to 1",
    ["missing, fx.drag(1)"] = "modules[1] is nil",
    ["fx.drag"] = "modules[1] must be a module, such as fx.lifetime(2), not a function",
    ['fx.module { name = "m" }'] = "must be called to make an instance, as in m {}",
    ['fx.module { name = "m", params = { reach = 1 } } { raech = 2 }'] = '"raech" (did you mean "reach"?)',
    ['fx.module { name = "m", uses = { "darg" } } {}, fx.drag(1)'] = 'with that label (did you mean "drag"?)',
    ["fx.module {}"] = "module: name is missing",
  }) do
    t.contains(h.refused(part, h.effect(modules, nil, "speed = 1")), "test.lua:1: ")
  end
  for settings, part in pairs({
    ["max = 1.5"] = "max must be a whole number from 1 to 16777216, not 1.5",
    ['space = "lcoal"'] = 'space cannot be "lcoal" (did you mean "local"?)',
    ['render = fx.sprite { blend = "add" }'] = 'blend cannot be "add"',
    ["render = {}"] = "render must be fx.sprite {...}, fx.ribbon, fx.trail, fx.beam or fx.mesh, not a table",
    ["bursts = { count = 1 }"] = 'bursts must be a list, but has the key "count"',
    ["lods = { {} }"] = "lods[1].distance is missing",
  }) do
    h.refused(part, h.effect("", settings))
  end
  h.refused("emitters must be a list, inside { }, not fx.emitter", 'fx.effect { name = "e", emitters = fx.emitter {} }')
  h.refused('test.lua:2: effect "e" is already defined at ', 'fx.effect { name = "e" }\nfx.effect { name = "e" }')
end)

t.case("parts that no effect uses are checked too", function()
  h.refused('test.lua:2: module "m" cannot have the array "x"', 'fx.module { name = "m",\npayload = "float x[2];" }')
  h.refused('test.lua:1: emitter has no setting "rtae"', "fx.emitter { rtae = 1 }")
end)

t.case("a table that holds itself is refused", function()
  h.refused("bursts[1] takes its settings by name", "local loop = {} loop[1] = loop " .. h.effect("", "bursts = loop"))
end)

t.run(...)
