-- Applies the packs' patches and overrides to their definitions, and compiles the results.
local definitions = require("tephra.fx.definitions")
local drafts = require("tephra.fx.packs.drafts")
local loader = require("tephra.fx.sandbox.loader")
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local order = require("tephra.fx.sandbox.order")
local places = require("tephra.fx.places")

local patches = {}

---@class tephra.fx.Patch
---@field pack tephra.fx.Pack
---@field place tephra.fx.Place
---@field target string? "pack:name". Nil for all of a `kind`.
---@field kind tephra.fx.Kind?
---@field fn function

---A definition as its pack wrote it, or as one patch left it. It is used again for as long as all before it are.
---@class tephra.fx.Edition
---@field name string
---@field kind tephra.fx.Kind
---@field pack tephra.fx.Pack Whose doing it is.
---@field node table
---@field patch tephra.fx.Patch?
---@field before tephra.fx.Edition?
---@field idle boolean? The patch changed nothing.
---@field definition tephra.fx.Definition?

---@class tephra.fx.Patching
---@field overrides tephra.fx.Overrides
---@field known table<string, tephra.fx.Edition> The last edition of each name, from an earlier time.
---@field suspect tephra.fx.Pack? Whose fault an error would be.

---@param patch tephra.fx.Patch
---@param name string
---@param message any
local function raise(patch, name, message)
  local file = tostring(message):match("^(.-):%d+: ")
  if patch.pack.sources[file] then error(message, 0) end
  error(('%s: patch of "%s": %s'):format(places.show(patch.place), name, message), 0)
end

---@param self tephra.fx.Patching
---@param edition tephra.fx.Edition
local function compile_edition(self, edition)
  local earlier = edition
  while earlier and (earlier.idle or earlier.pack.trusted) do earlier = earlier.before end
  edition.definition = definitions.compile(edition.node, self.overrides, earlier and earlier.pack, edition)
end

---@param self tephra.fx.Patching
---@param before tephra.fx.Edition
---@param draft tephra.fx.Draft
---@param untouched table
---@return tephra.fx.Edition
local function take_back(self, before, draft, untouched)
  local patch = draft.patch
  local edition = { name = before.name, pack = patch.pack, node = drafts.finish(draft), patch = patch, before = before }
  edition.kind = before.kind
  if rawget(edition.node, "name") ~= untouched.name then error("a patch cannot rename what it patches", 0) end
  edition.idle = drafts.same(edition.node, untouched)
  if edition.idle then
    edition.node, edition.definition = before.node, before.definition
  else
    compile_edition(self, edition)
  end
  return edition
end

---@param self tephra.fx.Patching
---@param before tephra.fx.Edition
---@param patch tephra.fx.Patch
---@return tephra.fx.Edition
local function apply(self, before, patch)
  local draft = drafts.new(before.kind, before.node, patch)
  local untouched = drafts.finish(draft)
  native.follow(true, true) -- Briefly: it is slow, and there may be many patches.
  local ok, fault = loader.call(patch.pack, patch.fn, places.locate, draft.def, before.name)
  native.follow(false)
  if not ok then error(fault, 0) end
  return (meter.review(patch.pack, take_back, self, before, draft, untouched))
end

---@param self tephra.fx.Patching
---@param before tephra.fx.Edition
---@param patch tephra.fx.Patch
---@return tephra.fx.Edition
local function follow(self, before, patch)
  local known = self.known[before.name]
  while known and not (known.before == before and known.patch == patch) do known = known.before end
  if known then return known end
  self.suspect = patch.pack
  local ok, result = pcall(apply, self, before, patch)
  if not ok then raise(patch, before.name, result) end
  self.known[before.name] = result
  return result
end

---@param self tephra.fx.Patching
---@param edition tephra.fx.Edition
---@return tephra.fx.Definition
local function definition_of(self, edition)
  local definition = edition.definition --[[@as tephra.fx.Definition]]
  local is_current = edition.kind.is_current
  local current = definitions.is_held(definition) and (not is_current or is_current(definition, self.overrides))
  self.suspect = edition.pack
  for key, used in order.pairs(definition.overrides) do
    local override = self.overrides[key]
    if (override or false) ~= used then current, self.suspect = false, override and override.pack or self.suspect end
  end
  if not current then meter.review(edition.pack, compile_edition, self, edition) end
  return edition.definition
end

---@param patch tephra.fx.Patch
---@param editions table<string, tephra.fx.Edition>
---@param loaded table<string, tephra.fx.Pack>
local function check_target(patch, editions, loaded)
  local owner = patch.target:match("^(.-):")
  if editions[patch.target] or patch.pack.dependencies[owner] == false then return end
  local cause = loaded[owner] and "there is no such definition" .. names.suggest(patch.target, editions)
    or ('no pack "%s" is loaded (if it is optional, list "? %s" under "depends" in pack.json)'):format(owner, owner)
  raise(patch, patch.target, cause)
end

---@param self tephra.fx.Patching
---@param state tephra.fx.State
local function patch_all(self, state)
  local editions, listed, loaded = {}, {}, {}
  for _, pack in ipairs(state.order) do
    loaded[pack.name] = pack
    for _, edition in ipairs(pack.editions) do editions[edition.name], listed[#listed + 1] = edition, edition.name end
    for _, override in ipairs(pack.defined.override) do
      if override.key then self.overrides[override.key] = override end
    end
  end
  for _, pack in ipairs(state.order) do
    for _, patch in ipairs(pack.defined.patch) do
      self.suspect = pack
      if patch.target then check_target(patch, editions, loaded) end
      for _, name in ipairs(patch.target and { patch.target } or listed) do
        local edition = editions[name]
        if edition and (patch.target or edition.kind == patch.kind) then
          editions[name] = follow(self, edition, patch)
        end
      end
    end
  end
  state.editions, state.definitions, state.overrides = editions, {}, self.overrides
  for index, name in ipairs(listed) do state.definitions[index] = definition_of(self, editions[name]) end
  for _, name in ipairs(listed) do
    local edition = editions[name]
    while edition.idle do edition = edition.before end
    self.suspect = edition.pack
    if edition.kind.link then meter.review(edition.pack, edition.kind.link, editions[name].definition, editions) end
  end
end

---Fills in the state's `editions` and `definitions`. Patches run in load order, once every pack has loaded.
---@param state tephra.fx.State
---@param known table<string, tephra.fx.Edition> It gains what is worked out here.
---@return tephra.fx.Pack? culprit, string? fault
function patches.apply(state, known)
  local self = { overrides = {}, known = known }
  local ok, fault = pcall(patch_all, self, state)
  if ok then return nil end
  return self.suspect or error(fault, 0), fault
end

---@param state tephra.fx.State
---@return {kind: string, target: string, pack: string, source: string}[] changes In the shape of tephra_patch_info.
function patches.list(state)
  local changes = {}
  local function add(position, kind, target, change)
    local row = { kind = kind, target = target, pack = change.pack.name, source = places.show(change.place) }
    table.insert(changes, position, row)
  end
  for _, definition in ipairs(state.definitions) do
    local edition, position = state.editions[definition.name], #changes + 1
    while edition and edition.patch do
      if not edition.idle then add(position, edition.kind.name, edition.name, edition.patch) end
      edition = edition.before
    end
  end
  for _, pack in ipairs(state.order) do
    for _, override in ipairs(pack.defined.override) do
      if override.key then add(#changes + 1, "asset", override.key, override) end
    end
  end
  return changes
end

return patches
