-- Decides who pays when a patch changes what another pack's code is given. A setting can be a loop count, so the
-- module or hook that reads it runs on the budget of the untrusted pack that changed it, even if it is trusted.
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local sandbox = require("tephra.fx.sandbox")

local blame = {}

---@class tephra.fx.Liability
---@field pack tephra.fx.Pack
---@field note string Ends the message of a stop.

local HOOKS = { "on_start", "on_event", "on_finish" }

---@param a any
---@param b any
---@return boolean
local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do
    if not same(value, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

---@param patch tephra.fx.Patch
---@param what string
---@param code function|tephra.fx.Pack The function or the pack that gets it.
---@return tephra.fx.Liability? liability Nil if the patch is trusted, or is that code's own pack's.
local function liability(patch, what, code)
  local author = type(code) == "function" and sandbox.author(code) or code
  if patch.pack.trusted or type(author) == "function" or author.payer == patch.pack.payer then return nil end
  return { pack = patch.pack.payer, note = ("its patch at %s changed %s"):format(places.show(patch.place), what) }
end

---@param instance table
---@param definition tephra.fx.EffectDefinition
---@return table inputs Its settings, and the parameters that they follow.
local function inputs_of(instance, definition)
  local inputs = { instance.settings }
  for _, setting in ipairs(instance.settings) do
    for _, operand in ipairs(setting.value and { setting.value.a, setting.value.b } or {}) do
      if operand.param then inputs[operand.param] = definition.params_by_name[operand.param] end
    end
  end
  return inputs
end

---@param definition tephra.fx.EffectDefinition
---@return table[] instances Of script modules.
local function instances_of(definition)
  local instances = {}
  for _, emitter in ipairs(definition.emitters) do
    for _, instance in ipairs(emitter.modules) do instances[#instances + 1] = instance.script and instance or nil end
  end
  return instances
end

---@param definition tephra.fx.EffectDefinition
---@param before tephra.fx.EffectDefinition
---@param patch tephra.fx.Patch
local function assign_modules(definition, before, patch)
  local formers = instances_of(before)
  for _, instance in ipairs(instances_of(definition)) do
    local inputs, untouched, inherited = inputs_of(instance, definition), false, nil
    for _, former in ipairs(formers) do
      if former.type == instance.type and not untouched then
        untouched = same(inputs_of(former, before), inputs)
        if untouched or former.source == instance.source then inherited = former.liability end
      end
    end
    local what = ('the settings of module "%s"'):format(instance.name)
    instance.liability = not untouched and liability(patch, what, instance.type.site.origin.pack) or inherited
  end
end

---@param hook function
---@param owed tephra.fx.Liability
---@return function hook Its author is the pack that pays, as far as tephra.fx.hooks can tell.
local function on_behalf(hook, owed)
  return setfenv(function(effect, event)
    native.answer_for(owed.note)
    hook(effect, event)
  end, owed.pack.globals)
end

---@param definition tephra.fx.EffectDefinition
---@param before tephra.fx.EffectDefinition
---@param patch tephra.fx.Patch
local function assign_hooks(definition, before, patch)
  local untouched = true
  for name, param in pairs(before.params_by_name) do
    untouched = untouched and same(param, definition.params_by_name[name])
  end
  definition.liabilities = {}
  for _, name in ipairs(HOOKS) do
    local hook = definition[name]
    local owed = hook and not untouched and liability(patch, "the effect's parameters", hook)
      or before.liabilities and before.liabilities[hook]
    if owed then definition[name], definition.liabilities[hook] = on_behalf(hook, owed), owed end
  end
end

---Gives a `liability` to each instance that needs one, and wraps each such hook. Call it before stages are bound.
---@param definition tephra.fx.EffectDefinition
---@param before tephra.fx.EffectDefinition As it was before the patch.
---@param patch tephra.fx.Patch
function blame.assign(definition, before, patch)
  assign_modules(definition, before, patch)
  assign_hooks(definition, before, patch)
end

return blame
