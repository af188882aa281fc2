-- One pack: opens it, runs its files, and checks what they define.
local api = require("tephra.fx.api")
local assets = require("tephra.fx.packs.assets")
local definitions = require("tephra.fx.definitions")
local import = require("tephra.fx.settings.import")
local loader = require("tephra.fx.sandbox.loader")
local manifest = require("tephra.fx.packs.manifest")
local meter = require("tephra.fx.sandbox.meter")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local policy = require("tephra.fx.hooks.policy")
local sandbox = require("tephra.fx.sandbox")
local saves = require("tephra.fx.packs.saves")
local source = require("tephra.fx.packs.source")

local packs = {}

local LARGEST_SCRIPT = 16 * 1024 * 1024
local LARGEST_MANIFEST = 64 * 1024
local MOST_IMAGE_MIB = 512 -- Of an untrusted pack, decoded.
local LOADING = {} -- Stands for a file's result while it runs.

---One reading of a pack's files. A save makes a new one.
---@class tephra.fx.Pack
---@field mount tephra.fx.Mount
---@field trusted boolean
---@field opened number When, in real seconds.
---@field seen table<string, string|false> Every real path that it has looked at.
---@field revisions table<string, integer> Of those, as it found them.
---@field missing integer How many of those were not there.
---@field fault string? Why it could not be opened or run, or was disabled.
---@field result integer? That fault's tephra_result.
---@field accused table<tephra.fx.Mount, true>? It failed its first step, and waits for a save of one of these.
---@field source tephra.fx.Source This and the next three are nil if it could not be opened.
---@field name string
---@field version string
---@field needs tephra.fx.Need[]
---@field dependencies table<string, tephra.fx.Pack|false> Set when it runs. False for an optional one that is absent.
---@field globals table
---@field fx table
---@field defined table<string, table[]> Its named definitions, emitters, modules, patches and so on, each in order.
---@field sealed boolean? Its scripts have run, so it can define no more.
---@field editions tephra.fx.Edition[] Before any patch.
---@field rules tephra.fx.Rule[] Its policy.
---@field has_meshes boolean? Files may be read from it after it has loaded.
---@field sources table<string, string> By path.
---@field results table<string, any> What each file returned, by path.
---@field unreadable table<string, string> Why each of the others could not be read, by path.
---@field payer tephra.fx.Pack This and the next seven are the sandbox's. It answers for this one's code.
---@field account userdata? A tp_account.
---@field stopped boolean?
---@field source_bytes integer?
---@field source_tokens integer?
---@field image_bytes integer?
---@field helpers table?
---@field serials table?
---@field found table<string, string> What `find` has given.
---@field textures table<string, number[]> Handles, by path.
---@field loans table<tephra.fx.Pack, tephra.fx.Pack> Its own instance of each dependency that it has required from.
---@field lender tephra.fx.Pack? With `borrower`, set in such an instance.
---@field borrower tephra.fx.Pack?
local Pack = {}
Pack.__index = Pack

---@param files tephra.fx.Source
---@param relative string
---@param limit integer
---@return string
local function read_text(files, relative, limit)
  local text, fault = files:text(relative, limit)
  return text or error(fault, 0)
end

---What has been found once needs no more looking, so undoing a patch does not depend on the files still being there.
---@param relative string
---@param place tephra.fx.Place? Where the path is written.
---@return string? found
function Pack:find(relative, place)
  self.found[relative] = self.found[relative] or self.source:find(relative, place)
  return self.found[relative]
end

---@param relative string
---@return number[]? handle, string? fault
function Pack:texture(relative)
  local key = self:find(relative) or relative
  if self.textures[key] then return self.textures[key] end
  local handle, fault = self.source:texture(key)
  if not handle then return nil, fault end
  local bytes = (self.image_bytes or 0) + native.texture_bytes(handle[1], handle[2])
  if bytes > MOST_IMAGE_MIB * 2 ^ 20 and not self.trusted then
    return nil, ("an untrusted pack's images may be %d MiB in all, at 4 bytes a pixel"):format(MOST_IMAGE_MIB)
  end
  self.textures[key], self.image_bytes = handle, bytes
  return handle
end

---@param relative string
---@return function
function Pack:chunk(relative)
  local text = import.wrapper(self.name, relative) or read_text(self.source, relative, LARGEST_SCRIPT)
  return (loader.chunk(self, self.source:show(relative), text))
end

---@param name string As in "modules.snow" or "modules/snow".
---@return string? path, string? fault
function Pack:find_script(name)
  if name:find("..", 1, true) then return nil, "it is outside the pack" end
  local stem = name:gsub("^%.[/\\]", ""):gsub("%.lua$", ""):gsub("[.\\]", "/")
  for _, relative in ipairs({ stem .. ".lua", stem .. "/init.lua" }) do
    local found, fault = self.source:find(relative)
    if found or fault then return found, fault end
  end
  return nil, ("there is no file %s.lua"):format(self.source:show(stem))
end

---@param path string
---@param name string
---@return any
function Pack:run_once(path, name)
  if self.results[path] == LOADING then error(('"%s" is required again while it is still loading'):format(name), 0) end
  if self.results[path] == nil then
    if self.unreadable[path] then error(self.unreadable[path], 0) end
    local readable, chunk = native.unfollowed(self.chunk, self, path)
    if not readable then
      self.unreadable[path] = chunk -- or a script could have it read without end
      error(chunk, 0)
    end
    if (self.borrower or self).sealed then saves.note(self.lender or self) end
    self.results[path] = LOADING
    local ok, result = loader.call(self, chunk, places.locate, name)
    self.results[path] = nil
    if not ok then error(result, 0) end
    self.results[path] = result == nil or result
  end
  return self.results[path]
end

function Pack:furnish()
  self.unreadable = {}
  self.results = {}
  self.defined = { named = {}, emitter = {}, module = {}, patch = {}, override = {}, policy = {} }
  self.fx = api.new(self)
  sandbox.furnish(self, function(name) return (self:require(name)) end)
end

---A dependency's files run again for the pack that requires them, so that the two share no table, and with no more
---trust than either has. Their names and paths stay the dependency's, and what they define is not added twice.
---@private
---@param lender tephra.fx.Pack
---@return tephra.fx.Pack
function Pack:borrow(lender)
  local borrower = self.borrower or self
  if not borrower.loans[lender] then
    local loan = setmetatable({
      name = lender.name, source = lender.source, dependencies = lender.dependencies, sources = borrower.sources,
      trusted = lender.trusted and borrower.trusted, lender = lender, borrower = borrower,
    }, Pack)
    loan:furnish()
    borrower.loans[lender] = loan
  end
  return borrower.loans[lender]
end

---@param name any
---@return any
function Pack:require(name)
  if type(name) ~= "string" then error("require takes a name, not " .. names.describe(name), 0) end
  if name == "tephra" then return self.fx end
  if name == "tephra.host" then error('"tephra.host" is for game-side scripts, which `tephra run` starts', 0) end
  local owner, own_name = name:match("^(.-):(.*)$")
  if owner and own_name:find("^[/\\]") then owner, own_name = nil, nil end -- a Windows drive, not a pack
  if owner and owner ~= self.name then
    local lender = self.dependencies[owner]
    if lender then return self:borrow(lender):require(name) end
    local cause = lender == false and 'the optional pack %s is not loaded' or '%s is not under "depends" in pack.json'
    error(("cannot require %s: %s"):format(names.describe(name), cause:format(names.describe(owner))), 0)
  end
  local path, fault = self:find_script(own_name or name)
  if path and path ~= self.source.entry then return self:run_once(path, name) end
  return sandbox.library(name, self.globals, self.trusted)
    or error(("cannot require %s: %s"):format(names.describe(name), fault or "it is the pack's first script"), 0)
end

---@param pack tephra.fx.Pack
---@param work function
---@param ... any
local function attempt(pack, work, ...)
  native.take_result()
  local ok, fault = pcall(work, pack, ...)
  native.follow(false)
  if not ok then pack.fault, pack.result = tostring(fault), native.take_result() end
  saves.note(pack)
end

---@param pack tephra.fx.Pack
local function identify(pack)
  local path = pack.mount.path
  local files = source.open(path, pack.seen)
  pack.source = files
  if not files.name then
    local text = read_text(files, "pack.json", LARGEST_MANIFEST)
    pack.name, pack.version, pack.needs = manifest.read(files:show("pack.json"), text)
    return
  end
  local fault = manifest.check_name(files.name)
  if fault then error(("%s: %s"):format(path, fault), 0) end
  if not pack.seen[path] then read_text(files, files.entry, 0) end -- raises "no such file"
  pack.name, pack.version, pack.needs = files.name, "", {}
end

---Reads a pack's manifest, and runs none of its code. What goes wrong is left in its `fault`.
---@param mount tephra.fx.Mount
---@return tephra.fx.Pack pack Now the mount's `latest`.
function packs.open(mount)
  local pack = setmetatable({
    mount = mount, trusted = mount.trusted, opened = native.seconds(), missing = 0,
    seen = {}, revisions = {}, sources = {}, found = {}, textures = {}, loans = {},
  }, Pack)
  attempt(pack, identify)
  mount.latest = pack
  return pack
end

---@param pack tephra.fx.Pack
local function define(pack)
  pack:furnish()
  native.follow(true)
  pack:run_once(pack.source.entry, pack.name)
  native.follow(false)
  pack.sealed = true
  pack.editions = meter.review(pack, definitions.of_pack, pack)
  pack.rules = meter.review(pack, policy.read, pack)
  for _, override in ipairs(pack.defined.override) do assets.check(override) end
end

---Runs its scripts. What goes wrong is left in its `fault`.
---@param loaded table<string, tephra.fx.Pack> By name, those that come before it.
function Pack:run(loaded)
  self.dependencies = {}
  for _, need in ipairs(self.needs) do
    if need.kind ~= "conflict" then self.dependencies[need.name] = loaded[need.name] or false end
  end
  attempt(self, define)
end

---Lets go of what a pack's scripts made, once they will never run again.
function Pack:forget()
  for key in next, self.globals do rawset(self.globals, key, nil) end
  for kind in pairs(self.defined) do self.defined[kind] = {} end
  self.results, self.loans, self.editions, self.rules = {}, {}, {}, {}
end

---Takes a pack and its dependants out, as by unmount, as soon as no step is under way. They come back when it is next
---saved or mounted. It is safe inside any callback.
---@param pack tephra.fx.Pack
---@param reason string The whole message. It is reported once, as an error, when the pack goes.
function packs.disable(pack, reason)
  pack = pack.borrower or pack
  pack.fault = pack.fault or reason
  native.enforce_soon()
end

return packs
