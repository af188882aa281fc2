-- Watches the game's script and the modules in its folder, and runs them again after a save.
local saves = {}

local INTERVAL = 0.2 -- seconds between looks

local script = arg[0]
local arguments = { unpack(arg) }
saves.folder = script:match("^(.*)[/\\]") or "."

---@class tephra.player.Watched
---@field module string? Nil for the script.
---@field text string|false|nil As it was last run.
---@field seen string|false|nil At the latest look.

---@type table<string, tephra.player.Watched> By path.
local files = {}
local since_look = 0

---@param path string
---@return string|false
local function read(path)
  local file = io.open(path, "rb")
  if not file then return false end
  local text = file:read("*a")
  file:close()
  return text or false
end

---@param path string
---@param module string?
local function watch(path, module)
  local text = read(path)
  files[path] = { module = module, text = text, seen = text }
end

---One that does not exist yet is watched too, so that writing it mends the error of requiring it.
---@param name any
local function watch_module(name)
  if type(name) ~= "string" or package.preload[name] then return end
  local stem = ("%s/%s"):format(saves.folder, (name:gsub("%.", "/")))
  local path = read(stem .. "/init.lua") and not read(stem .. ".lua") and stem .. "/init.lua" or stem .. ".lua"
  if read(path) or not (package.loaded[name] or package.searchpath(name, package.path)) then watch(path, name) end
end

watch(script)
for name in pairs(package.loaded) do watch_module(name) end
table.insert(package.loaders, 2, watch_module)

---Whether a file has changed, and every file has been the same for two looks, so that none is half written.
---@param seconds number Since the last call.
---@return boolean
function saves.are_due(seconds)
  since_look = since_look + seconds
  if since_look < INTERVAL then return false end
  since_look = 0
  local changed, steady = false, true
  for path, file in pairs(files) do
    local text = read(path)
    changed, steady, file.seen = changed or text ~= file.text, steady and text == file.seen, text
  end
  return changed and steady
end

---Runs the script, with its modules read anew, until it yields. If it fails, the old modules are put back.
---@return table? yielded, string? fault
function saves.run_again()
  local old = {}
  for _, file in pairs(files) do
    file.text = file.seen
    if file.module and file.text then
      old[file.module], package.loaded[file.module] = package.loaded[file.module], nil
    end
  end
  local chunk, fault = loadfile(script, "t")
  if chunk then
    saves.thread = coroutine.create(chunk)
    local ok, result = coroutine.resume(saves.thread, unpack(arguments))
    local is_waiting = coroutine.status(saves.thread) == "suspended"
    saves.thread = nil
    if is_waiting then return result end
    fault = ok and script .. ": it no longer calls player.run" or tostring(result)
  end
  for _, file in pairs(files) do
    if file.module and file.text then package.loaded[file.module] = old[file.module] end
  end
  return nil, fault
end

return saves
