-- Starts a world's Lua state, and returns what bindings/lua calls.
local compile = require("tephra.fx.compile")
local hooks = require("tephra.fx.hooks")
local lint = require("tephra.fx.lint")
local memory = require("tephra.fx.memory")
local native = require("tephra.fx.native")
local packs = require("tephra.fx.packs")
local places = require("tephra.fx.places")
local stages = require("tephra.fx.stages")

-- LuaJIT's defaults suit one program. They flush without end at about 100 modules, and they give up on a long vector
-- expression, in which each operator is several calls.
local options = require("jit.opt")
options.start("maxtrace=65000", "maxmcode=131072", "sizemcode=1024", "maxside=1000", "loopunroll=60",
  "maxrecord=20000", "maxirconst=4000", "maxsnap=2000")
-- Interpreted views make garbage, and so does compiling. Both should be over soon, even on a rare path.
options.start("hotloop=16", "hotexit=1")
lint.attach()

math.randomseed(native.seed)
getmetatable("").__metatable = false -- or a pack could change every string's methods

return {
  cursor = memory.cursor,
  frame = memory.frame,
  drivers = stages.drivers,
  locate = places.handler(stages.running_place),
  load = packs.load,
  release = compile.release,
  hook = hooks.run,
  check = lint.check,
  fell_off_jit = lint.fell_off_jit,
}
