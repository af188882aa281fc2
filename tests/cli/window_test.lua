-- Drives the player's real window. Each case has an X server of its own, whose screen is a file.
local tools = require("tools")
local t = require("harness")
local quote, dot, wait_for, start = tools.quote, tools.dot, tools.wait_for, tools.start

local WIDTH, HEIGHT = 400, 300

local Player = {}
Player.__index = Player

function Player:xdotool(words)
  return tools.shell(("DISPLAY=:%d xdotool %s"):format(self.display, words)).out
end

function Player:title()
  return self:xdotool("getwindowname " .. self.window)
end

function Player:expect_title(part)
  return wait_for(part .. " in the title", function() return self:title():find(part, 1, true) end)
end

function Player:press(keys, part)
  self:xdotool("key " .. keys)
  if part then self:expect_title(part) end
end

function Player:pause()
  self:press("space", "paused")
  return tonumber(self:title():match("paused at ([%d.]+)"))
end

-- The file is in XWD format: its pixels come last, as blue, green, red and padding.
function Player:screen()
  return tools.picture(WIDTH, HEIGHT, tools.read(self.screen_path):sub(-WIDTH * HEIGHT * 4), 2, 0)
end

---Waits until the pixels that pass `color` satisfy `test`, twice running, since a frame can be caught half drawn.
function Player:see(what, color, test)
  local previous
  return wait_for(what, function()
    local found = self:screen():find(color)
    local steady = previous and test(previous) and test(found)
    previous = found
    return steady and found
  end)
end

function Player:drag(button, right, down)
  self:xdotool(("mousemove 200 150 mousedown %d mousemove %d %d mouseup %d"):format(button, 200 + right, 150 + down,
    button))
end

local function is_there(found) return found.count > 0 end
local function is_gone(found) return found.count == 0 end

local function is_at(x, y)
  return function(found) return math.abs(found.x - x) < 2 and math.abs(found.y - y) < 2 end
end

local function drive(player, words, body)
  local status, log = t.path("status"), t.path("log")
  local command = ("%s 2>%s; echo $? >%s"):format(quote(tools.program, "play", "--size", WIDTH .. "x" .. HEIGHT,
    unpack(words)), quote(log), quote(status))
  player.pipe = assert(io.popen(("DISPLAY=:%d; export DISPLAY; unset WAYLAND_DISPLAY; %s"):format(player.display,
    command)))
  player.window = wait_for("the window", function()
    assert(not tools.read(status), tools.read(log))
    return player:xdotool("search --onlyvisible --name ' - Tephra$'"):match("%d+")
  end)
  player:xdotool(("windowmove %s 0 0 windowfocus %s mousemove 200 150"):format(player.window, player.window))
  local expected = body(player) or 0
  player:press("Escape")
  local actual = wait_for("the exit", function() return tonumber(tools.read(status) or "") end)
  t.equal(actual, expected, tools.read(log))
  t.truthy(not tools.read(log):find("Sanitizer"), tools.read(log))
end

---Runs `body(player)`, quits with Escape, and expects the status that `body` returned, or 0.
local function with_player(words, body)
  local player = setmetatable({ screen_path = t.path("Xvfb_screen0") }, Player)
  local server = start(("Xvfb -displayfd 1 -nolisten tcp -noreset -nocursor -r -screen 0 %dx%dx24 -fbdir %s 2>%s")
    :format(WIDTH, HEIGHT, quote(tools.folder()), quote(t.path("server log"))))
  player.display = assert(server.pipe:read("*n"), "Xvfb did not start")
  local ok, message = xpcall(drive, debug.traceback, player, words, body)
  os.execute("kill " .. server.id) -- a player that is still open loses its connection and ends
  server.pipe:close()
  if player.pipe then player.pipe:close() end
  if not ok then error(message, 0) end
end

-- From 10 m away, with a vertical view of 45 degrees.
local PIXELS_A_METRE = HEIGHT / 2 / math.tan(math.rad(45) / 2) / 10

local function dot_scene(more)
  return { t.script(dot("dot", "#ff0000", more)), "--camera", "0,0,10" }
end

t.case("with no target it plays the starter pack's fire", function()
  with_player({}, function(player)
    player:expect_title("starter:fire (playing)")
    player:see("flames", function(r, g, b) return r > 200 and g > 80 and b < 120 end, is_there)
  end)
end)

t.case("pause, restart, single step and slow motion set the clock and the picture", function()
  with_player(dot_scene("fx.velocity { 30, 0, 0 }"), function(player)
    player:pause()
    player:press("r", "paused at 0.000 s")
    player:press("period period period", "paused at 0.050 s")
    player:see("three steps", tools.is_red, is_at(200 + 1.5 * PIXELS_A_METRE, 150))
    player:press("Down Down", "paused at 0.050 s, 1/4 speed")
    player:press("period period period period", "paused at 0.067 s")
    player:see("four quarter steps", tools.is_red, is_at(200 + 2 * PIXELS_A_METRE, 150))
    player:press("Up Up space", "(playing)")
    player:see("the dot leave", tools.is_red, is_gone)
  end)
end)

t.case("slow motion slows the running clock", function()
  with_player(dot_scene(), function(player)
    player:pause()
    player:press("r Down Down Down Down Down Down", "paused at 0.000 s, 1/32 speed")
    local started = os.time()
    player:press("space", "playing")
    wait_for("real time to pass", function() return os.time() >= started + 2 end)
    t.between(player:pause(), 0.001, (os.time() + 2 - started) / 32)
  end)
end)

t.case("the arrows go round the pack's effects, and leave nothing of the last", function()
  with_player({ t.script(dot("a", "#ff0000") .. dot("b", "#00ff00") .. dot("c", "#0000ff")) }, function(player)
    player:see("the first", tools.is_red, is_there)
    player:press("Right", "test:b")
    player:see("the second", tools.is_green, is_there)
    t.equal(player:screen():find(tools.is_red).count, 0)
    player:press("Left Left", "test:c")
    player:press("Right", "test:a")
  end)
end)

t.case("the mouse orbits, pans and zooms, and F undoes them", function()
  with_player(dot_scene("fx.box { size = { 0, 0, 0 }, center = { 2, 0, 0 } }"), function(player)
    local home = is_at(200 + 2 * PIXELS_A_METRE, 150)
    local first = player:see("the dot", tools.is_red, home)
    player:drag(1, 150, 0)
    local yaw = 150 * 0.006 -- dragging right turns the scene's right side away
    local across, distance = 2 * math.cos(yaw), 10 + 2 * math.sin(yaw)
    player:see("the orbit", tools.is_red, is_at(200 + across * 10 / distance * PIXELS_A_METRE, 150))
    player:press("f")
    player:see("the first view", tools.is_red, home)
    player:drag(3, -50, 40)
    player:see("the pan", tools.is_red, is_at(first.x - 50, first.y + 40))
    player:press("f")
    player:xdotool("click 4 click 4 click 4")
    player:see("the zoom", tools.is_red, is_at(200 + 2 * PIXELS_A_METRE / 0.88 ^ 3, 150))
  end)
end)

t.case("H hides the text, G the ground, and M moves the effect", function()
  local script = t.script((dot("dot", "#ff0000"):gsub("bursts", 'space = "local", bursts')))
  with_player({ script, "--camera", "0,4,10", "--background", "000000" }, function(player)
    local function is_grey(r, _, b) return b > 0 and b >= r end
    player:see("text", tools.is_text, is_there)
    player:press("h")
    player:see("no text", tools.is_text, is_gone)
    player:see("the ground", is_grey, function(found) return found.count > 10000 end)
    player:press("g")
    player:see("no ground", is_grey, is_gone)
    player:see("the dot at rest", tools.is_red, is_at(200, 150))
    player:press("m", "moving")
    player:see("the dot move", tools.is_red, function(found) return is_there(found) and found.x > 220 end)
  end)
end)

t.case("a one-shot replays", function()
  with_player(dot_scene("fx.lifetime(0.11)"), function(player)
    player:pause()
    player:press("r period", "paused at 0.017 s")
    player:press(("period "):rep(11), "paused at 0.200 s")
    player:see("the end", tools.is_red, is_gone)
    player:press(("period "):rep(21), "paused at 0.0")
    player:see("the replay", tools.is_red, is_there)
  end)
end)

t.case("the picture follows the window's size", function()
  with_player(dot_scene(), function(player)
    player:see("the dot", tools.is_red, is_at(200, 150))
    player:xdotool(("windowsize %s 360 200"):format(player.window))
    local found = player:see("the new centre", tools.is_red, is_at(180, 100))
    t.near(found.right - found.left, found.bottom - found.top, 1)
  end)
end)

t.case("a script's error shows over the scene, and a restart that cannot load plays on", function()
  with_player({ t.script(tools.faulty .. dot("dot", "#00ff00")) }, function(player)
    player:see("the error", tools.is_error_panel, is_there)
    player:press("Right", "test:dot")
    player:see("no error", tools.is_error_panel, is_gone)
    t.script("fx.effect {{")
    player:press("r")
    player:see("the new error", tools.is_error_panel, is_there)
    player:see("the old effect", tools.is_green, is_there)
    return 1
  end)
end)

-- Two blocks, whose fronts are 9 m from the camera and 0.6 to 2.6 m either side of the middle.
local function block_scene(more)
  local script = t.script(tools.block("lifespan = math.huge,"))
  return { script, "--camera", "0,1,10,0,1,0", "--count", 2, unpack(more or {}) }
end

t.case("a click breaks what is under the cursor, a drag does not, and a restart mends it", function()
  with_player(block_scene(), function(player)
    player:see("the blocks", tools.is_paint, is_at(200, 150))
    player:xdotool("mousemove 200 150 click 1 mousemove 260 150 click 3")
    player:xdotool("mousedown 1 mousemove 280 150 mousemove 260 150 mouseup 1")
    player:pause()
    player:press(("period "):rep(10) .. "Down", "1/2 speed")
    t.equal(player:screen():find(tools.is_cut).count, 0)

    player:xdotool("click 1")
    player:press("Up " .. ("period "):rep(6) .. "Down Down", "1/4 speed")
    t.truthy(player:see("the cut faces", tools.is_cut, is_there).left > 200, "only the right one breaks")
    player:press("r", "paused at 0.000 s")
    player:see("no cut faces", tools.is_cut, is_gone)
    player:see("the blocks again", tools.is_paint, is_at(200, 150))
  end)
end)

t.case("B blasts all that is near the cursor", function()
  with_player(block_scene(), function(player)
    player:see("the blocks", tools.is_paint, is_there)
    player:xdotool("mousemove 200 190")
    player:press("b")
    player:see("both break", tools.is_cut, function(found) return found.left < 190 and found.right > 210 end)
  end)
end)

t.case("T throws the starter pack's grenade", function()
  with_player(block_scene { "--pack", tools.starter }, function(player)
    player:see("the blocks", tools.is_paint, is_there)
    player:xdotool("mousemove 260 150")
    player:press("t")
    player:see("a block break", tools.is_cut, is_there)
  end)
end)

local function is_reload_panel(r, g, b) return g > 50 and g < 170 and g > r * 2 and g > b * 1.2 end

t.case("a save shows while paused, a bad one shows its error, and the next good one clears that", function()
  with_player({ t.script(dot("dot", "#0000ff")), "--camera", "0,0,10" }, function(player)
    local function is_blue(r, g, b) return b > 200 and r < 60 and g < 60 end
    player:see("the dot", is_blue, is_there)
    t.script("fx.effect {{")
    player:see("the error", tools.is_error_panel, is_there)
    player:see("the old effect", is_blue, is_there)
    local paused = player:pause()
    t.script(dot("dot", "#0000ff", "fx.color_over_life { 1, 1, 1, 0 }"))
    player:see("the confirmation", is_reload_panel, is_there)
    player:see("no error", tools.is_error_panel, is_gone)
    player:see("the edit", is_blue, is_gone)
    player:see("the confirmation go", is_reload_panel, is_gone)
    player:expect_title(("paused at %.3f"):format(paused))
  end)
end)

t.case("the player opens on a broken file, and follows the effect through a change of name", function()
  with_player({ t.script("fx.effect {{") }, function(player)
    player:see("the error", tools.is_error_panel, is_there)
    player:press("r Right period", "waiting for a save")
    t.script(dot("first", "#00ff00"))
    player:press("space", "test:first")
    player:see("the effect", tools.is_green, is_there)
    t.script(dot("second", "#00ff00"))
    player:expect_title("test:second")
  end)
end)

local YARD = tools.block("lifespan = math.huge,") .. dot("lamp", "#00ff00") .. [[
fx.scene { name = "yard", grids = { main = { cell_size = 8, range = 20 } }, layers = { night = "activated" }, actors = {
  { name = "near", destructible = "block", position = { 0, 1, 0 } },
  { name = "far", destructible = "block", position = { 0, 1, -40 } },
  { name = "lamp", effect = "lamp", position = { -2, 1, 0 }, layers = { "night" } } } }]]

t.case("a scene's layers toggle, and its cells follow the flying camera on the map", function()
  local function is_activated(r, g, b) return math.abs(r - 77) + math.abs(g - 230) + math.abs(b - 115) < 6 end
  with_player({ t.script(YARD), "--camera", "0,1,10,0,1,0" }, function(player)
    player:expect_title(":yard")
    player:see("the lamp", tools.is_green, is_at(200 - 2 * PIXELS_A_METRE, 150))
    player:press("1")
    player:see("the lamp go", tools.is_green, is_gone)
    player:press("1")
    player:see("the lamp again", tools.is_green, is_there)
    local before = player:see("the map", is_activated, is_there)
    player:xdotool("keydown w")
    wait_for("the far cell, higher on the map", function()
      return player:screen():find(is_activated).top < before.top - 20
    end)
    player:xdotool("keyup w")
    player:press("m")
    player:see("the map go", is_activated, is_gone)
  end)
end)

t.case("a client's click is the server's to act on", function()
  local script = t.script(YARD)
  tools.with_server({ script, "--camera", "500,1,0" }, function(server)
    with_player({ script, "--connect", server.address, "--camera", "0,1,10,0,1,0" }, function(player)
      player:expect_title("client of " .. server.address)
      player:press("h")
      player:see("the block", tools.is_paint, is_there)
      player:xdotool("click 1")
      player:see("its inside", tools.is_cut, is_there)
    end)
    t.contains(tools.tephra(0, "play", script, "--connect", server.address, "--time", 0, "--size", "8x8").out,
      "near: broken")
  end)
end)

t.run(...)
