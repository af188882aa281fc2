-- A bot plays the demo game for a simulated hour, in laps of a minute. Memory and the time of a frame must stay flat.
--
--   tephra run tests/bench/soak.lua [MINUTES]
local root = arg[0]:gsub("tests[/\\]bench[/\\]soak%.lua$", "")
package.path = root .. "content/demo/?.lua;" .. package.path
local ffi = require("ffi")
local host = require("tephra.host")
local game = require("game")
local weapons = require("weapons")

local MINUTES = tonumber(arg[1] or 60)
assert(MINUTES and MINUTES >= 4 and MINUTES % 4 == 0, "the minutes must be a multiple of 4")
local LAP, DT = 3600, 1 / 60
local MOST_GROWTH, MOST_SLOWING = 1.05, 1.15

-- A mod that the bot keeps saving. Each version changes the torches that are burning, and a payload's layout.
local mod = os.tmpname()
os.remove(mod)
mod = mod .. ".lua"
local function save_mod(version)
  local file = assert(io.open(mod, "wb"))
  file:write(([[local fx = require("tephra")
    local waver = fx.module { name = "waver", payload = "float a; %s", update = function(p, own, ctx)
      own.a = own.a + ctx.dt
      p.velocity.x = math.sin(own.a * %d)
    end }
    fx.patch("demo:torch", function(def) table.insert(def.emitters.flame.modules, waver {}) end)]])
    :format(version % 2 == 0 and "vec3 b;" or "", version))
  file:close()
end

-- Twenty seconds in the square, then out along a street to the edge of town, and back by another.
local function place_at(lap, second)
  local way = math.max(second - 20, 0) / 40 * 2 * math.pi
  local side = lap % 2 * 2 - 1
  return { x = side * 95 * (1 - math.cos(way)), y = 3.4, z = 13.5 + 150 * math.sin(way) }, -side * way
end

local function new_bot()
  local state = game.new { root .. "content/demo/pack", root .. "content/starter" }
  local view = ffi.new("tephra_view")
  host.C.tephra_view_init(view, ffi.sizeof(view))
  return { state = state, world = state.world, view = view, frames = 0, saves = 0, broken = 0 }
end

-- By the second of the lap.
local CHORES = {
  [1] = function(bot) assert(bot.world:mount { mod, root .. "content/lingering" }) end,
  [8] = function(bot) bot.state.wave.size = 120 end,
  [16] = function(bot) bot.state.wave.size = 20 end,
  [50] = function(bot) assert(bot.world:unmount(mod) and bot.world:unmount("lingering")) end,
  [57] = function(bot)
    bot.broken = bot.broken + bot.state.broken
    game.KEYS.r(bot.state)
  end,
}

local function play_frame(bot)
  local state, world = bot.state, bot.world
  local lap, frame = math.floor(bot.frames / LAP), bot.frames % LAP
  bot.frames = bot.frames + 1
  if CHORES[frame / 60] then CHORES[frame / 60](bot) end
  if frame % 900 == 450 then game.KEYS.m(state) end
  if frame % 1200 == 600 then game.KEYS.n(state) end
  if frame % 1000 == 300 and frame < 3000 then
    bot.saves = bot.saves + 1
    save_mod(bot.saves)
    assert(world:reload())
  end

  local eye, yaw = place_at(lap, frame * DT)
  state.flight.position, state.flight.yaw = eye, yaw
  local aim = { x = eye.x + 9 * math.sin(frame * 0.013), y = 3 + 2.9 * math.sin(frame * 0.031), z = eye.z - 15 }
  if frame % 120 == 0 then weapons.throw(state.weapons, world, eye, aim) end
  game.frame(state, DT, { ahead = 0, right = 0, up = 0, aim = aim, fires = true })
  host.C.tephra_view_look_at(bot.view, eye, aim, 0.8, 16 / 9, 0.1, 1000)
  assert(host.C.tephra_world_draw_list(world:pointer(), bot.view) ~= nil)
  local problem = world:errors()[1] or world:warnings()[1]
  assert(not problem, problem)
end

local function resident_bytes()
  local file = io.open("/proc/self/status")
  local kilobytes = file and file:read("*a"):match("VmRSS:%s*(%d+)")
  if file then file:close() end
  return (kilobytes or 0) * 1024
end

local COLUMNS = { "engine", "scripts", "game", "process" }

---The most memory at the end of any of some laps, and their mean frame.
local function play_laps(bot, laps)
  local most, started = { engine = 0, scripts = 0, game = 0, process = 0 }, os.clock()
  for _ = 1, laps do
    for _ = 1, LAP do play_frame(bot) end
    collectgarbage()
    local stats = bot.world:stats()
    local now = { engine = stats.bytes, scripts = stats.script_bytes, game = collectgarbage("count") * 1024,
      process = resident_bytes() }
    for name, bytes in pairs(now) do most[name] = math.max(most[name], bytes) end
  end
  return most, (os.clock() - started) / laps / LAP
end

---Processor time of the old game's frames over a new one's, in turns of a second, so that both meet the same noise.
local function slowing(old)
  local new, spent = new_bot(), { 0, 0 }
  play_laps(new, 2)
  for _ = 1, 2 * 60 do
    for index, bot in ipairs { old, new } do
      local started = os.clock()
      for _ = 1, 60 do play_frame(bot) end
      spent[index] = spent[index] + os.clock() - started
    end
  end
  return spent[1] / spent[2]
end

save_mod(0)
local bot, quarters, flat = new_bot(), {}, true
print("minutes   engine  scripts     game  process (MiB, the most after any lap); ms a frame")
for quarter = 1, 4 do
  local most, frame = play_laps(bot, MINUTES / 4)
  quarters[quarter] = most
  io.write(("%7d"):format(quarter * MINUTES / 4))
  for _, name in ipairs(COLUMNS) do io.write(("%9.2f"):format(most[name] / 2 ^ 20)) end
  print(("%9.3f"):format(frame * 1000))
  io.flush()
end
print(("%d objects broken, %d drones down, %d reloads, %d mounts and unmounts"):format(bot.broken, bot.state.wave.kills,
  bot.world:stats().reloads, 4 * MINUTES))
assert(bot.broken > 10 * MINUTES and bot.state.wave.wrecks > 0 and bot.world:stats().reloads >= bot.saves)

local function judge(what, ratio, most)
  print(("%s: %.3f (at most %.2f)"):format(what, ratio, most))
  flat = flat and ratio <= most
end
for _, name in ipairs { "engine", "process" } do
  judge(("The %s's memory in the last quarter, over that in the second"):format(name),
    quarters[4][name] / math.max(quarters[2][name], 1), MOST_GROWTH)
end
judge("A frame's time at the end, over that of a new game", slowing(bot), MOST_SLOWING)
os.remove(mod)
os.exit(flat and 0 or 1, true)
