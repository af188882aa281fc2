-- What the tests of the command share: running it, and reading its pictures.
local ffi = require("ffi")

ffi.cdef([[
uint8_t *stbi_load(const char *path, int *width, int *height, int *channels, int wanted);
void stbi_image_free(void *pixels);
int usleep(unsigned microseconds);
char *realpath(const char *path, char *resolved);
]])
local stb = ffi.load("stb")

local here = debug.getinfo(1, "S").source:match("^@(.-)tools%.lua$")
package.path = here .. "../lua/?.lua;" .. package.path
local t = require("harness")
local system = require("system")

local tools = {}

function tools.quote(...)
  local words = { ... }
  for index, word in ipairs(words) do words[index] = system.quote(tostring(word)) end
  return table.concat(words, " ")
end

tools.read = t.read

---The folder that holds the case's files.
function tools.folder()
  return (t.path("placeholder"):gsub("/placeholder$", ""))
end

local function absolute(path)
  local buffer = ffi.new("char[4096]")
  assert(ffi.C.realpath(path, buffer) ~= nil, path)
  return ffi.string(buffer)
end

tools.program = absolute((assert(os.getenv("TEPHRA"), "TEPHRA must name the command")))
tools.starter = absolute(t.root .. "content/starter")
tools.starter_effects = {
  "fire", "fountain", "sparks", "snow", "rain", "wisps", "explosion", "grenade", "dust", "glints",
  "campfire", "smoke", "fireworks", "muzzle_flash", "bullet_impact", "lightning", "sword_trail", "portal",
  "healing_aura", "waterfall", "collapse",
}

---Runs a shell command in the case's folder, with no display. Returns { status, out, err }.
function tools.shell(command)
  local err = t.path("stderr")
  local pipe = assert(io.popen(("cd %s && unset DISPLAY WAYLAND_DISPLAY && %s 2>%s; echo \"status $?\"")
    :format(tools.quote(tools.folder()), command, tools.quote(err))))
  local out, status = pipe:read("*a"):match("^(.*)status (%d+)\n$")
  pipe:close()
  return { status = tonumber(status), out = out, err = tools.read(err) }
end

---Runs the command and expects an exit status. A sanitizer's report would otherwise pass for status 1.
function tools.tephra(status, ...)
  local result = tools.shell(tools.quote(tools.program, ...))
  t.equal(result.status, status, tools.quote(...) .. "\n" .. result.err)
  t.truthy(not result.err:find("Sanitizer") and not result.err:find("runtime error"), result.err)
  return result
end

local PATIENCE = 60 -- seconds; only a failing case waits this long

function tools.wait_for(what, probe)
  local deadline = os.time() + PATIENCE
  repeat
    local found = probe()
    if found then return found end
    ffi.C.usleep(20000)
  until os.time() > deadline
  error("gave up waiting for " .. what, 2)
end

-- The shell prints its own id and then becomes the program, so that exactly this process can be ended.
function tools.start(command)
  local pipe = assert(io.popen("echo $$; exec " .. command))
  return { pipe = pipe, id = assert(pipe:read("*n")) }
end

local Process = {}
Process.__index = Process

---Waits for a pattern in what it has printed, and returns the match.
function Process:expect(pattern)
  return tools.wait_for(pattern, function()
    local ended = tools.read(self.status_path)
    local log = tools.read(self.log_path) or ""
    assert(log:find(pattern) or not ended, log)
    return log:match(pattern)
  end)
end

---Sends it a signal, if one is named, and expects an exit status. Returns all that it printed.
function Process:finish(status, signal)
  if signal then os.execute(("kill -%s %d"):format(signal, self.id)) end
  local actual = tools.wait_for("the exit", function() return tonumber(tools.read(self.status_path) or "") end)
  local log = tools.read(self.log_path)
  t.equal(actual, status, log)
  t.truthy(not log:find("Sanitizer") and not log:find("runtime error"), log)
  return log
end

local processes = 0

---Runs `body(process)` while `tephra play` runs with no display. The process does not outlive it.
function tools.with_process(words, body)
  processes = processes + 1
  local self = setmetatable({ log_path = t.path("log" .. processes), status_path = t.path("status" .. processes) },
    Process)
  local line = "cd %s; unset DISPLAY WAYLAND_DISPLAY; %s >%s 2>&1 & echo $!; wait $! 2>&-; echo $? >%s"
  local pipe = assert(io.popen(line:format(tools.quote(tools.folder()),
    tools.quote(tools.program, "play", unpack(words)), tools.quote(self.log_path), tools.quote(self.status_path))))
  self.id = assert(pipe:read("*n"))
  local ok, message = xpcall(body, debug.traceback, self)
  if not tools.read(self.status_path) then os.execute("kill -KILL " .. self.id) end
  pipe:close()
  if not ok then error(message, 0) end
end

---The same for a server on a port that the system picks, which gains `address` and `port`.
function tools.with_server(words, body)
  tools.with_process({ "--serve", 0, unpack(words) }, function(server)
    server.address = server:expect("Serving .- on (%S+) %(dedicated%)")
    server.port = tonumber(server.address:match("%d+$"))
    body(server)
  end)
end

local Picture = {}
Picture.__index = Picture

---`bytes` has four for each pixel, top row first, with red and blue at the given offsets.
function tools.picture(width, height, bytes, red, blue)
  return setmetatable({ width = width, height = height, bytes = bytes, red = red, blue = blue }, Picture)
end

function tools.png(path)
  local size = ffi.new("int[2]")
  local pixels = stb.stbi_load(path, size, size + 1, nil, 4)
  assert(pixels ~= nil, "cannot read " .. path)
  local bytes = ffi.string(pixels, size[0] * size[1] * 4)
  stb.stbi_image_free(pixels)
  return tools.picture(size[0], size[1], bytes, 0, 2)
end

function Picture:at(x, y)
  local index = (math.floor(y) * self.width + math.floor(x)) * 4 + 1
  return self.bytes:byte(index + self.red), self.bytes:byte(index + 1), self.bytes:byte(index + self.blue)
end

---The count, box and centre of the pixels that pass `test(r, g, b)`.
function Picture:find(test)
  local found = { count = 0, left = math.huge, right = 0, top = math.huge, bottom = 0 }
  for y = 0, self.height - 1 do
    for x = 0, self.width - 1 do
      if test(self:at(x, y)) then
        found.count = found.count + 1
        found.left, found.right = math.min(found.left, x), math.max(found.right, x + 1)
        found.top, found.bottom = math.min(found.top, y), math.max(found.bottom, y + 1)
      end
    end
  end
  found.x, found.y = (found.left + found.right) / 2, (found.top + found.bottom) / 2
  return found
end

function tools.is_red(r, g, b) return r > 200 and g < 60 and b < 60 end
function tools.is_green(r, g, b) return g > 200 and r < 60 and b < 60 end
function tools.is_lit(r, g, b) return r + g + b > 0 end
function tools.is_text(r, g, b) return math.min(r, g, b) > 230 end
function tools.is_error_panel(r, g, b) return r > 90 and r < 130 and g < 25 and b < 25 end

---Source for an effect of one solid dot. `more` adds modules.
function tools.dot(name, color, more)
  local source = [[fx.effect { name = "%s", params = { size = 1 }, emitters = { fx.emitter {
    bursts = { { time = 0, count = 1 } }, render = fx.sprite { blend = "opaque" },
    modules = { fx.color("%s"), fx.size(fx.param("size")), %s } } } } ]]
  return (source:format(name, color, more or ""))
end

---Source for a cube of side 2, whose paint is red and whose cut faces are green. `more` adds settings.
function tools.block(more)
  return ([[fx.destructible { name = "block", %s mesh = fx.box_mesh { 2, 2, 2, color = "#ff0000" },
    fragments = fx.voronoi { pieces = 8, inside = { color = "#00ff00" } } } ]]):format(more or "")
end

function tools.is_paint(r, g, b) return r > 60 and g < 5 and b < 5 end
function tools.is_cut(r, g, b) return g > 60 and r < 5 and b < 5 end

---Source for an effect whose module fails at line 2, half a second in.
tools.faulty = [[local fault = fx.module { name = "fault", update = function(_, _, ctx)
  if ctx.time > 0.5 then error("boom") end
end }
fx.effect { name = "faulty", emitters = { fx.emitter { rate = 20, modules = { fx.lifetime(1), fault {} } } } }]]

return tools
