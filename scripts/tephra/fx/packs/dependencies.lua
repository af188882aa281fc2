-- Decides, from their manifests, which packs can load and in what order.
local names = require("tephra.common.names")
local order = require("tephra.fx.sandbox.order")
local versions = require("tephra.fx.packs.versions")

local dependencies = {}

---@alias tephra.fx.Faults table<tephra.fx.Pack, string>

---@class tephra.fx.Resolution
---@field named table<string, tephra.fx.Pack> Every pack, skipped or not.
---@field faults tephra.fx.Faults

---@param self tephra.fx.Resolution
---@param name string
---@return tephra.fx.Pack?
local function standing(self, name)
  local pack = self.named[name]
  return pack and not self.faults[pack] and pack or nil
end

---@param self tephra.fx.Resolution
---@param pack tephra.fx.Pack
---@param need tephra.fx.Need
---@param phrase string
local function skip(self, pack, need, phrase)
  self.faults[pack] = ('%s: pack "%s" %s'):format(need.place, pack.name, phrase)
end

---@param self tephra.fx.Resolution
---@param need tephra.fx.Need
---@return string? phrase
local function unmet(self, need)
  local other = standing(self, need.name)
  if need.kind == "conflict" then return nil end
  if other and not versions.meets(other.version, need.conditions) then
    local has = other.version == "" and "gives no version" or "is version " .. other.version
    return ('needs "%s", but "%s" %s'):format(need.text, need.name, has)
  end
  if other or need.kind == "optional" then return nil end
  if self.named[need.name] then return ('needs "%s", which could not be loaded'):format(need.name) end
  local nearest = names.nearest(need.name, self.named)
  local hint = nearest and nearest:lower() == need.name:lower() and names.suggest(need.name, self.named) or ""
  return ('needs "%s", which is not mounted%s'):format(need.text, hint)
end

---@param self tephra.fx.Resolution
---@param need tephra.fx.Need
---@return string? phrase
local function conflict(self, need)
  local other = need.kind == "conflict" and standing(self, need.name)
  return other and versions.meets(other.version, need.conditions)
    and ('conflicts with "%s", which is mounted'):format(need.text) or nil
end

---Skips one pack that `judge` faults. It starts from the last name, so of two that exclude each other the first stays.
---@param self tephra.fx.Resolution
---@param judge fun(self: tephra.fx.Resolution, need: tephra.fx.Need): string?
---@return boolean skipped
local function skip_one(self, judge)
  local sorted = order.keys(self.named)
  for index = #sorted, 1, -1 do
    local pack = standing(self, sorted[index])
    for _, need in ipairs(pack and pack.needs or {}) do
      local phrase = judge(self, need)
      if pack and phrase then
        skip(self, pack, need, phrase)
        return true
      end
    end
  end
  return false
end

---@param self tephra.fx.Resolution
---@param pack tephra.fx.Pack
---@param placed table<tephra.fx.Pack, true>
---@return tephra.fx.Need? need The first that has to come before it and has not.
local function awaited(self, pack, placed)
  for _, need in ipairs(pack.needs) do
    local other = need.kind ~= "conflict" and standing(self, need.name)
    if other and not placed[other] then return need end
  end
  return nil
end

---Follows a pack's waiting until it goes round, and skips every pack on that round.
---@param self tephra.fx.Resolution
---@param pack tephra.fx.Pack
---@param placed table<tephra.fx.Pack, true>
local function skip_cycle(self, pack, placed)
  local waits = {} ---@type table<tephra.fx.Pack, tephra.fx.Need>
  while not waits[pack] do
    waits[pack] = awaited(self, pack, placed)
    pack = self.named[waits[pack].name]
  end
  while not self.faults[pack] do
    local round, member = { pack.name }, pack
    repeat
      member = self.named[waits[member].name]
      round[#round + 1] = member.name
    until member == pack
    skip(self, pack, waits[pack], "is in a cycle of dependencies: " .. table.concat(round, " -> "))
    pack = self.named[waits[pack].name]
  end
end

---@param self tephra.fx.Resolution
---@return tephra.fx.Pack[]? sorted Nil if it had to skip a cycle.
local function sort(self)
  local sorted, placed, waiting = {}, {}, {}
  for name in order.pairs(self.named) do waiting[#waiting + 1] = standing(self, name) end
  while waiting[1] do
    local index = 1
    while waiting[index] and awaited(self, waiting[index], placed) do index = index + 1 end
    if not waiting[index] then return skip_cycle(self, waiting[1], placed) end
    sorted[#sorted + 1] = table.remove(waiting, index)
    placed[sorted[#sorted]] = true
  end
  return sorted
end

---Next in the order is always the first by name of the packs whose dependencies have all gone before.
---@param packs tephra.fx.Pack[] As mounted: of two sound ones with the same name, the first stays.
---@param broken tephra.fx.Faults Those that are known to be out.
---@return tephra.fx.Pack[] sorted, tephra.fx.Faults faults Why each of the rest is skipped.
function dependencies.resolve(packs, broken)
  local self = { named = {}, faults = {} }
  for _, pack in ipairs(packs) do
    local namesake = pack.name and standing(self, pack.name)
    self.faults[pack] = broken[pack] or namesake
      and ('%s: a pack called "%s" is already mounted, from %s'):format(pack.mount.path, pack.name, namesake.mount.path)
    if pack.name and not namesake then self.named[pack.name] = pack end
  end
  while true do
    local sorted = not skip_one(self, unmet) and sort(self)
    if sorted and not skip_one(self, conflict) then return sorted, self.faults end
  end
end

return dependencies
