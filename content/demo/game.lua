-- The rules. The state is plain data and the modules are only functions, so new code can take over an old state.
local host = require("tephra.host")
local player = require("tephra.player")
local flight = require("flight")
local sky = require("sky")
local wave = require("wave")
local weapons = require("weapons")

local game = {}

---@class demo.State
---@field world tephra.host.World
---@field pristine string A snapshot with no damage in it.
---@field flight demo.Flight
---@field sky demo.Sky
---@field wave demo.Wave
---@field weapons demo.Weapons
---@field broken integer Objects of the town.
---@field hides_help boolean

---@param packs string[] The demo's own comes first, so that a bare name means it.
---@return demo.State
function game.new(packs)
  local world = host.world { threads = math.min(host.cpu_count(), 4) }
  assert(world:mount(packs))
  assert(world:collider { shape = "plane" })
  assert(world:load_scene("town"))
  local state = {
    world = world,
    pristine = assert(world:snapshot()),
    flight = flight.new(world),
    sky = sky.new(),
    wave = wave.new(),
    weapons = weapons.new(),
    broken = 0,
    hides_help = false,
  }
  sky.update(state.sky, world, 0, state.flight)
  for _, kind in ipairs(world:destructibles()) do world:preload(kind) end
  world:wait_for_assets()
  return state
end

---What is held down, as opposed to pressed. A test or a bot can make up its own.
---@class demo.Controls
---@field ahead number With `right` and `up`, from -1 to 1.
---@field right number
---@field up number
---@field hurries boolean
---@field aim tephra.host.Vector A far point under the cursor.
---@field fires boolean

---@param more string
---@param less string
---@return number
local function axis(more, less)
  return (player.held(more) and 1 or 0) - (player.held(less) and 1 or 0)
end

---@param state demo.State
---@return demo.Controls
function game.read_controls(state)
  return {
    ahead = axis("w", "s"),
    right = axis("d", "a"),
    up = axis("e", "c"),
    hurries = player.held("left_shift") or player.held("right_shift"),
    aim = select(2, player.ray(state.world, player.cursor())),
    fires = player.held("mouse_left"),
  }
end

---@type table<string, fun(state: demo.State)>
game.KEYS = {
  up = function(state) wave.resize(state.wave, 20) end,
  down = function(state) wave.resize(state.wave, -20) end,
  n = function(state) sky.next_hour(state.sky) end,
  m = function(state) sky.next_weather(state.sky) end,
  h = function(state) state.hides_help = not state.hides_help end,
  r = function(state)
    assert(state.world:restore(state.pristine))
    state.broken = 0
  end,
}

---@param state demo.State
---@param event tephra.player.Event
function game.input(state, event)
  if event.type == "motion" and player.held("mouse_right") then
    flight.look(state.flight, event.dx, event.dy)
  elseif event.type == "press" and (event.key == "mouse_left" or event.key == "b") then
    local use = event.key == "b" and weapons.throw or weapons.shoot
    use(state.weapons, state.world, player.ray(state.world, event.x, event.y))
  elseif event.type == "press" and game.KEYS[event.key] then
    game.KEYS[event.key](state)
  end
end

---Whole objects never move by themselves, so the crates that stood on a broken one must break too.
---@param world tephra.host.World
---@param crate tephra.host.Destructible
local function topple(world, crate)
  local at = crate:pose()
  for _, other in ipairs(at and world:overlap { origin = { at.x, at.y + 1, at.z }, radius = 0.3 } or {}) do
    if other.name == crate.name then other:damage(other:health()) end
  end
end

---@param state demo.State
---@param dt number
---@param controls demo.Controls
function game.frame(state, dt, controls)
  local world = state.world
  flight.update(state.flight, world, dt, controls)
  sky.update(state.sky, world, dt, state.flight)
  wave.update(state.wave, world, dt)
  weapons.update(state.weapons, world, dt)
  if controls.fires and state.weapons.reloading <= 0 then
    weapons.shoot(state.weapons, world, state.flight.position, controls.aim)
  end

  assert(world:step(dt))
  for _, event in ipairs(world:events()) do
    if event.type == "damaged" and event.user then
      wave.kill(state.wave, world, event.user)
    elseif event.type == "broken" and event.object.name ~= "demo:drone" then
      state.broken = state.broken + 1
      if event.object.name == "starter:crate" then topple(world, event.object --[[@as tephra.host.Destructible]]) end
    end
  end
end

return game
