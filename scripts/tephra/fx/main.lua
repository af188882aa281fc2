-- Starts a world's Lua state, and returns what bindings/lua calls.
local deeds = require("tephra.fx.hooks.deeds")
local definitions = require("tephra.fx.definitions")
local hooks = require("tephra.fx.hooks")
local import = require("tephra.fx.settings.import")
local lint = require("tephra.fx.stages.lint")
local memory = require("tephra.fx.stages.memory")
local meshes = require("tephra.fx.definitions.meshes")
local meter = require("tephra.fx.sandbox.meter")
local mounts = require("tephra.fx.packs.mounts")
local native = require("tephra.fx.native")
local packs = require("tephra.fx.packs")
local policy = require("tephra.fx.hooks.policy")
local reload = require("tephra.fx.packs.reload")
local stages = require("tephra.fx.stages")
local tuning = require("tephra.fx.stages.tuning")

tuning.start()
lint.attach()

---@param purse integer
---@param reason string
---@param is_news boolean False while a change or a trial is under way, which reports its own outcome.
local function stopped(purse, reason, is_news)
  local pack = assert(meter.pack_of(purse))
  pack.stopped = true
  packs.disable(pack, reason)
  if is_news then
    pack.mount.reported = reason
    native.report("error", reason)
  end
  pack:forget()
  collectgarbage()
end

return {
  cursor = memory.cursor,
  frame = memory.frame,
  drivers = stages.drivers,
  locate = stages.locate,
  mount = mounts.mount,
  unmount = mounts.unmount,
  enforce = mounts.enforce,
  reload = reload.run,
  retreat = reload.retreat,
  confirm = reload.confirm,
  release = definitions.release,
  import = import.convert,
  effect_hook = hooks.of_effect,
  object_hook = hooks.of_object,
  hook_failed = hooks.failed,
  serve = deeds.serve,
  resume = deeds.resume,
  shift_origin = deeds.shift_origin,
  rule_failed = policy.failed,
  locate_mesh_file = meshes.locate,
  stopped = stopped,
  check = lint.check,
  fell_off_jit = lint.fell_off_jit,
}
