-- Drives the command's real window. Each case has an X server of its own, whose screen is a file.
local ffi = require("ffi")
local tools = require("tools")
local t = require("harness")
local quote, wait_for, start = tools.quote, tools.wait_for, tools.start

ffi.cdef([[
void *XOpenDisplay(const char *name);
unsigned long XInternAtom(void *display, const char *name, int only_if_exists);
int XChangeProperty(void *display, unsigned long window, unsigned long property, unsigned long type, int format,
  int mode, const void *data, int count);
int XCloseDisplay(void *display);
]])

local WIDTH, HEIGHT = 400, 300

-- From 10 m away, with a vertical view of 45 degrees.
local window = { PIXELS_A_METRE = HEIGHT / 2 / math.tan(math.rad(45) / 2) / 10 }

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

---Waits for a pattern in what the command has printed, and returns the match.
function Player.expect_output(_, pattern)
  return wait_for(pattern, function() return tools.read(t.path("log")):match(pattern) end)
end

function Player:drag(button, right, down)
  self:xdotool(("mousemove 200 150 mousedown %d mousemove %d %d mouseup %d"):format(button, 200 + right, 150 + down,
    button))
end

-- There is no window manager, so this sets the state that one would.
function Player:minimise(minimised)
  local x11 = ffi.load("libX11.so.6")
  local display = x11.XOpenDisplay(":" .. self.display)
  local state = x11.XInternAtom(display, "WM_STATE", 0)
  x11.XChangeProperty(display, tonumber(self.window), state, state, 32, 0, ffi.new("long[2]", minimised and 3 or 1), 2)
  x11.XCloseDisplay(display)
end

function window.is_there(found) return found.count > 0 end
function window.is_gone(found) return found.count == 0 end

function window.is_at(x, y)
  return function(found) return math.abs(found.x - x) < 2 and math.abs(found.y - y) < 2 end
end

local function drive(player, words, body)
  local status, log = t.path("status"), t.path("log")
  local command = ("%s >%s 2>&1; echo $? >%s"):format(quote(tools.program, words[1], "--size",
    WIDTH .. "x" .. HEIGHT, unpack(words, 2)), quote(log), quote(status))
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

---Runs the command with these words, then `body(player)`.
---It quits with Escape, and expects the status that `body` returned, or 0.
function window.with(words, body)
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

function window.play(words, body)
  window.with({ "play", unpack(words) }, body)
end

return window
