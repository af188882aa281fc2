-- Starts a world's Lua state, and returns what bindings/lua calls.
local compile = require("tephra.fx.compile")
local hooks = require("tephra.fx.hooks")
local import = require("tephra.fx.import")
local lint = require("tephra.fx.lint")
local memory = require("tephra.fx.memory")
local native = require("tephra.fx.native")
local packs = require("tephra.fx.packs")
local stages = require("tephra.fx.stages")
local tuning = require("tephra.fx.tuning")

tuning.start()
lint.attach()

math.randomseed(native.seed)
getmetatable("").__metatable = false -- or a pack could change every string's methods

return {
  cursor = memory.cursor,
  frame = memory.frame,
  drivers = stages.drivers,
  locate = stages.locate,
  load = packs.load,
  release = compile.release,
  import = import.convert,
  hook = hooks.run,
  check = lint.check,
  fell_off_jit = lint.fell_off_jit,
}
