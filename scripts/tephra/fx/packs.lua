-- Loads a pack: finds its files, runs them, and compiles what they define.
local api = require("tephra.fx.api")
local compile = require("tephra.fx.compile")
local loader = require("tephra.fx.loader")
local manifest = require("tephra.fx.manifest")
local names = require("tephra.common.names")
local native = require("tephra.fx.native")
local places = require("tephra.fx.places")
local sandbox = require("tephra.fx.sandbox")
local text = require("tephra.fx.text")

local packs = {}

local LARGEST_SCRIPT = 16 * 1024 * 1024
local LARGEST_MANIFEST = 64 * 1024
local LOADING = {} -- Stands for a file's result while it runs.

---@class tephra.fx.Pack
---@field name string
---@field version string
---@field folder string Empty, or ending in a slash.
---@field entry string The path of the first script.
---@field trusted boolean
---@field globals table
---@field fx table
---@field defined table<string, table[]> Its effects, emitters and modules, each in the order of their definition.
---@field sources table<string, string> By path.
---@field results table<string, any> What each file returned, by path.
---@field textures table<string, number[]> Handles, by path.
local Pack = {}
Pack.__index = Pack

---@param path string
---@param limit integer
---@return string
local function read_text(path, limit)
  local bytes, fault = native.read(path, limit)
  if not bytes then error(fault, 0) end
  local decoded, cause = text.decode(bytes)
  return decoded or error(("%s: %s"):format(path, cause), 0)
end

---@param relative string
---@return string? path, string? fault
function Pack:resolve(relative)
  local outside = ("%s is outside the pack"):format(names.describe(relative))
  if relative:find("^[/\\]") or relative:find("[:%z]") then return nil, outside end
  local parts = {}
  for part in relative:gmatch("[^/\\]+") do
    if part == ".." and #parts > 0 then
      parts[#parts] = nil
    elseif part ~= "." then
      if not part:find("[^. ]") then return nil, outside end -- Windows reads ".. " as ".."
      parts[#parts + 1] = part
    end
  end
  return self.folder .. table.concat(parts, "/")
end

---@param relative string
---@return number[]? handle, string? fault
function Pack:texture(relative)
  local path, fault = self:resolve(relative)
  if not path then return nil, fault end
  if not self.textures[path] then
    local index, generation = native.texture(path)
    if not index then return nil, generation end
    self.textures[path] = { index, generation }
  end
  return self.textures[path]
end

---@param path string
---@return function
function Pack:chunk(path)
  return (loader.chunk(self, path, read_text(path, LARGEST_SCRIPT)))
end

---@param name string As in "modules.snow" or "modules/snow".
---@return string? path, string? fault
function Pack:find_script(name)
  if name:find("..", 1, true) then return nil, "it is outside the pack" end
  local stem, fault = self:resolve((name:gsub("^%./", ""):gsub("%.lua$", ""):gsub("%.", "/")))
  if not stem then return nil, fault end
  for _, path in ipairs({ stem .. ".lua", stem .. "/init.lua" }) do
    if native.stat(path) == "file" then return path end
  end
  return nil, ("there is no file %s.lua"):format(stem)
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
  if owner and owner ~= self.name then
    error(("cannot require %s: a pack can require only its own files"):format(names.describe(name)), 0)
  end
  local path, fault = self:find_script(own_name or name)
  if path and path ~= self.entry then return self:run_once(path, name) end
  return sandbox.library(name, self.globals, self.trusted)
    or error(("cannot require %s: %s"):format(names.describe(name), fault or "it is the pack's first script"), 0)
end

---@param path string
---@return tephra.fx.Pack
local function open_folder(path)
  local folder = path:find("[/\\]$") and path or path .. "/"
  if not native.stat(folder .. "pack.json") then
    error(("%s: a folder needs a pack.json and an init.lua to be a pack"):format(path), 0)
  end
  local name, version = manifest.read(folder .. "pack.json", read_text(folder .. "pack.json", LARGEST_MANIFEST))
  return { name = name, version = version, folder = folder, entry = folder .. "init.lua" }
end

---@param path string
---@return tephra.fx.Pack
local function open_file(path)
  local folder, name = path:match("^(.-)([^/\\]*)%.[Ll][Uu][Aa]$")
  if not name then
    if not native.stat(path) then read_text(path, 0) end -- raises "no such file"
    error(("%s: a pack is a .lua file, or a folder with pack.json and init.lua"):format(path), 0)
  end
  local fault = manifest.check_name(name)
  if fault then error(("%s: %s"):format(path, fault), 0) end
  return { name = name, version = "", folder = folder, entry = path }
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
  local pack = setmetatable(native.stat(path) == "folder" and open_folder(path) or open_file(path), Pack)
  local mounted = native.mounted(pack.name)
  if mounted and tidy(mounted) ~= tidy(path) then
    error(('%s: a pack called "%s" is already mounted, from %s'):format(path, pack.name, mounted), 0)
  end
  pack.trusted, pack.sources, pack.results, pack.textures = trusted, {}, {}, {}
  pack.defined = { effect = {}, emitter = {}, module = {} }
  pack.fx = api.new(pack)
  sandbox.furnish(pack, function(name) return (pack:require(name)) end)

  native.follow(true)
  pack:run_once(pack.entry, pack.name)
  native.follow(false)
  compile.pack(pack)
  return pack.name, pack.version
end

return packs
