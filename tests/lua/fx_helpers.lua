-- Shared by the tests of script modules.
local t = require("harness")

local helpers = {}

---Source for an effect "e" with one emitter. `emitter` is its settings; by default, a burst of one.
function helpers.effect(modules, emitter, params)
  return ('fx.effect { name = "e", params = { %s }, emitters = { fx.emitter { %s, modules = { %s } } } }')
    :format(params or "", emitter or "bursts = { { count = 1 } }", modules)
end

---Plays an effect whose module `m` has these fields. `options`: `before` and `after` (other modules), `settings`,
---`emitter`, `params`, `play` and `trusted`.
function helpers.play_module(fields, options)
  options = options or {}
  local modules = ("%s m { %s }, %s"):format(options.before or "", options.settings or "", options.after or "")
  local world = t.world(('local m = fx.module { name = "m", %s }\n%s'):format(fields,
    helpers.effect(modules, options.emitter, options.params)), { trusted = options.trusted })
  return world, assert(world:play("e", options.play))
end

---The first particle after one step.
function helpers.first(fields, options)
  local world, effect = helpers.play_module(fields, options)
  assert(world:step(1 / 60))
  t.equal(world:errors(), {})
  return effect:particles()[1]
end

function helpers.only(list)
  t.equal(#list, 1, "messages (" .. table.concat(list, " | ") .. ")")
  return list[1]
end

---Expects the pack to be refused with a message that has `part`.
function helpers.refused(part, source)
  return t.fails(part, t.world():mount(t.script(source)))
end

return helpers
