-- Runs the hooks of effects and destructibles, and gives them the calls through which they act.
local deeds = require("tephra.fx.deeds")
local effects = require("tephra.fx.effects")
local held = require("tephra.fx.held")
local memory = require("tephra.fx.memory")
local meter = require("tephra.fx.meter")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local requests = require("tephra.fx.requests")
local sandbox = require("tephra.fx.sandbox")

local hooks = {}

local HOOK_COST = 100 -- Operations.

---One hook of one definition.
---@class tephra.fx.Running
---@field definition tephra.fx.Definition
---@field hook string
---@field fn function
---@field pack tephra.fx.Pack That answers for it: its author, who need not be the definition's.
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

---@param id integer A definition's.
---@param hook string
---@return tephra.fx.Running? source Nil if there is nothing to run.
local function source_of(id, hook)
  local definition = held[id]
  local source, fn = definition.hooks[hook], definition[hook]
  if fn and not source then
    local pack = (sandbox.author(fn) or definition.sponsor or definition.pack).payer
    source = setmetatable({ definition = definition, hook = hook, fn = fn, pack = pack }, Running)
    definition.hooks[hook] = source
  end
  return source and not source.pack.stopped and source or nil
end

---@type tephra.fx.Running?
local running
local subject ---@type any What it was given first.

---@param call string
---@return tephra.fx.Running
local function check_in_hook(call)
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
      deeds.add(source, call, action, request, source.hook == "on_break" and not subject.cosmetic)
    end
  end
end

local locate = places.handler(function() return running and running:place() end)

---@param hook function
---@param object userdata
---@param detail any
local function call_hook(hook, object, detail)
  meter.charge(HOOK_COST)
  hook(object, detail)
end

---@param outermost boolean Whether no other hook is running, or waiting for its deeds to be done.
---@param source tephra.fx.Running
---@param object userdata
---@param detail any
local function run(outermost, source, object, detail)
  if outermost then -- Here, since a lack of memory can cut a call short.
    running = nil
    deeds.begin()
  end
  local outer, outer_subject = running, subject
  running, subject = source, object
  local ok, message, stopped = native.metered(source.pack.account, 1, locate, call_hook, source.fn, object, detail)
  running, subject = outer, outer_subject
  if not ok and not stopped then source:report(message) end
  if outermost then deeds.serve() end
end

---@param outermost boolean
---@param id integer The definition's.
---@param hook string
---@param index integer With `generation`, the effect's handle.
---@param generation integer
---@param name? string An event's, which its position follows.
---@param ... number
function hooks.of_effect(outermost, id, hook, index, generation, name, ...)
  local source = source_of(id, hook)
  if not source then return end
  local effect = effect_object(source.definition --[[@as tephra.fx.EffectDefinition]], index, generation)
  local event = hook == "on_event" and { type = name, object = effect, position = effects.vec3(...) } or nil
  run(outermost, source, effect, event)
end

---@param outermost boolean
---@param id integer The definition's.
---@param hook string
---@param object userdata
---@param detail userdata? The hit or the fragment.
function hooks.of_object(outermost, id, hook, object, detail)
  local source = source_of(id, hook)
  if source then run(outermost, source, object, detail) end
end

return hooks
