-- The JIT's settings.
local options = require("jit.opt")

local tuning = {}

local HOT, EAGER, PATIENT = "hotloop=8", "hotexit=1", "hotexit=100"
local PENALTY_SLOTS = 64 -- As in LuaJIT's lj_jit.h.

---Particles for which a stage is young: several tries at compiling its loop.
tuning.YOUTH = 500

-- A try at compiling a loop fails if it starts near the end of a batch. After a few failures, side traces have unrolled
-- the loop in every way that its branches allow, which takes seconds. So a stage's first particles, as they trickle in,
-- are kept from its loop unless their batch is long enough for the first try to succeed.
tuning.INFANCY, tuning.LONG_BATCH = 400, 12

function tuning.start()
  -- LuaJIT's defaults suit one program. They flush without end at about 100 modules, and they give up on a long vector
  -- expression, in which each operator is several calls.
  options.start("maxtrace=65000", "maxmcode=131072", "sizemcode=1024", "maxside=200", "loopunroll=60",
    "maxrecord=20000", "maxirconst=4000", "maxsnap=2000")
  -- Interpreted views make garbage, and so does compiling. Both should be over soon, even on a rare path.
  options.start(HOT, EAGER)
  -- An exit that was taken while the JIT was patient counts as having been tried that often, and needs tries left.
  options.start("tryside=110")
end

---Runs a young stage's driver. Its accessors get hot before its loop does, and a side trace from one of them would run
---on into that loop and unroll it: slow to compile, and of no use once the loop has its own trace.
---@param driver function
---@param handler function For errors.
---@param ... integer
function tuning.run_young(driver, handler, ...)
  options.start(PATIENT)
  local done, fault = xpcall(driver, handler, ...)
  options.start(EAGER)
  if not done then error(fault, 0) end
end

---The JIT keeps a list of the places where it last failed, and one that was blacklisted gets only one more try while it
---is there. Short of flushing all code, only new failures clear that list, so this runs loops that cannot be compiled.
function tuning.clear_penalties()
  local function uncompiled() end
  jit.off(uncompiled)
  local function reset_counters() options.start(HOT) end
  -- Twice as many, since some may lie where listed ones lay.
  local loops = string.rep("for _ = 1, 16 do uncompiled() end reset_counters() ", 2 * PENALTY_SLOTS)
  reset_counters()
  assert(loadstring("local uncompiled, reset_counters = ... " .. loops))(uncompiled, reset_counters)
end

return tuning
