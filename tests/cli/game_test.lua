-- tephra.player: a game's window, input, HUD and saves.
local tools = require("tools")
local t = require("harness")
local window = require("window")
local is_there, is_gone, is_at = window.is_there, window.is_gone, window.is_at

-- The first line of each game, so that line numbers are those of `body`.
local HEAD = [[local player = require("tephra.player") player.set_title("Game - Tephra") ]]
  .. [[local world = player.keep("world", function() local new = require("tephra.host").world() ]]
  .. [[new:set_camera { position = { 0, 0, 10 }, target = { 0, 0, 0 } } return new end) ]]

local function game(body) return t.file("main.lua", HEAD .. body) end

t.case("with no display it runs for --time, and writes the last frame with its scenery and HUD", function()
  t.script(tools.dot("dot", "#ff0000", "fx.velocity { 2, 0, 0 }"))
  local result = tools.tephra(0, "run", "--time", 1.01, "--size", "400x300", "--out", "a.png", game([[
    assert(world:mount(player.folder .. "/test.lua"))
    assert(world:play("dot"))
    player.set_scenery { horizon = "#000080", zenith = "#008000", ground = false }
    local frames, time = 0, 0
    player.run { world = world,
      frame = function(dt) frames, time = frames + 1, time + dt world:step(dt) end,
      draw = function(hud)
        hud:rect(hud.width - 30, 10, 20, 10, "#ff8040")
        assert(hud:text(200, 250, "MM\nMM", { align = "center", size = 2 }) == 294)
      end }
    print(frames, ("%.3f"):format(time), ...)]]), "word")
  t.truthy(result.out:find("Wrote a picture of the game to /.*/a.png\n61\t1.010\tword\n$"), result.out)
  local picture = tools.png(t.path("a.png"))
  t.truthy(is_at(200 + 2.02 * window.PIXELS_A_METRE, 150)(picture:find(tools.is_red)))
  t.equal({ picture:at(380, 15) }, { 255, 128, 64 })
  local text = picture:find(tools.is_text)
  t.near({ text.x, text.y }, { 200, 270 }, 3)
  t.equal({ picture:at(5, 200) }, { 0, 0, 128 })
  local _, green, blue = picture:at(200, 1)
  t.truthy(green > 100 and blue < 70, "the top is mostly the zenith's")
end)

t.case("fog fades what is solid into the sky by its distance on the level", function()
  t.script(tools.dot("dot", "#ff0000"))
  tools.tephra(0, "run", "--time", 0.02, "--size", "400x300", "--out", "a.png", game([[
    assert(world:mount(player.folder .. "/test.lua"))
    for _, at in ipairs { { 0, 1, 6 }, { 0, -2.5, -2.5 }, { 0, 0, -11 } } do world:play("dot", { position = at }) end
    player.set_scenery { horizon = "#0000ff", ground = false, fog = 20, bloom = 0 }
    player.run { world = world, frame = function(dt) world:step(dt) end }]]))
  local picture = tools.png(t.path("a.png"))
  local function at(y, ahead) return { picture:at(200, math.floor(150 - y * window.PIXELS_A_METRE * 10 / ahead)) } end
  t.equal(at(1, 4), { 255, 0, 0 })
  t.near(at(-2.5, 12.5), { 225, 0, 137 }, 3) -- halfway from 5 m to 20 m, so a quarter of the light is the sky's
  t.equal(at(0, 21), { 0, 0, 255 })
end)

t.case("a pack's error is printed, and not only drawn", function()
  t.script('fx.effect { name = "bad", emitters = { fx.emitter { rate = 1 } }, on_start = function() error("own") end }')
  local result = tools.tephra(1, "run", "--time", 0.02, "--size", "8x8", game([[
    assert(world:mount(player.folder .. "/test.lua"))
    world:play("bad")
    player.run { world = world, frame = function(dt) world:step(dt) end }]]))
  t.truthy(result.err:find("test.lua:%d+: [^\n]*own.*the game ended with an error showing"), result.err)
end)

t.case("a mistake names the game's own line", function()
  for body, message in pairs {
    ["\nplayer.run { world = world, fram = print }"] = 'main.lua:2: run has no option "fram" (did you mean "frame"?)',
    ["\nplayer.run {}"] = "main.lua:2: run needs a `world`",
    ["\nplayer.run(world)"] = "main.lua:2: call it as player.run { world = world }",
    ["\nplayer:run { world = world }"] = "main.lua:2: call it as player.run { world = world }",
    ["\nplayer.held('shift_left')"] = 'main.lua:2: there is no key "shift_left"',
    ["\nplayer.set_scenery { to_sun = { 1, 0, 0 } }"] = "main.lua:2: to_sun must be finite, and point above",
    ["\nplayer.set_scenery { bloom = 0/0 }"] = "main.lua:2: bloom must be from 0 to 4",
    ["\nplayer.ray(world, 0, 0)"] = "main.lua:2: a ray needs a running game",
    ["player.run { world = world, frame = function()\nerror('boom') end }"] = "main.lua:2: boom",
    ["player.run { world = world, frame = function()\nplayer.run { world = world } end }"] = "running already",
    ["player.run { world = world, draw = function(hud)\nhud:text(0, 0, {}) end }"] = "main.lua:2: the text must be",
    ["local kept player.run { world = world, draw = function(hud) kept = hud end }\nkept:rect(0, 0, 1, 1)"] =
      "main.lua:2: the HUD can be drawn on only inside `draw`",
    ["player.run { world = world, draw = function() world:destroy() end }\nerror('safe')"] = "main.lua:2: safe",
  } do
    t.contains(tools.tephra(1, "run", "--time", 0.02, "--size", "8x8", game(body)).err, message)
  end
end)

t.case("keys, text, the mouse and rays reach the game, and it can take a screenshot", function()
  window.with({ "run", game([[
    io.stdout:setvbuf("line")
    assert(world:collider { shape = "plane", normal = { 0, 0, 1 } })
    player.run { world = world,
      input = function(event)
        print(event.type, event.key or event.text or event.dy, event.shift, player.held("a"))
        if event.key == "mouse_left" then
          local from, to = player.ray(world, player.cursor())
          print(("hit %.1f"):format(world:raycast(from, to, { colliders = true }).point.x))
        end
        if event.key == "f2" then print("shot", world:screenshot(player.folder .. "/a.png", { width = 8 })) end
      end,
      draw = function(hud) hud:rect(select(1, player.cursor()) - 5, 95, 10, 10, "#00ff00") end }]]) }, function(player)
    player:xdotool("key shift+a click 4 mousemove 272 150 click 1")
    player:expect_output("press\ta\ttrue\ttrue\ntext\tA\t")
    player:expect_output("wheel\t%-1\tfalse\tfalse\n")
    player:expect_output("hit 2.0\n")
    player:press("F2")
    player:expect_output("release\tf2.*\nshot\ttrue")
    t.equal(tools.png(t.path("a.png")).width, 8)
    player:xdotool("mousemove 50 150")
    player:see("the window draw on", tools.is_green, is_at(50, 100))
  end)
end)

t.case("a save replaces the code and keeps the state, and a bad one shows its error until it is mended", function()
  local main = [[
    local look = require("look")
    local state = player.keep("state", function() return { presses = 0 } end)
    player.run { world = world,
      input = function(event) if event.text == "x" then state.presses = state.presses + 1 end end,
      draw = function(hud) look(hud, 100 + 50 * state.presses) end }]]
  local function look(color)
    t.file("look.lua", ("return function(hud, x) hud:rect(x - 5, 195, 10, 10, %s) end"):format(color))
  end
  look('"#ff0000"')
  window.with({ "run", game(main) }, function(player)
    player:press("x")
    player:see("the first look", tools.is_red, is_at(150, 200))
    look('"#00ff00"')
    player:see("the second, in the same place", tools.is_green, is_at(150, 200))

    look("(")
    player:see("the syntax error", tools.is_error_panel, is_there)
    player:press("x")
    player:see("the old code go on", tools.is_green, is_at(200, 200))
    look("no.such")
    player:expect_output("look.lua:1: attempt to index global 'no'")
    player:see("the callback stop", tools.is_green, is_gone)

    look('require("color")') -- which is yet to be written
    player:expect_output("module 'color' not found")
    t.file("color.lua", 'return "#ff0000"')
    player:see("the new module", tools.is_red, is_at(200, 200))
    player:see("no error", tools.is_error_panel, is_gone)

    os.remove(t.path("look.lua"))
    player:expect_output("module 'look' not found")
    look('require("color")')

    game((main:gsub("100 %+", "200 +")))
    player:see("the script's own change", tools.is_red, is_at(300, 200))
    game("")
    player:expect_output("main.lua: it no longer calls player.run")
    return 1
  end)
end)

t.case("a game whose modules run it is reloaded, frees its cursor at an error, and rests while minimised", function()
  local function rules(body)
    t.file("lib/rules.lua", HEAD .. [[player.capture_cursor(true) local drawn = true
      player.run { world = world, draw = function() drawn = true end, frame = function() ]] .. body .. " end }")
  end
  rules("")
  local main = t.file("main.lua", 'package.path = require("tephra.player").folder .. "/lib/?.lua" require("rules")')
  window.with({ "run", main }, function(player)
    player:xdotool("mousemove 50 50")
    tools.wait_for("a held cursor", function() return player:xdotool("getmouselocation"):find("x:200 y:150") end)
    rules('error("stop")')
    player:see("the error", tools.is_error_panel, is_there)
    player:xdotool("mousemove 60 70")
    player:see("a later frame", tools.is_error_panel, is_there)
    t.contains(player:xdotool("getmouselocation"), "x:60 y:70")

    rules('player.set_title(drawn and "Seen - Tephra" or "Unseen - Tephra") drawn = false')
    player:expect_title("Seen")
    player:minimise(true)
    player:expect_title("Unseen")
    player:minimise(false)
    player:expect_title("Seen")
  end)
end)

t.run(...)
