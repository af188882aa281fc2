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
---@field has_existed boolean Or else its module may be a C library, which cannot be loaded again.

---@type table<string, tephra.player.Watched> By path.
local files = {}
local since_look = 0
local rerun ---@type { thread: thread, game: table? }?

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
  files[path] = { module = module, text = text, seen = text, has_existed = text ~= false }
end

---@param path string
---@return boolean
local function is_under_folder(path)
  local plain, folder = path:gsub("\\", "/"), saves.folder:gsub("\\", "/")
  if folder == "." then return not (plain:find("^/") or plain:find("^%a:") or plain:find("%.%./")) end
  return plain:sub(1, #folder + 1) == folder .. "/" and not plain:find("%.%./", #folder + 1)
end

---One that does not exist yet is watched too, so that writing it mends the error of requiring it.
---@param name any
local function watch_module(name)
  if type(name) ~= "string" or package.preload[name] then return end
  local found = package.searchpath(name, package.path)
  if found and is_under_folder(found) then watch(found, name) end
  if found or package.loaded[name] then return end
  for template in package.path:gmatch("[^;]+") do
    local path = template:gsub("%?", { ["?"] = (name:gsub("%.", "/")) })
    if is_under_folder(path) then watch(path, name) end
  end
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

---Ends a run that `saves.run_again` began, which then returns `game`.
---@param game table
function saves.stop_if_running_again(game)
  if not rerun then return end
  rerun.game = game
  if coroutine.running() == rerun.thread then pcall(coroutine.yield) end
  error("the script stops at player.run after a save", 0) -- Nothing can yield through `require`.
end

---Runs the script, with its modules read anew, as far as `player.run`. If it fails, the old modules are put back.
---@return table? game, string? fault
function saves.run_again()
  local old = {}
  for _, file in pairs(files) do
    file.text, file.has_existed = file.seen, file.has_existed or file.seen ~= false
    if file.module and file.has_existed then
      old[file.module], package.loaded[file.module] = old[file.module] or package.loaded[file.module], nil
    end
  end
  local chunk, fault = loadfile(script, "t")
  if chunk then
    local this = { thread = coroutine.create(chunk) }
    rerun = this
    local ok, result = coroutine.resume(this.thread, unpack(arguments))
    rerun = nil
    if this.game then return this.game end
    fault = ok and script .. ": it no longer calls player.run" or tostring(result)
  end
  for _, file in pairs(files) do
    if file.module and file.has_existed then package.loaded[file.module] = old[file.module] end
  end
  return nil, fault
end

return saves
