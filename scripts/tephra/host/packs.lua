-- A world's calls for mounting packs, and for seeing what they have done.
local ffi = require("ffi")
local check = require("tephra.host.check")
local native = require("tephra.host.native")
local pairs = require("tephra.common.pairs")

local C, open, outcome = native.C, check.open, native.outcome

---@class tephra.host.World
local World = {}

local MOUNT_OPTIONS = { trusted = "boolean" }

---Loads packs. A broken one does not keep the others out; the message then has a line for each.
---@param paths string|string[] Each is a .lua file, or a folder with pack.json and init.lua.
---@param options? {trusted: boolean?} Trusted packs get `update_block`, the FFI and the whole standard library.
---@return true? ok, string? message
function World:mount(paths, options)
  local world = open(self)
  local list = type(paths) == "table" and paths or { check.string(paths, "a pack's path") }
  local array = native.new("const char *[?]", #list)
  for key, path in pairs(list) do
    if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > #list then
      check.fail('mount takes a list of paths, which has no place for "%s": options go in a second table', key)
    end
    array[key - 1] = check.string(path, "a pack's path")
  end
  local desc = native.default("tephra_mount_desc")
  desc.trusted = check.options(options, "mount", MOUNT_OPTIONS).trusted == true
  return outcome(world, C.tephra_world_mount(world, array, #list, desc))
end

---Removes a pack and undoes its patches. Its playing effects run out, and packs that need it wait for its return.
---@param pack string Its name or its path.
---@return true? ok, string? message
function World:unmount(pack)
  local world = open(self)
  return outcome(world, C.tephra_world_unmount(world, check.string(pack, "the pack's name")))
end

---The Lua script that does what an XML settings file does, if saved beside it.
---@param path string
---@return string? script, string? message
function World:import_settings(path)
  local world = open(self)
  local script = C.tephra_world_import_settings(world, check.string(path, "the path"))
  if script == nil then return nil, native.last_error(world) end
  return ffi.string(script)
end

---Looks at the packs' files now, and applies what has changed. Why a save is refused goes to `errors` too.
---@return true? ok, string? message
function World:reload()
  local world = open(self)
  return outcome(world, C.tephra_world_reload(world))
end

---Does the watching that a step does, for frames without one, as in a paused game.
---@return true? ok, string? message
function World:watch()
  local world = open(self)
  return outcome(world, C.tephra_world_watch(world))
end

---The packs that are loaded, in load order.
---@return {name: string, version: string, path: string, trusted: boolean}[]
function World:packs()
  return (native.list(open(self), C.tephra_world_pack_at, function(pack)
    local text = ffi.string
    return { name = text(pack.name), version = text(pack.version), path = text(pack.path), trusted = pack.trusted }
  end))
end

---What is wrong now: why a mounted pack is not loaded, or why its latest save is not in use. It does not drain.
---@return string[]
function World:pack_errors()
  return (native.list(open(self), C.tephra_world_pack_error_at, ffi.string))
end

---The patches and overrides in force. Those of one target are in the order that they apply.
---@return {kind: string, target: string, pack: string, source: string}[]
function World:patches()
  return (native.list(open(self), C.tephra_world_patch_at, function(patch)
    local text = ffi.string
    return {
      kind = text(patch.kind), target = text(patch.target), pack = text(patch.pack), source = text(patch.source),
    }
  end))
end

---The "pack:name" of everything that can be played, in load order.
---@return string[]
function World:effects()
  return (native.list(open(self), C.tephra_world_effect_at, function(effect) return ffi.string(effect.name) end))
end

---Examines the script modules as `tephra check` does, and reports through `warnings`. Too slow for a frame.
---@return true? ok, string? message
function World:check_scripts()
  local world = open(self)
  return outcome(world, C.tephra_world_check_scripts(world))
end

return World
