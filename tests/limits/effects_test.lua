local rows = require("rows")
local h = require("fx_helpers")
local t = require("harness")

local times = rows.times

local function effect(keys) return rows.mount(('fx.effect { name = "e", %s }'):format(keys), { trusted = true }) end
local function emitter(keys) return effect(("emitters = { fx.emitter { %s } }"):format(keys)) end
local function ring(keys) return effect(("emitters = { fx.ring_emitter { %s } }"):format(keys)) end
local function module(keys) return emitter(('modules = { fx.module { name = "m", %s } {} }'):format(keys)) end

-- A row whose `format` takes a list of `item`s, or with no item the number itself.
local function refuses(name, define, format, item)
  rows.refuses(name, function(n) return define(format:format(item and times(n, item) or n)) end)
end

refuses("Emitters in an effect", effect, "emitters = { %s }", "fx.emitter {}")
refuses("Modules in an emitter", emitter, "modules = { %s }", "fx.drag(1)")
refuses("An emitter's `max`", emitter, "max = %d")
refuses("Bursts in an emitter", emitter, "bursts = { %s }", "{ time = #, count = 1 }")
refuses("Levels of detail in an emitter", emitter, "lods = { %s }", "{ distance = # }")
refuses("Keys in a curve", emitter, "modules = { fx.size_over_life(fx.curve { %s }) }", "{ # / 1000, 1 }")
refuses("Parameters of an effect or a module", effect, "params = { %s }", "p# = 1")
refuses("Parameters of an effect or a module", module, "params = { %s }", "p# = 1")
refuses("`octaves` of curl noise", emitter, "modules = { fx.curl_noise { octaves = %d } }")
refuses("Triggers in an emitter", emitter, "triggers = { %s }", '{ on = "death", event = "x#" }')
refuses("A trigger's `generations`", emitter,
  'name = "a", triggers = { { on = "death", emit = "a", generations = %d } }')
refuses("Timed `events` in an effect", effect, "events = { %s }", '{ time = #, name = "x" }')
refuses("A `priority`, either way", effect, "priority = %d")
refuses("A `priority`, either way", emitter, "priority = -%d")
refuses("A ring emitter's `lifetime`", ring, "lifetime = %d")
refuses("A ring emitter's `total`", ring, "total = %.0f")

rows.refuses("Labels in a module's `uses`", function(n)
  return emitter(('modules = { %s, fx.module { name = "m", uses = { %s } } {} }')
    :format(times(n, 'fx.module { name = "u#", payload = "float x;" } {}'), times(n, '"u#"')))
end)

rows.refuses("A module's payload", function(n)
  return module(('payload = "float %s;"'):format(times(n / 4, "f#")))
end, { step = 4 })

rows.case("The name of an emitter, label, parameter, field or event", function(most)
  for format, define in pairs({
    ['name = "%s"'] = emitter, ['modules = { fx.drag(1):label("%s") }'] = emitter, ["params = { %s = 1 }"] = effect,
    ['payload = "float %s;"'] = module, ['triggers = { { on = "death", event = "%s" } }'] = emitter,
    ['events = { { time = 1, name = "%s" } }'] = effect,
  }) do
    rows.edge(most, function(n) return define(format:format(("n"):rep(n))) end)
  end
  rows.edge(most, function(n)
    local world = h.play_module(('spawn = function(_, _, ctx) ctx.emit("%s") end'):format(("n"):rep(n)))
    world:step(0.01)
    return (world:events()[1] or {}).type == ("n"):rep(n) or nil, world:errors()[1]
  end)
end)

rows.refuses("An effect's name, with its `pack:`", function(n)
  return rows.mount(('fx.effect { name = "%s" }'):format(("n"):rep(n - #"test:")))
end)

rows.case("An effect's `scale`, or its inverse", function(most)
  local world = assert(effect(""))
  rows.edge(most, function(n) return world:play("e", { scale = n }) end, "to 1e+06")
  rows.edge(most, function(n) return world:play("e", { scale = 1 / n }) end, "from 1e-06")
end)

-- Steps until `parents` have each asked for `count` children.
local function family(parents, count, child)
  local world = assert(effect(([[emitters = { fx.emitter { name = "child", %s },
    fx.emitter { max = %d, bursts = { { count = %d } }, modules = { fx.lifetime(0.02) },
      triggers = { { on = "death", emit = "child", count = %d } } } }]]):format(child, parents, parents, count)))
  local playing = assert(world:play("e"))
  t.advance(world, 0.05)
  return world:stats(), playing
end

rows.case("Triggers that an effect fires in one generation of a step", function(most)
  for over = 0, 1 do
    local stats, playing = family(most + over, 1, "max = 1e5")
    t.equal({ playing:count(), stats.events_dropped }, { most, over })
  end
end)

rows.case("Children of one emitter in a step, as a multiple of its `max`", function(most)
  for over = 0, 1 do
    local child = 'max = 10, modules = { fx.lifetime(1e-4) }, triggers = { { on = "death", event = "x" } }'
    t.equal(family(10 * most + over, 1, child).dropped, over)
  end
end)

rows.case("Plays and restarts by one pack's hooks in a step", function(most)
  local starter = [[fx.effect { name = "idle", emitters = { fx.emitter { max = 1 } } }
    fx.effect { name = "e", params = { count = 0 },
      on_start = function(effect) for _ = 1, effect:get("count") do fx.play("idle") end end }]]
  local world = t.world(starter)
  assert(world:mount(t.script(starter, "other")))
  world:play("e", { params = { count = most + 1 } }):kill()
  t.contains(h.only(world:errors()), ("at most %d effects in a step"):format(most))
  world:play("other:e", { params = { count = 1 } }):kill()
  t.equal(world:stats().effects, most + 1)
end)

rows.refuses("`on_start` hooks that start one another in a row", function(n)
  local hook = 'on_start = function() depth = (depth or 0) + 1 if depth <= %d then fx.play("e") end end'
  local world = assert(effect(hook:format(n)))
  world:play("e")
  return world:stats().effects == n + 1 or nil, world:errors()[1]
end)

rows.run("Effects", ...)
