-- The text over the game.
local player = require("tephra.player")
local sky = require("sky")

local BRIGHT, DIM, GOOD, WARNING = { color = "#ffffff" }, { color = "#aab2c0" }, "#90e8a0", "#ffc060"
local PANEL = { 0, 0, 0, 0.55 }

local KEYS = "Click, B\nRight drag\nWASD, E, C\nUp, Down\nN, M\nR, H, Esc"
local MEANINGS = "shoot, throw a bomb\nlook\nfly (Shift: fast)\nwave size\ntime of day, weather\nrebuild, help, quit"

---What the built-in rule makes of the status. A pack's policy may overrule it.
---@param status tephra.Status
---@return string text, string color
local function debris_rule(status)
  if status.wave_size >= 100 then return "none in a large wave", WARNING end
  if status.fps <= 15 then return "none at a low FPS", WARNING end
  return "until a wave of 100", GOOD
end

---@param state demo.State
---@param hud tephra.player.Hud
return function(state, hud)
  local wave, stats, status = state.wave, state.world:stats(), state.world:status()
  player.set_title(("Demo (%s, %s; wave %d, %d down, %d with debris; %d broken) - Tephra"):format(
    sky.HOURS[state.sky.hour].name, state.sky.playing.name, wave.size, wave.kills, wave.wrecks, state.broken))

  local rule, color = debris_rule(status)
  hud:rect(4, 4, 192, 75, PANEL)
  hud:text(10, 10, "wave\ndebris\ndown\nparticles\nfragments\nFPS", DIM)
  hud:text(70, 10, wave.size, BRIGHT)
  hud:text(70, 21, rule, { color = color })
  hud:text(70, 32, ("%d, %d with debris\n%d\n%d\n%.0f"):format(wave.kills, wave.wrecks, stats.particles,
    stats.fragments, status.fps), BRIGHT)

  if state.hides_help then return end
  local top = hud.height - 79
  hud:rect(4, top, 192, 75, PANEL)
  hud:text(10, top + 6, KEYS, DIM)
  hud:text(76, top + 6, MEANINGS, BRIGHT)
end
