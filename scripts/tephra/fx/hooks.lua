-- Runs an effect's on_start, on_event and on_finish, and the plays and restarts that they ask for.
local effects = require("tephra.fx.effects")
local held = require("tephra.fx.held")
local memory = require("tephra.fx.memory")
local meter = require("tephra.fx.meter")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local requests = require("tephra.fx.requests")
local sandbox = require("tephra.fx.sandbox")

local hooks = {}

local MOST_IN_A_STEP = 4096
local LONGEST_CHAIN = 16
local HOOK_COST, REQUEST_COST = 100, 200 -- Operations.
local WORK_IN_AN_OPERATION = 128

---@class tephra.fx.Running
---@field definition tephra.fx.Definition
---@field hook string
---@field pack tephra.fx.Pack That answers for it.

---@type tephra.fx.Running?
local running
local waiting = {} -- Requests, oldest first.
local chain = 0 -- How many requests led to the one that is being served.
local step = 0

---Plays and restarts in this step.
---@type table<tephra.fx.Pack, integer>
local started = setmetatable({}, { __mode = "k" })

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
  local pack = request.source.pack
  if chain >= LONGEST_CHAIN then
    error(("%s: on_start hooks have started one another %d times in a row"):format(call, LONGEST_CHAIN), 0)
  elseif (started[pack] or 0) >= MOST_IN_A_STEP then
    error(("%s: scripts may start at most %d effects in a step"):format(call, MOST_IN_A_STEP), 0)
  end
  meter.charge(REQUEST_COST + native.start_work(request.name or request.effect.definition.name) / WORK_IN_AN_OPERATION)
  request.action, request.chain, request.account = action, chain + 1, pack.account
  request.place = places.on_stack() or place_of(request.source)
  started[pack] = (started[pack] or 0) + 1
  waiting[#waiting + 1] = request
end

local function serve_waiting()
  for _, request in ipairs(waiting) do -- It grows as the effects start.
    chain = request.chain
    local done, fault = true, nil
    if not request.source.pack.stopped then done, fault = native.act(request.action, request) end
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

---@param definition tephra.fx.Definition
---@param hook function
---@return tephra.fx.Pack pack The hook's author, who need not be the effect's.
local function answerable(definition, hook)
  return (sandbox.author(hook) or definition.sponsor or definition.pack).payer
end

---@param hook function
---@param effect userdata
---@param event table?
local function call_hook(hook, effect, event)
  meter.charge(HOOK_COST)
  hook(effect, event)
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
  local source = { definition = held[id], hook = hook }
  if not source.definition[hook] then return end
  if outermost then running, chain, waiting = nil, 0, {} end -- Here, since a lack of memory can cut a call short.
  source.pack = answerable(source.definition, source.definition[hook])
  if source.pack.stopped then return end
  if steps ~= step then
    step = steps
    for pack in pairs(started) do started[pack] = nil end
  end
  local effect = effect_object(source.definition, index, generation)
  local event = hook == "on_event" and { type = name, object = effect, position = effects.vec3(...) } or nil

  local outer = running
  running = source
  local account = source.pack.account
  local ok, message, stopped = native.metered(account, 1, locate, call_hook, source.definition[hook], effect, event)
  running = outer
  if not ok and not stopped then report_once(source, message) end
  if outermost then serve_waiting() end
end

return hooks
