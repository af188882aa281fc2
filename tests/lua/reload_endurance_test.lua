local m = require("mod_helpers")
local t = require("harness")

local RELOADS = 5000

-- Every version has code of its own, and most have another layout than the last.
local function version(number)
  local field = "f" .. number % 3
  return m.effect("e", 0, ([[fx.module { name = "m", payload = "float %s;",
    update = function(p, own) p.size.x = own.%s + %d end } {}]]):format(field, field, number),
    "bursts = { { count = 48 } }")
end

-- A trusted pack shares the JIT with the others, so it can see the flushes and the machine code.
local OBSERVER = [[
  local util, flushes = require("jit.util"), 0
  jit.attach(function(event) if event == "flush" then flushes = flushes + 1 end end, "trace")
  fx.effect { name = "report", params = { flushes = 0, code = 0 }, emitters = { fx.emitter {} },
    on_start = function(effect)
      local code = 0
      for trace = 1, 65535 do code = code + #(util.tracemc(trace) or "") end
      effect:set("flushes", flushes)
      effect:set("code", code)
    end }]]

t.case("5,000 reloads leave memory flat and the JIT compiling", function()
  local world = t.world(version(0), { watch = false })
  local effect, most = world:play("e"), { 0, 0, 0, 0, 0 }
  assert(world:mount(t.script(OBSERVER, "observer"), { trusted = true }))
  for number = 1, RELOADS do
    t.script(version(number))
    assert(world:reload())
    if number % 2 == 0 then assert(world:step(0.01)) end
    local fifth = math.ceil(number * 5 / RELOADS)
    most[fifth] = math.max(most[fifth], world:stats().bytes)
  end
  t.equal({ effect:count(), effect:particles()[1].size.x, world:stats().reloads }, { 48, RELOADS, RELOADS })
  t.between(most[5], 0, most[1] * 1.1, "the most bytes in the last fifth")

  local report = world:play("observer:report", { keep = true })
  t.between(report:get("flushes"), 1, RELOADS / 32, "flushes")
  t.between(report:get("code"), 1, 2 ^ 21, "bytes of machine code")

  -- Interpreted views make garbage, and a module that stays interpreted gets a warning.
  t.advance(world, 5)
  local before = world:stats().script_bytes
  t.advance(world, 1)
  t.equal({ world:stats().script_bytes, world:warnings() }, { before, {} })
end)

t.run(...)
