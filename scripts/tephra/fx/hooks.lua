-- Readies the hooks of effects and destructibles for bindings/lua/hooks.c, and gives them the calls through which they
-- act.
local deeds = require("tephra.fx.deeds")
local effects = require("tephra.fx.effects")
local held = require("tephra.fx.held")
local memory = require("tephra.fx.memory")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local requests = require("tephra.fx.requests")
local sandbox = require("tephra.fx.sandbox")
local subjects = require("tephra.fx.subjects")

local hooks = {}

local DAMAGING = { damage = true, radial_damage = true }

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
  source = setmetatable({
    definition.kind.name == "destructible" and subjects.guard(fn, 1, 2) or fn, locate, pack.account,
    key = last_key, definition = definition, hook = hook, fn = fn, pack = pack,
  }, Running)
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
      local cosmetic = source.definition.kind.name == "destructible" and subjects.object.cosmetic
      if cosmetic and DAMAGING[action] then return end -- Other machines may not have this debris.
      deeds.add(source, call, action, request, source.hook == "on_break" and not cosmetic)
    end
  end
end

---@param id integer The definition's.
---@param hook string
---@param index integer With `generation`, the effect's handle.
---@param generation integer
---@param name? string An event's, which its position follows.
---@param ... number
function hooks.of_effect(id, hook, index, generation, name, ...)
  local source = source_of(id, hook)
  if not source or source.pack.stopped then return end
  local effect = effect_object(source.definition --[[@as tephra.fx.EffectDefinition]], index, generation)
  local event = hook == "on_event" and { type = name, object = effect, position = effects.vec3(...) } or nil
  native.call_hook(source.key, effect, event)
end

---@param id integer The definition's.
---@param hook string One that it has.
---@return integer key
function hooks.of_object(id, hook)
  return assert(source_of(id, hook)).key
end

hooks.failed = Running.report

return hooks
