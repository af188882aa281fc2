-- Takes up saved files. A pack and its dependants change together or not at all, and apart from every other pack.
local assembly = require("tephra.fx.packs.assembly")
local mounts = require("tephra.fx.packs.mounts")
local native = require("tephra.fx.native")
local packs = require("tephra.fx.packs")
local saves = require("tephra.fx.packs.saves")

local reload = {}

-- Seconds for which a save that looks unfinished is waited for: before it is an error, and before it is believed.
local PATIENCE, LONG_PATIENCE = 1, 3

---@class tephra.fx.Round
---@field now number
---@field asked boolean By the host, who wants errors at once.

---@class tephra.fx.Setback
---@field fault string? Nil while it is too early to say.

---@param round tephra.fx.Round
---@param before tephra.fx.State
---@param after tephra.fx.State
---@return tephra.fx.Setback?
local function judge(round, before, after)
  for _, old in ipairs(before.order) do
    local new = after.packs[old.mount]
    local age, fault = round.now - new.opened, after.faults[new]
    local emptied = new ~= old and saves.emptied(old, new)
    if emptied then
      local message = "%s:1: the file is empty, so the last good version stays (if that is meant, put a comment in it)"
      return { fault = age > PATIENCE and message:format(emptied) or nil }
    elseif fault then
      local early = not round.asked and age <= PATIENCE and (saves.has_gap(old) or saves.is_open(old))
      return { fault = not early and fault or nil }
    elseif new ~= old and age <= LONG_PATIENCE and saves.is_worth_waiting_for(old, new, round.asked) then
      return {}
    end
  end
  return nil
end

---@param round tephra.fx.Round
---@param state tephra.fx.State
---@param group tephra.fx.Mount[]
---@return tephra.fx.State state, tephra.fx.Setback? setback With one, the state is as it was.
local function attempt(round, state, group)
  local fresh = {}
  for _, mount in ipairs(group) do fresh[mount] = mount.latest end
  local after = assembly.build(state, state.mounts, fresh)
  local setback = judge(round, state, after)
  return setback and state or after, setback
end

---Saves may need each other, so they are tried together first.
---@param round tephra.fx.Round
---@param state tephra.fx.State
---@param pending tephra.fx.Mount[]
---@return tephra.fx.State
local function take_up(round, state, pending)
  if #pending > 1 then state = attempt(round, state, pending) end
  for _, mount in ipairs(pending) do
    local setback
    if state.packs[mount] ~= mount.latest then state, setback = attempt(round, state, { mount }) end
    if setback then mount.refusal = setback.fault or mount.refusal end
    if setback and not setback.fault then native.look_again() end
  end
  return state
end

---@param state tephra.fx.State
---@param mount tephra.fx.Mount
local function read_again(state, mount)
  packs.open(mount)
  mount.refusal, mount.reported = nil, nil
  for _, other in ipairs(state.mounts) do
    local accused = other.latest.accused
    if accused and accused[mount] then other.latest.accused = nil end
  end
end

---@param state tephra.fx.State
---@return tephra.fx.Mount[] pending Those whose files differ from what is in use, less any that failed their trial.
local function find_pending(state)
  local pending = {}
  for _, mount in ipairs(state.mounts) do
    if saves.changed(mount.latest) then read_again(state, mount) end
  end
  for _, mount in ipairs(state.mounts) do
    if saves.changed(state.packs[mount]) and not mount.latest.accused then pending[#pending + 1] = mount end
  end
  return pending
end

---@param before tephra.fx.State
---@param after tephra.fx.State
---@return tephra.fx.Pack[] packs Those that are loaded now, and were not, or not in this version.
local function newcomers(before, after)
  local list = {}
  for _, pack in ipairs(after.order) do
    if assembly.loaded(before, pack.mount) ~= pack then list[#list + 1] = pack end
  end
  return list
end

---@param asked boolean
---@return string[] faults Those that are new, which have been reported.
function reload.run(asked)
  local before, round = mounts.begin(), { now = native.seconds(), asked = asked }
  local after = take_up(round, before, find_pending(before))
  if after ~= before then
    mounts.install(after, true)
    local reloaded = newcomers(before, after)
    if reloaded[1] then native.count_reload() end
    for _, pack in ipairs(reloaded) do
      local old = assembly.loaded(before, pack.mount)
      if old and saves.may_be_cut_short(old, pack) then native.hold_orphans() end
    end
  end
  local faults = mounts.finish()
  mounts.report("error", faults)
  return faults
end

---@param pack tephra.fx.Pack
---@param accused table<tephra.fx.Mount, true>
local function accuse(pack, accused)
  if accused[pack.mount] then return end
  accused[pack.mount] = true
  for _, dependency in pairs(pack.dependencies) do
    if dependency then accuse(dependency, accused) end
  end
end

---Sets aside the saves that went into the effect that failed, until one of their packs is saved again.
---@param proven tephra.fx.State
---@param failed tephra.fx.State
---@param effect string
---@param fault string
local function set_aside(proven, failed, effect, fault)
  local accused, suspects, everyone = {}, {}, newcomers(proven, failed)
  local edition = failed.editions[effect] ---@type tephra.fx.Edition?
  while edition do
    if not edition.idle then accuse(edition.pack, accused) end
    edition = edition.before
  end
  for _, pack in ipairs(everyone) do
    if accused[pack.mount] and not pack.accused then suspects[#suspects + 1] = pack end
  end
  for _, pack in ipairs(suspects[1] and suspects or everyone) do
    local mount = pack.mount
    accused[mount], pack.accused = true, accused
    if saves.changed(proven.packs[mount]) then mount.refusal, mount.reported = fault, fault end
  end
end

---The world has gone back to the last good state. Saves that had no part in the failure get another trial.
---@param failed tephra.fx.State
---@param effect string
---@param fault string It has been reported.
function reload.retreat(failed, effect, fault)
  set_aside(native.states(), failed, effect, fault)
  reload.run(false)
end

---@param former tephra.fx.State
function reload.confirm(former)
  local reloaded = newcomers(former, mounts.begin())
  mounts.finish()
  for _, pack in ipairs(reloaded) do native.report("info", ('reloaded pack "%s"'):format(pack.name)) end
end

return reload
