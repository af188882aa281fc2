-- Mounts and unmounts packs, puts the outcome in the world, and tells the host what is wrong.
local assembly = require("tephra.fx.packs.assembly")
local assets = require("tephra.fx.packs.assets")
local meshes = require("tephra.fx.definitions.meshes")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local packs = require("tephra.fx.packs")
local patches = require("tephra.fx.packs.patches")
local policy = require("tephra.fx.hooks.policy")
local saves = require("tephra.fx.packs.saves")
local source = require("tephra.fx.packs.source")
local stages = require("tephra.fx.stages")

local mounts = {}

local interrupted = false

---Starts a change. One that ran out of memory may have left half-read packs behind, which this forgets.
---@return tephra.fx.State current
function mounts.begin()
  local state = native.states() or assembly.EMPTY
  for _, mount in ipairs(interrupted and state.mounts or {}) do mount.latest = state.packs[mount] end
  interrupted = true
  return state
end

---@param state tephra.fx.State
---@param on_trial boolean
function mounts.install(state, on_trial)
  local listed = {}
  for index, pack in ipairs(state.order) do
    listed[index] = { name = pack.name, version = pack.version, path = pack.mount.path, trusted = pack.trusted }
  end
  local catalog = { state = state, definitions = state.definitions, packs = listed, patches = patches.list(state) }
  catalog.chains = policy.chains(state.order)
  local effects = {}
  for _, definition in ipairs(state.definitions) do
    if definition.kind.name == "effect" then effects[#effects + 1] = definition end
  end
  stages.sweep(effects)
  local installed, fault = native.install(catalog, on_trial)
  if not installed then error(fault, 0) end
  for _, mount in ipairs(state.mounts) do
    if state.packs[mount].name then native.offer_default_pack(state.packs[mount].name) end
    if mount.refusal and not on_trial then native.look_again() end -- What was in its way may have gone.
  end
end

---Lets go of the files, textures and meshes that no pack in use, or in waiting, has.
local function release_unused()
  local paths, textures, used, zips = {}, {}, {}, {}
  local function keep(pack)
    saves.note(pack)
    for path in pairs(pack.revisions) do paths[path] = true end
    for _, handle in pairs(pack.textures) do textures[handle[1]] = true end
  end
  for _, state in ipairs({ native.states() }) do
    for mount, pack in pairs(state.packs) do
      keep(pack)
      keep(mount.latest or pack)
      if pack.has_meshes and pack.source.kind == "zip" then zips[pack.source.store] = true end
    end
    for _, definition in ipairs(state.definitions) do
      for mesh in pairs(definition.meshes or {}) do used[mesh] = true end
    end
  end
  native.keep_files(paths)
  native.keep_textures(textures)
  assets.use({})
  meshes.keep(used)
  source.release(zips)
end

---@param state tephra.fx.State
---@return boolean behind Whether a file has changed since it was last read.
local function is_behind(state)
  for _, mount in ipairs(state.mounts) do
    if saves.changed(mount.latest) then return true end
  end
  return false
end

---@param list string[]
---@param message string?
local function add_once(list, message)
  for _, other in ipairs(list) do
    if other == message then return end
  end
  list[#list + 1] = message
end

---Ends a change.
---@param news? string[] Faults that the caller has already found.
---@return string[] news With those that the host has not yet been told of.
function mounts.finish(news)
  local state, standing = native.states() or assembly.EMPTY, {}
  news = news or {}
  for _, mount in ipairs(state.mounts) do
    if state.packs[mount] == mount.latest then mount.refusal = nil end
    local fault = mount.refusal or state.faults[state.packs[mount]] or nil
    add_once(standing, fault)
    if fault ~= mount.reported then add_once(news, fault) end
    mount.reported = fault
  end
  native.set_faults(standing)
  release_unused()
  if not is_behind(state) then native.caught_up() end
  interrupted = native.is_starved()
  return news
end

---@param level "error"|"warning"
---@param messages string[]
function mounts.report(level, messages)
  for _, message in ipairs(messages) do native.report(level, message) end
end

---@param path string
---@return string
local function tidy(path)
  return (("/" .. path .. "/"):gsub("\\", "/"):gsub("/%./", "/"):gsub("/+$", ""))
end

---@param list tephra.fx.Mount[]
---@param path string
---@return integer index Of its mount, or else just past the end.
local function position_of(list, path)
  for index, mount in ipairs(list) do
    if tidy(mount.path) == tidy(path) then return index end
  end
  return #list + 1
end

---A pack that is loaded gives way only to a reading that loads, with all that depends on it.
---@param state tephra.fx.State
---@param mount tephra.fx.Mount
---@return tephra.fx.State state, string? refusal
local function replace(state, mount)
  local list, index = { unpack(state.mounts) }, position_of(state.mounts, mount.path)
  list[index] = mount
  local after = assembly.build(state, list, { [mount] = mount.latest })
  local refusal = after.faults[after.packs[mount]] or after.faults[assembly.casualty(state, after)]
  return refusal and state or after, refusal or nil
end

---@param paths string[]
---@param trusted boolean
---@return string[] faults, integer? result The kind of the first.
function mounts.mount(paths, trusted)
  local state = mounts.begin()
  local list, named, fresh = { unpack(state.mounts) }, {}, {}
  for index, path in ipairs(paths) do
    local mount, position = { path = path, trusted = trusted }, position_of(list, path)
    local pack, present = packs.open(mount), list[position]
    named[index] = mount
    if not (present and assembly.loaded(state, present)) then list[position], fresh[mount] = mount, pack end
  end
  state = assembly.build(state, list, fresh)

  local faults, result = {}, nil
  for _, mount in ipairs(named) do
    local fault = state.faults[state.packs[mount]] ---@type string?
    if not fresh[mount] then state, fault = replace(state, mount) end
    add_once(faults, fault or nil)
    result = result or fault and mount.latest.result or nil
  end
  mounts.install(state, false)
  return mounts.finish(faults), result
end

---@param name string A pack's name, or the path that it was mounted from.
---@return string[] faults
function mounts.unmount(name)
  local state = mounts.begin()
  local list, known = {}, {}
  for _, mount in ipairs(state.mounts) do
    local own = state.packs[mount].name
    if own then known[own] = true end
    if own ~= name and tidy(mount.path) ~= tidy(name) then list[#list + 1] = mount end
  end
  local found = #list < #state.mounts
  if found then mounts.install(assembly.build(state, list, {}), false) end
  mounts.report("warning", mounts.finish())
  return found and {} or { ('no pack "%s" is mounted%s'):format(name, names.suggest(name, known)) }
end

---Takes out the packs that have been disabled.
---@param told string The latest error of a module, which the engine has reported.
function mounts.enforce(told)
  local state = mounts.begin()
  mounts.install(assembly.build(state, state.mounts, {}), false)
  for _, fault in ipairs(mounts.finish()) do
    if fault ~= told then native.report("error", fault) end
  end
  collectgarbage() -- One of them may have been stopped for the memory that it held.
end

return mounts
