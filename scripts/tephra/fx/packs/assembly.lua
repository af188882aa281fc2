-- Works out all that a list of mounts amounts to. It changes nothing in the world, and runs only the packs and patches
-- that have not already run against the same things.
local dependencies = require("tephra.fx.packs.dependencies")
local packs = require("tephra.fx.packs")
local patches = require("tephra.fx.packs.patches")
local saves = require("tephra.fx.packs.saves")

local assembly = {}

---A path that the host has mounted, whether or not it loads.
---@class tephra.fx.Mount
---@field path string
---@field trusted boolean
---@field latest tephra.fx.Pack? The last reading of its files, good or not.
---@field refusal string? Why that has not replaced the one in use.
---@field reported string? The fault that the host has been told of.

---It does not change once it is made.
---@class tephra.fx.State
---@field mounts tephra.fx.Mount[]
---@field packs table<tephra.fx.Mount, tephra.fx.Pack>
---@field order tephra.fx.Pack[] Those that are loaded.
---@field faults tephra.fx.Faults Why each of the others is not.
---@field editions table<string, tephra.fx.Edition> By name.
---@field definitions tephra.fx.Definition[]
---@field overrides tephra.fx.Overrides

---@type tephra.fx.State
assembly.EMPTY = { mounts = {}, packs = {}, order = {}, faults = {}, editions = {}, definitions = {}, overrides = {} }

---@param pack tephra.fx.Pack
---@param loaded table<string, tephra.fx.Pack>
---@return boolean fits Whether it has yet to run, or ran with these as its dependencies.
local function fits(pack, loaded)
  for name, dependency in pairs(pack.dependencies or {}) do
    if dependency ~= (loaded[name] or false) then return false end
  end
  return true
end

---@param state tephra.fx.State
---@param broken tephra.fx.Faults
---@return boolean done False if the order has to be worked out again.
local function run_all(state, broken)
  local loaded = {}
  for _, pack in ipairs(state.order) do
    if not fits(pack, loaded) then
      local latest = pack.mount.latest
      local usable = latest and fits(latest, loaded) and not saves.changed(latest)
      state.packs[pack.mount] = usable and latest or packs.open(pack.mount)
      return false
    end
    if not pack.dependencies then pack:run(loaded) end
    broken[pack], loaded[pack.name] = pack.fault, pack
    if pack.fault then return false end
  end
  return true
end

---@param base tephra.fx.State What to use again where nothing has changed.
---@param mounts tephra.fx.Mount[]
---@param fresh table<tephra.fx.Mount, tephra.fx.Pack> Readings to take in place of the base's.
---@return tephra.fx.State
function assembly.build(base, mounts, fresh)
  local state, broken, known = { mounts = mounts, packs = {} }, {}, {}
  for _, mount in ipairs(mounts) do state.packs[mount] = fresh[mount] or base.packs[mount] end
  for name, edition in pairs(base.editions) do known[name] = edition end
  while true do
    local list = {}
    for index, mount in ipairs(mounts) do
      local pack = state.packs[mount]
      list[index], broken[pack] = pack, broken[pack] or not pack.needs and pack.fault or nil
    end
    state.order, state.faults = dependencies.resolve(list, broken)
    if run_all(state, broken) then
      local culprit, fault = patches.apply(state, known)
      if not culprit then return state end
      broken[culprit] = fault
    end
  end
end

---@param state tephra.fx.State
---@param mount tephra.fx.Mount
---@return tephra.fx.Pack? pack Nil unless it is loaded.
function assembly.loaded(state, mount)
  local pack = state.packs[mount]
  return pack and not state.faults[pack] and pack or nil
end

---@param before tephra.fx.State
---@param after tephra.fx.State
---@return tephra.fx.Pack? pack The first in load order that was loaded and is now skipped.
function assembly.casualty(before, after)
  for _, pack in ipairs(before.order) do
    local successor = after.packs[pack.mount]
    if successor and after.faults[successor] then return successor end
  end
  return nil
end

return assembly
