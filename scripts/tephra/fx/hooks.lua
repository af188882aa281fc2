-- Runs an effect's on_start, on_event and on_finish, and the plays and restarts that they ask for.
local compile = require("tephra.fx.compile")
local effects = require("tephra.fx.effects")
local memory = require("tephra.fx.memory")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local requests = require("tephra.fx.requests")

local hooks = {}

local MOST_IN_A_STEP = 4096
local LONGEST_CHAIN = 16

---@class tephra.fx.Running
---@field definition tephra.fx.Definition
---@field hook string

---@type tephra.fx.Running?
local running
local waiting = {} -- Requests, oldest first.
local chain = 0 -- How many requests led to the one that is being served.
local step, started = 0, 0

---@param call string
---@return tephra.fx.Running
local function check_in_hook(call)
  if running and memory.cursor.stage == 0 and not places.loading() then return running end
  local advice = memory.cursor.stage ~= 0 and "; a module can raise an event for on_event with ctx.emit" or ""
  error(("%s only works inside on_start, on_event or on_finish%s"):format(call, advice), 0)
end

---@param source tephra.fx.Running
---@return tephra.fx.Place
local function place_of(source)
  return places.of_function(source.definition[source.hook]) or source.definition.site.origin.place
end

---@param source tephra.fx.Running
---@param message string
local function report_once(source, message)
  local definition = source.definition
  if definition.reported[source.hook] then return end
  definition.reported[source.hook] = true
  native.report("error", ('%s (in %s of effect "%s")'):format(message, source.hook, definition.name))
end

---Starting an effect runs a hook, so it waits until this one has returned.
---@param call string
---@param action string
---@param request table
local function defer(call, action, request)
  request.source = check_in_hook(call)
  if chain >= LONGEST_CHAIN then
    error(("%s: on_start hooks have started one another %d times in a row"):format(call, LONGEST_CHAIN), 0)
  elseif started >= MOST_IN_A_STEP then
    error(("%s: scripts may start at most %d effects in a step"):format(call, MOST_IN_A_STEP), 0)
  end
  request.action, request.chain = action, chain + 1
  request.place = places.on_stack() or place_of(request.source)
  started = started + 1
  waiting[#waiting + 1] = request
end

local function serve_waiting()
  for _, request in ipairs(waiting) do -- It grows as the effects start.
    chain = request.chain
    local done, fault = native.act(request.action, request)
    if not done then report_once(request.source, ("%s: %s"):format(places.show(request.place), fault)) end
  end
end

local effect_object = effects.factory(check_in_hook, defer)
local locate = places.handler(function() return running and place_of(running) end)

---@param pack tephra.fx.Pack
---@param name any
---@param options any
function hooks.play(pack, name, options)
  check_in_hook("fx.play")
  local request = requests.options("fx.play", options)
  requests.name(name, "fx.play: the effect's name")
  request.name = name:find(":", 1, true) and name or pack.name .. ":" .. name
  defer("fx.play", "play", request)
end

---@param outermost boolean Whether no other hook is running, or waiting for this one's effect to start.
---@param steps integer The world's count of them.
---@param id integer The definition's.
---@param hook string
---@param index integer With `generation`, the effect's handle.
---@param generation integer
---@param name? string An event's, which its position follows.
---@param ... number
function hooks.run(outermost, steps, id, hook, index, generation, name, ...)
  local source = { definition = compile.definitions[id], hook = hook }
  if not source.definition[hook] then return end
  if outermost then running, chain, waiting = nil, 0, {} end -- Here, since a lack of memory can cut a call short.
  if steps ~= step then step, started = steps, 0 end
  local effect = effect_object(source.definition, index, generation)
  local event = hook == "on_event" and { type = name, object = effect, position = effects.vec3(...) } or nil

  local outer = running
  running = source
  local ok, message = xpcall(source.definition[hook], locate, effect, event)
  running = outer
  if not ok then report_once(source, message) end
  if outermost then serve_waiting() end
end

return hooks
