-- What hooks ask of the world. Each deed waits until its hook has returned, and is done from one loop, so hooks that
-- set one another off do not recurse.
local clear = require("table.clear")
local meter = require("tephra.fx.sandbox.meter")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local requests = require("tephra.fx.hooks.requests")

local deeds = {}

local MOST_STARTS = 4096 -- Of effects, by one pack in a step.
local LONGEST_CHAIN = 16
-- Destruction is counted in units of about one object damaged. What one pack asks past the first limit waits for the
-- next step, and a chain that fills that many steps in a row and breaks nothing is taken to be endless.
local MOST_WORK, MOST_FULL_STEPS, MOST_POSTPONED = 16384, 16, 65536
local REQUEST_WORK = { debris = 16, damage = 4, radial_damage = 4, radial_impulse = 4 }
local REQUEST_COST, WORK_IN_AN_OPERATION = 200, 128 -- Operations.

local STARTS = { play = true, restart = true }
local DAMAGES = { damage = true, radial_damage = true }

---@class tephra.fx.Tally
---@field step integer
---@field starts integer
---@field work number
---@field full_steps integer

---@type table<tephra.fx.Pack, tephra.fx.Tally>
local tallies = setmetatable({}, { __mode = "k" })
local waiting, postponed = {}, {} -- Requests, oldest first.
local chain = 0 -- How many starts led to the request that is being served.

---@param pack tephra.fx.Pack
---@return tephra.fx.Tally tally For this step.
local function tally_of(pack)
  local step, tally = native.steps(), tallies[pack] or { step = 0, starts = 0, work = 0, full_steps = 0 }
  if tally.step ~= step then
    tally.full_steps = tally.work >= MOST_WORK and tally.step == step - 1 and tally.full_steps + 1 or 0
    tally.step, tally.starts, tally.work = step, 0, 0
  end
  tallies[pack] = tally
  return tally
end

---@param call string
---@param request table
local function admit_start(call, request)
  local tally = tally_of(request.source.pack)
  if chain >= LONGEST_CHAIN then
    error(("%s: on_start hooks have started one another %d times in a row"):format(call, LONGEST_CHAIN), 0)
  elseif tally.starts >= MOST_STARTS then
    error(("%s: scripts may start at most %d effects in a step"):format(call, MOST_STARTS), 0)
  end
  meter.charge(native.start_work(request.name or request.effect.definition.name) / WORK_IN_AN_OPERATION)
  request.chain, tally.starts = chain + 1, tally.starts + 1
end

---Also forgets what a call that ran out of memory left behind.
local function begin()
  chain = 0
  clear(waiting)
end

---@param source tephra.fx.Running
---@param call string
---@param action string
---@param request table
---@param is_debris boolean? The hook is that of debris, which other machines may not have.
function deeds.add(source, call, action, request, is_debris)
  meter.charge(REQUEST_COST)
  if is_debris and DAMAGES[action] then return end
  if native.serve_soon() then begin() end
  request.source, request.action, request.account = source, action, source.pack.account
  if STARTS[action] then admit_start(call, request) end
  -- A placed object breaks only once, so that is progress.
  if source.hook == "on_break" and not is_debris then tally_of(source.pack).full_steps = 0 end
  request.caller, request.line = native.pack_frame()
  waiting[#waiting + 1] = request
end

---@param request table
---@return any done, string? fault
local function affect(request)
  local tally = tally_of(request.source.pack)
  if tally.work < MOST_WORK then
    local work, fault = native.affect(request.action, request)
    tally.work = tally.work + (work or 0) + REQUEST_WORK[request.action]
    return work, fault
  elseif tally.full_steps >= MOST_FULL_STEPS or #postponed >= MOST_POSTPONED then
    return nil, ("fx.%s: hooks are setting one another off without end, so the rest is dropped"):format(request.action)
  end
  postponed[#postponed + 1] = request
  native.resume_soon()
  return true
end

function deeds.serve()
  for _, request in ipairs(waiting) do -- It grows as hooks run.
    local done, fault = true, nil
    chain = request.chain or 0
    if STARTS[request.action] and not request.source.pack.stopped then
      done, fault = native.act(request.action, request)
    elseif not request.source.pack.stopped then
      done, fault = affect(request)
    end
    if not done and not request.source.reported then
      local place = request.caller and places.of_function(request.caller, request.line) or request.source:place()
      request.source:report(("%s: %s"):format(places.show(place), fault))
    end
    if postponed[#postponed] ~= request then requests.recycle(request) end
  end
  begin()
end

---Takes up, at the start of a step, what earlier ones had no room for.
function deeds.resume()
  waiting, postponed = postponed, {}
  deeds.serve()
end

---@param x number With `y` and `z`, the place that is now the origin.
---@param y number
---@param z number
function deeds.shift_origin(x, y, z)
  for _, request in ipairs(postponed) do
    if request.action == "debris" then request.position = request.position or { 0, 0, 0 } end
    local place = request.position or request.point or request.origin
    if place then place[1], place[2], place[3] = place[1] - x, place[2] - y, place[3] - z end
  end
end

return deeds
