-- The demo game. To start your own, copy this folder and run `tephra run main.lua`. Save any file while it runs.
local player = require("tephra.player")
local game = require("game")
local draw_hud = require("hud")

-- After a save this script runs again, and only what is kept goes on as it was.
local state = player.keep("game", function()
  return game.new { player.folder .. "/pack", assert(player.content("starter")) }
end)

player.run {
  world = state.world,
  input = function(event) game.input(state, event) end,
  frame = function(dt) game.frame(state, dt, game.read_controls(state)) end,
  draw = function(hud) draw_hud(state, hud) end,
}
