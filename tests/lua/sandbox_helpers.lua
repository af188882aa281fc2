-- Shared by the tests of the sandbox.
local h = require("fx_helpers")
local t = require("harness")

local helpers = {}

---A budget that an endless loop uses up in a few milliseconds.
helpers.SMALL = { script_budget = 200000 }

---For long loops at the top of a file, which a stalled machine could otherwise take past the budget of time.
helpers.LARGE = { script_budget = 1e9 }

---Expects `source` to be stopped while it loads, on `line`, with a message that has `cause`.
function helpers.stopped(source, cause, options, line)
  local world = t.world(nil, options or helpers.SMALL)
  local ok, message = world:mount(t.script(source))
  t.equal(ok, nil, source)
  t.contains(message, cause or "past its budget", source)
  t.contains(message, 'pack "test" is disabled', source)
  t.contains(message, ("test.lua:%d: "):format(line or 1), source)
  t.equal(world:packs(), {})
  return world
end

---The names of the packs that are loaded.
function helpers.loaded(world)
  local names = {}
  for index, pack in ipairs(world:packs()) do names[index] = pack.name end
  return names
end

---Every error so far, a line each.
function helpers.errors(world)
  return table.concat(world:errors(), "\n")
end

---Source for an effect "e" whose one module has these fields.
function helpers.module(fields, emitter)
  return h.effect(('fx.module { name = "m", %s } {}'):format(fields), emitter)
end

---Source for an effect "e" that raises an event in each step, and ends after a tenth of a second.
function helpers.hooked(hooks)
  return ([[fx.effect { name = "e", %s, emitters = { fx.emitter { bursts = { { count = 1 } }, modules = {
    fx.lifetime(0.1), fx.module { name = "m", update = function(_, _, ctx) ctx.emit("tick") end } {} } } } }]])
    :format(hooks)
end

---A folder pack whose init.lua has `fx`. `depends` is the inside of the manifest's list.
function helpers.pack(name, source, depends, files)
  files = files or {}
  files["init.lua"] = 'local fx = require("tephra"); ' .. source
  files["pack.json"] = ('{ "name": "%s", "version": "1.0.0", "depends": [%s] }'):format(name, depends or "")
  return t.pack(name, files)
end

return helpers
