-- Readies the hooks of effects and destructibles for bindings/lua/hooks.c, and gives them the calls through which they
-- act.
local bytecode = require("tephra.fx.stages.bytecode")
local deeds = require("tephra.fx.hooks.deeds")
local effects = require("tephra.fx.hooks.effects")
local held = require("tephra.fx.definitions.held")
local memory = require("tephra.fx.stages.memory")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local requests = require("tephra.fx.hooks.requests")
local sandbox = require("tephra.fx.sandbox")
local subjects = require("tephra.fx.hooks.subjects")

local hooks = {}

---One hook of one definition.
---@class tephra.fx.Running
---@field [1] function What to call.
---@field [2] function Handles its errors.
---@field [3] userdata? The account of `pack`.
---@field key integer
---@field definition tephra.fx.Definition
---@field hook string
---@field fn function
---@field pack tephra.fx.Pack That answers for it: its author, who need not be the definition's.
---@field ignores_effect boolean?
---@field event table? One that will do for every call, since `fn` can keep no part of it.
---@field reported boolean? It has had its one error.
local Running = {}
Running.__index = Running

---@return tephra.fx.Place
function Running:place()
  return places.of_function(self.fn) or self.definition.site.origin.place
end

---@param message string
function Running:report(message)
  if self.reported then return end
  self.reported = true
  local definition = self.definition
  native.report("error", ('%s (in %s of %s "%s")'):format(message, self.hook, definition.kind.name, definition.name))
end

---Finds what need not be made for each call of an effect's hook.
function Running:economize()
  local of_effect, of_event = bytecode.fields_read(self.fn, 1), bytecode.fields_read(self.fn, 2)
  if not of_event or of_event.object then return end
  self.ignores_effect = of_effect ~= nil and next(of_effect) == nil
  local kept = of_event.position == "taken" or of_event.velocity == "taken" or of_event.normal == "taken"
  self.event = not kept and effects.event(nil, nil, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) or nil
end

---@param effect userdata?
---@param name string
---@param ... number Its position, velocity, normal and age.
---@return table event
function Running:event_for(effect, name, ...)
  local event = self.event
  if not event then return effects.event(name, effect, ...) end
  local p, v, n = event.position, event.velocity, event.normal
  event.type, p.x, p.y, p.z, v.x, v.y, v.z, n.x, n.y, n.z, event.age = name, ...
  return event
end

---@type table<integer, tephra.fx.Running>
local sources, last_key = setmetatable({}, { __mode = "v" }), 0
native.attach_hooks(sources)

local locate = places.handler(function() return sources[native.running_hook()]:place() end)

---@param id integer A definition's.
---@param hook string
---@return tephra.fx.Running? source Nil if there is nothing to run.
local function source_of(id, hook)
  local definition = held[id]
  local source, fn = definition.hooks[hook], definition[hook]
  if source or not fn then return source end
  local pack = (sandbox.author(fn) or definition.sponsor or definition.pack).payer
  last_key = last_key + 1
  source = { fn, locate, pack.account, key = last_key, definition = definition, hook = hook, fn = fn, pack = pack }
  setmetatable(source, Running)
  if definition.kind.name == "destructible" then source[1] = subjects.guard(fn, 1, 2) else source:economize() end
  sources[last_key] = source
  definition.hooks[hook] = source
  return source
end

---@param call string
---@return tephra.fx.Running
local function check_in_hook(call)
  local running = sources[native.running_hook()]
  if running and memory.cursor.stage == 0 and not places.loading() then return running end
  local advice = memory.cursor.stage ~= 0 and "; a module can raise an event for on_event with ctx.emit" or ""
  error(("%s only works inside on_start, on_event or on_finish, or a destructible's hook%s"):format(call, advice), 0)
end

local effect_object = effects.factory(check_in_hook, function(call, action, request)
  deeds.add(check_in_hook(call), call, action, request)
end)

---Adds fx.play, fx.debris, fx.damage, fx.radial_damage and fx.radial_impulse.
---@param fx table
---@param pack tephra.fx.Pack
function hooks.furnish(fx, pack)
  for action, read in pairs(requests.ACTIONS) do
    local call = "fx." .. action
    fx[action] = function(...)
      local source, request = check_in_hook(call), read(call, ...)
      if request.name and not request.name:find(":", 1, true) then request.name = pack.name .. ":" .. request.name end
      local is_debris = source.definition.kind.name == "destructible" and subjects.object.cosmetic
      deeds.add(source, call, action, request, is_debris)
    end
  end
end

---@param id integer The definition's.
---@param hook string
---@param index integer With `generation`, the effect's handle.
---@param generation integer
---@param ... any An event's name and numbers.
function hooks.of_effect(id, hook, index, generation, ...)
  local source = source_of(id, hook)
  if not source or source.pack.stopped then return end
  local definition = source.definition --[[@as tephra.fx.EffectDefinition]]
  local effect = not source.ignores_effect and effect_object(definition, index, generation) or nil
  native.call_hook(source.key, effect, hook == "on_event" and source:event_for(effect, ...) or nil)
end

---@param id integer The definition's.
---@param hook string One that it has.
---@return integer key
function hooks.of_object(id, hook)
  return assert(source_of(id, hook)).key
end

hooks.failed = Running.report

return hooks
