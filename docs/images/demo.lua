-- Plays a few seconds of the demo game for its picture. `./dev gallery` runs it.
package.path = "content/demo/?.lua;" .. package.path
local player = require("tephra.player")
local game = require("game")
local draw_hud = require("hud")
local weapons = require("weapons")

local state = game.new { "content/demo/pack", "content/starter" }
local world, time = state.world, 0

local moves = {
  { 1.9, weapons.throw, { x = -7, y = 1.2, z = -1 } },
  { 2.5, weapons.shoot, { x = 6.6, y = 1.2, z = -1 } },
  { 2.7, weapons.shoot, { x = 7.3, y = 0.9, z = -1 } },
  { 2.85, weapons.shoot, { x = 7.8, y = 1.4, z = -1 } },
  { 2.95, weapons.shoot, { x = 2.6, y = 1, z = 4 } },
}

player.run {
  world = world,
  frame = function(dt)
    time = time + dt
    local move = moves[1] and moves[1][1] <= time and table.remove(moves, 1)
    if move then move[2](state.weapons, world, state.flight.position, move[3]) end
    game.frame(state, dt, game.read_controls(state))
  end,
  draw = function(hud) draw_hud(state, hud) end,
}
