-- A window, input and a frame callback, for a game that is written on tephra.host and run by `tephra run`.
--
-- When the script or a module in its folder is saved, the script runs again as far as `player.run`, and the game goes
-- on with the new callbacks. What must outlast that, such as the world, belongs in `player.keep`.
local ffi = require("ffi")
local check = require("tephra.host.check")
local host_native = require("tephra.host.native")
local hud = require("tephra.player.hud")
local input = require("tephra.player.input")
local native = require("tephra.player.native")
local saves = require("tephra.player.saves")
local scenery_of = require("tephra.player.scenery")
require("tephra.host")

local calls, studio, vector = native.calls, native.studio, host_native.vector

---@class tephra.player
local player = {}

---@class tephra.player.Game
---@field world tephra.host.World What is drawn, through its camera. The game steps it.
---@field frame? fun(dt: number) Once for each frame, after the input. `dt` is in seconds, and at most 0.1.
---@field input? fun(event: tephra.player.Event): boolean? Esc quits, unless this returns true for its press.
---@field draw? fun(hud: tephra.player.Hud) After the world has been drawn.

local GAME_OPTIONS = { world = "any", frame = "function", input = "function", draw = "function" }
local LONGEST_FRAME = 0.1

local kept = {}
local scenery, title = scenery_of(), "Tephra"
local quits, captures = false, false

---The folder of the script.
---@type string
player.folder = saves.folder

---The path of a pack that comes with the command, such as "starter".
---@param name string
---@return string? path, string? message
function player.content(name)
  local path = calls.content(studio, check.string(name, "the name"))
  if path == nil then return nil, ("the command has no content/%s"):format(name) end
  return ffi.string(path)
end

---Calls `make` the first time, and gives the same value whenever the script runs again.
---@generic T
---@param name string
---@param make fun(): T
---@return T
function player.keep(name, make)
  check.type(make, "function", "what makes the value")
  if kept[check.string(name, "the name")] == nil then kept[name] = make() end
  return kept[name]
end

---Whether a key or a button is down.
---@param key string As an event has it.
---@return boolean
function player.held(key)
  return calls.is_held(studio, input.checked(key))
end

---In the units of the HUD.
---@return number x, number y
function player.cursor()
  local screen = calls.screen(studio)
  return screen.cursor_x, screen.cursor_y
end

---Hides the cursor and lets it move without end, for looking about. An error that stops the game frees it.
---@param captured boolean
function player.capture_cursor(captured)
  captures = check.type(captured, "boolean", "captured")
end

---The ends of a ray from the world's camera through a place in the picture, for `world:raycast`.
---@param world tephra.host.World
---@param x number In the units of the HUD.
---@param y number
---@return tephra.host.Vector from, tephra.host.Vector to
function player.ray(world, x, y)
  local camera = host_native.C.tephra_world_camera(check.open(world)) ---@type any
  local can_see = native.is_open and camera ~= nil
  if not can_see then check.fail("a ray needs a running game, and a world with a camera") end
  local far = calls.far_point(studio, camera, check.type(x, "number", "x"), check.type(y, "number", "y"))
  return vector(camera.position), vector(far)
end

---Each call replaces the last. What it leaves out is as in the player.
---@param options? tephra.player.Scenery
function player.set_scenery(options)
  scenery = scenery_of(options)
end

---@param text string
function player.set_title(text)
  title = check.string(text, "the title")
end

---Has `player.run` return after this frame.
function player.quit()
  quits = true
end

---@class tephra.player.Loop
---@field package game tephra.player.Game
---@field package has_window boolean
---@field package has_cursor boolean? Whether it is captured.
---@field package crash string? The error of a callback. None is called until the next save.
---@field package refusal string? Why the latest save is not in use.
---@field package drawn tephra.host.World? The one that the command has a renderer of.

---@param loop tephra.player.Loop
---@param name "frame"|"input"|"draw"
---@param argument any
---@return any
local function call(loop, name, argument)
  local callback = loop.game[name]
  if not callback or loop.crash then return nil end
  local ok, result = xpcall(callback, function(message)
    if loop.has_window then io.stderr:write(debug.traceback(tostring(message), 2), "\n") end
    return loop.has_window and tostring(message) or debug.traceback(tostring(message), 2)
  end, argument)
  if ok then return result end
  if not loop.has_window then error(result, 0) end
  loop.crash = result
end

---@param failure any
local function insist(failure)
  if failure ~= nil then error(ffi.string(failure), 0) end
end

---@param loop tephra.player.Loop
---@param reloaded boolean
local function draw(loop, reloaded)
  local world = loop.game.world
  if world ~= loop.drawn then
    if loop.drawn then loop.drawn._before_destroy = nil end
    calls.forget_world(studio)
    loop.drawn, world._before_destroy = world, function() calls.forget_world(studio) end
  end
  insist(calls.begin(studio, check.world(world), scenery))
  local screen = calls.screen(studio)
  hud.width, hud.height, hud._is_drawing = screen.width, screen.height, true
  call(loop, "draw", hud)
  hud._is_drawing = false
  insist(calls.finish(studio, loop.refusal or loop.crash, reloaded))
end

---@param loop tephra.player.Loop
local function update_window(loop)
  local has_cursor = captures and not loop.crash
  if has_cursor ~= loop.has_cursor then calls.capture_cursor(studio, has_cursor) end
  loop.has_cursor = has_cursor
  calls.set_title(studio, title)
end

---A save to a pack may mend a callback too, as when it played an effect that was misspelt.
---@param loop tephra.player.Loop
---@param seconds number
---@return boolean reloaded
local function follow_saves(loop, seconds)
  if loop.crash then
    local world = loop.game.world
    local before = world:stats().reloads
    world:watch()
    if world:stats().reloads ~= before then loop.crash = nil end
  end
  if not saves.are_due(seconds) then return false end
  local game, refusal = saves.run_again()
  if refusal then io.stderr:write(refusal, "\n") end
  loop.refusal = refusal
  if game then loop.game, loop.crash = game, nil end
  return game ~= nil
end

---@param loop tephra.player.Loop
local function play(loop)
  while not quits do
    local seconds = calls.next_frame(studio)
    if seconds < 0 then break end
    local reloaded = loop.has_window and follow_saves(loop, seconds)
    for event in input.poll do
      local taken = call(loop, "input", event)
      quits = quits or (not taken and event.type == "press" and event.key == "escape")
    end
    call(loop, "frame", math.min(seconds, LONGEST_FRAME))
    if loop.has_window and not quits and not calls.screen(studio).is_minimised then draw(loop, reloaded) end
    update_window(loop)
  end
  if not loop.has_window then draw(loop, false) end
end

---Opens the window, and returns when it is closed. With no display it runs 60 frames for each second of `--time`,
---and writes the last as a picture. It raises an error if one is showing at the end.
---@param game tephra.player.Game
function player.run(game)
  if game == player or getmetatable(game) == check.World then check.fail("call it as player.run { world = world }") end
  check.options(game, "run", GAME_OPTIONS)
  if getmetatable(game and game.world) ~= check.World then check.fail("run needs a `world`, from tephra.host") end
  check.world(game.world)
  saves.stop_if_running_again(game)
  if native.is_open then check.fail("the game is running already") end

  local loop = { game = game, has_window = calls.open(studio) == nil }
  native.is_open, quits = true, false
  local ok, failure = pcall(play, loop)
  local has_error = calls.has_error(studio)
  if loop.drawn then loop.drawn._before_destroy = nil end
  calls.close(studio)
  native.is_open, hud._is_drawing = false, false
  if not ok then error(failure, 0) end
  if loop.refusal or loop.crash or has_error then check.fail("the game ended with an error showing") end
end

return player
