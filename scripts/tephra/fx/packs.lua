-- Loads a pack: finds its files, runs them, and compiles what they define.
local api = require("tephra.fx.api")
local compile = require("tephra.fx.compile")
local import = require("tephra.fx.import")
local loader = require("tephra.fx.loader")
local manifest = require("tephra.fx.manifest")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local sandbox = require("tephra.fx.sandbox")
local source = require("tephra.fx.source")

local packs = {}

local LARGEST_SCRIPT = 16 * 1024 * 1024
local LARGEST_MANIFEST = 64 * 1024
local LOADING = {} -- Stands for a file's result while it runs.

---@class tephra.fx.Pack
---@field name string
---@field version string
---@field source tephra.fx.Source
---@field trusted boolean
---@field globals table
---@field fx table
---@field defined table<string, table[]> Its effects, emitters and modules, each in the order of their definition.
---@field sources table<string, string> By path.
---@field results table<string, any> What each file returned, by path.
---@field textures table<string, number[]> Handles, by path.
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

---@param relative string
---@return number[]? handle, string? fault
function Pack:texture(relative)
  local key, fault = self.source:find(relative) or relative, nil
  if not self.textures[key] then self.textures[key], fault = self.source:texture(key) end
  return self.textures[key], fault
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
    local chunk = self:chunk(path)
    self.results[path] = LOADING
    local ok, result = loader.call(self, chunk, places.locate, name)
    self.results[path] = nil
    if not ok then error(result, 0) end
    self.results[path] = result == nil or result
  end
  return self.results[path]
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
    error(("cannot require %s: a pack can require only its own files"):format(names.describe(name)), 0)
  end
  local path, fault = self:find_script(own_name or name)
  if path and path ~= self.source.entry then return self:run_once(path, name) end
  return sandbox.library(name, self.globals, self.trusted)
    or error(("cannot require %s: %s"):format(names.describe(name), fault or "it is the pack's first script"), 0)
end

---@param path string
---@return tephra.fx.Pack
local function open(path)
  local files = source.open(path)
  local name, version = files.name, ""
  if name then
    local fault = manifest.check_name(name)
    if fault then error(("%s: %s"):format(path, fault), 0) end
  else
    name, version = manifest.read(files:show("pack.json"), read_text(files, "pack.json", LARGEST_MANIFEST))
  end
  return setmetatable({ name = name, version = version, source = files }, Pack)
end

---@param path string
---@return string
local function tidy(path)
  return (("/" .. path .. "/"):gsub("\\", "/"):gsub("/%./", "/"):gsub("/+$", ""))
end

---@param path string
---@param trusted boolean
---@return string name, string version
function packs.load(path, trusted)
  local pack = open(path)
  local mounted = native.mounted(pack.name)
  if mounted and tidy(mounted) ~= tidy(path) then
    error(('%s: a pack called "%s" is already mounted, from %s'):format(path, pack.name, mounted), 0)
  end
  pack.trusted, pack.sources, pack.results, pack.textures = trusted, {}, {}, {}
  pack.defined = { effect = {}, emitter = {}, module = {} }
  pack.fx = api.new(pack)
  sandbox.furnish(pack, function(name) return (pack:require(name)) end)

  native.follow(true)
  pack:run_once(pack.source.entry, pack.name)
  native.follow(false)
  compile.pack(pack)
  source.release()
  return pack.name, pack.version
end

return packs
