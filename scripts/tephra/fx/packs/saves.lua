-- Knows whether a pack's files have changed since it read them, and whether a save looks unfinished.
local native = require("tephra.fx.native")
local order = require("tephra.fx.sandbox.order")

local saves = {}

local MOST_MISSING = 256 -- Paths that are watched for a pack though nothing is there. A script can ask for any number.
local OUTDATED = -1

---Notes the revision of each file that the pack has looked at for the first time.
---@param pack tephra.fx.Pack
function saves.note(pack)
  for path, stamp in pairs(pack.seen) do
    if not pack.revisions[path] and (stamp or pack.missing < MOST_MISSING) then
      local revision, size = native.revision(path)
      pack.revisions[path] = (stamp or not size) and revision or OUTDATED
      if not stamp then pack.missing = pack.missing + 1 end
    end
  end
end

---@param pack tephra.fx.Pack
---@return string[]? paths Nil if none has changed.
function saves.changed(pack)
  local paths
  for path, revision in pairs(pack.revisions) do
    if native.revision(path) ~= revision then
      paths = paths or {}
      paths[#paths + 1] = path
    end
  end
  return paths
end

---@param pack tephra.fx.Pack The version in use.
---@param test fun(path: string): boolean
---@return boolean
local function any_changed(pack, test)
  for _, path in ipairs(saves.changed(pack) or {}) do
    if test(path) then return true end
  end
  return false
end

---@param pack tephra.fx.Pack The version in use.
---@return boolean open Whether a program still has a changed file of it open for writing.
function saves.is_open(pack)
  return any_changed(pack, native.is_being_written)
end

---@param pack tephra.fx.Pack The version in use.
---@return boolean gap Whether a file of it has gone or is empty, as it is for a moment in many editors.
function saves.has_gap(pack)
  return any_changed(pack, function(path) return (select(2, native.revision(path)) or 0) == 0 end)
end

---@param old tephra.fx.Pack
---@param new tephra.fx.Pack
---@param test fun(before: string, after: string): boolean
---@return string? path The first script that both have, and that passes.
local function find_script(old, new, test)
  for path, text in order.pairs(new.sources) do
    if old.sources[path] and test(old.sources[path], text) then return path end
  end
  return nil
end

---@param old tephra.fx.Pack
---@param new tephra.fx.Pack
---@return string? path Of a script that had text and now has none.
function saves.emptied(old, new)
  return find_script(old, new, function(before, after) return not after:find("%S") and before:find("%S") ~= nil end)
end

---@param pack tephra.fx.Pack
---@return integer
local function count_definitions(pack)
  return #pack.editions + #pack.defined.patch + #pack.defined.override + #(pack.defined.policy or {})
end

---The first part of a script often runs without an error, and merely defines less. So does one from whose end
---something was deleted on purpose.
---@param old tephra.fx.Pack
---@param new tephra.fx.Pack Both have loaded.
---@return boolean
function saves.may_be_cut_short(old, new)
  local function is_start(before, after) return #after < #before and before:sub(1, #after) == after end
  return count_definitions(new) < count_definitions(old) and find_script(old, new, is_start) ~= nil
end

---A deletion must not be kept waiting without a better reason than that it may be cut short.
---@param old tephra.fx.Pack
---@param new tephra.fx.Pack Both have loaded.
---@param asked boolean By the host, who has said that the files are ready.
---@return boolean
function saves.is_worth_waiting_for(old, new, asked)
  local count = count_definitions(new)
  if count >= count_definitions(old) then return false end
  return saves.is_open(old) or (not asked and count == 0 and saves.may_be_cut_short(old, new))
end

return saves
