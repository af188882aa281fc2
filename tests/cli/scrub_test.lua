-- The player's timeline, parameters and costs, in a real window.
local tools = require("tools")
local t = require("harness")
local window = require("window")
local dot, wait_for, with_player = tools.dot, tools.wait_for, window.play
local is_there, is_gone, is_at, PIXELS_A_METRE = window.is_there, window.is_gone, window.is_at, window.PIXELS_A_METRE

-- The middle of the picture, clear of the overlay's text.
local function scene_of(player)
  local previous
  return wait_for("a steady picture", function()
    local screen, rows = player:screen(), {}
    for y = 60, 270 do rows[#rows + 1] = screen.bytes:sub((y * 400 + 160) * 4 + 1, (y + 1) * 400 * 4) end
    local now, before = table.concat(rows), previous
    previous = now
    return now == before and now
  end)
end

local function see_again(player, scene)
  wait_for("the same picture as before", function() return scene_of(player) == scene end)
end

local function at_x(metres) return is_at(200 + metres * PIXELS_A_METRE, 150) end

t.case("the keys and the timeline go back and forth, and on past what has played", function()
  with_player({ t.script(dot("dot", "#ff0000", "fx.velocity { 2, 0, 0 }")), "--camera", "0,0,10" }, function(player)
    player:pause()
    player:press("r bracketright bracketright bracketright bracketright", "paused at 1.000 s")
    player:see("a second's way", tools.is_red, at_x(2))
    player:press("bracketleft comma comma comma", "paused at 0.700 s")
    player:see("the way back", tools.is_red, at_x(1.4))
    player:press("Home", "paused at 0.000 s")
    player:press("End", "paused at 1.000 s")
    -- The track runs from 6 to 310, and spans 2 seconds.
    player:xdotool("mousemove 290 293 mousedown 1 mousemove 200 250 mousemove 83 200 mouseup 1")
    player:expect_title("paused at 0.500 s")
    player:see("the drag's end, from the same camera", tools.is_red, at_x(1))
    player:press("space", "playing")
    player:see("it play on", tools.is_red, is_gone)
  end)
end)

t.case("going back undoes a shot, and going on repeats it and its random sparks to the pixel", function()
  local script = t.script(tools.block([[lifespan = math.huge, tumble = 9,
    on_break = function(object) fx.play("sparks", { position = object.position }) end,]]) .. [[
    fx.effect { name = "sparks", emitters = { fx.emitter { rate = 300, modules = {
      fx.lifetime(2), fx.size(0.1), fx.cone { angle = 1.5, speed = fx.range(1, 5) } } } } }]])
  with_player({ script, "--effect", "block", "--camera", "0,1,10,0,1,0" }, function(player)
    player:see("the block", tools.is_paint, is_there)
    player:xdotool("click 1") -- while it plays, so that the steps are of uneven lengths
    player:see("its inside", tools.is_cut, is_there)
    local time = player:pause()
    local broken = scene_of(player)
    player:press("Home", "paused at 0.000 s")
    player:see("no inside", tools.is_cut, is_gone)
    player:press("End", ("paused at %.3f s"):format(time))
    see_again(player, broken)
    player:press("Home", "paused at 0.000 s")
    player:press("space", "playing")
    player:see("the shot play again", tools.is_cut, is_there)
  end)
end)

t.case("going back undoes M, and M in the past is something new", function()
  local script = t.script((dot("dot", "#ff0000"):gsub("bursts", 'space = "local", bursts')))
  with_player({ script, "--camera", "0,0,10" }, function(player)
    player:pause()
    player:press("r bracketright m bracketright bracketright", "paused at 0.750 s")
    player:press("period period period", "paused at 0.800 s, moving")
    player:press("Home", "paused at 0.000 s)")
    player:press("m", "paused at 0.000 s, moving")
    player:press("bracketright", "paused at 0.250 s")
    player:see("it on its way", tools.is_red, function(found) return is_there(found) and found.x > 220 end)
  end)
end)

t.case("a one-shot's later takes scrub as they were seen", function()
  local script = t.script([[fx.effect { name = "puff", emitters = { fx.emitter { bursts = { { time = 0, count = 50 } },
    modules = { fx.lifetime(0.11), fx.size(0.3), fx.color("#ff0000"), fx.sphere { radius = 2 } },
    render = fx.sprite { blend = "opaque" } } } }]])
  with_player({ script, "--camera", "0,0,10" }, function(player)
    player:pause()
    player:press("r period period", "paused at 0.033 s")
    player:see("the first take", tools.is_red, is_there)
    local first = scene_of(player)
    player:press(("period "):rep(10), "paused at 0.200 s")
    player:see("its end", tools.is_red, is_gone)
    player:press(("period "):rep(21), "paused at 0.0")
    player:see("the second take", tools.is_red, is_there)
    local second = scene_of(player)
    t.truthy(second ~= first)
    player:press("Home", "paused at 0.000 s")
    player:see("the start", tools.is_red, is_gone)
    player:press("End")
    see_again(player, second)
  end)
end)

local KNOBS = [[local place = fx.module { name = "place", params = { at = { 0, 0, 0 }, hidden = false },
  update = function(p, _, ctx) p.position, p.size = ctx.params.at, ctx.params.hidden and 0 or p.size end }
fx.effect { name = "dot", params = { at = fx.point { 0, 0, 0 }, hidden = false, size = 1 }, emitters = { fx.emitter {
  bursts = { { time = 0, count = 1 } }, render = fx.sprite { blend = "opaque" }, modules = { fx.color("#ff0000"),
    fx.size(fx.param("size")), place { at = fx.param("at"), hidden = fx.param("hidden") } } } } }]]

t.case("parameters are typed, nudged, dragged, switched, reset and copied while it plays", function()
  with_player({ t.script(KNOBS), "--camera", "0,0,10" }, function(player)
    player:see("the dot", tools.is_red, at_x(0))
    player:press("Tab Return 2 period 5 e 9 9 Return BackSpace BackSpace BackSpace Return") -- too large, and mended
    player:see("the typed value", tools.is_red, at_x(2.5))
    player:press("BackSpace minus minus minus minus minus")
    player:see("five notches from the default", tools.is_red, at_x(-0.5))
    player:xdotool("mousemove 260 11 mousedown 1 mousemove 300 11 mousemove 340 40 mouseup 1")
    player:see("ten notches of a drag", tools.is_red, at_x(0.5))
    player:xdotool("mousemove 260 22 click 1")
    player:see("the switch", tools.is_red, is_gone)
    player:xdotool("keydown Control_L keydown c keyup Control_L sleep 0.2 keyup c") -- which must not fly down
    t.equal(player:expect_output("params = [^\n]*"),
      "params = { at = fx.point { 0.5, 0, 0 }, hidden = true, size = 1 }")
    player:press("Return r")
    player:see("the values outlast a restart", tools.is_red, at_x(0.5))
    player:pause()
  end)
end)

t.case("a change is on the timeline, but one that is made while paused holds from the start", function()
  with_player({ t.script(KNOBS), "--camera", "0,0,10" }, function(player)
    player:pause()
    player:press("r bracketright", "paused at 0.250 s")
    player:press("space Tab Return 2 Return")
    local small = player:see("the change", tools.is_red, at_x(2))
    player:pause()
    player:press("Home period", "paused at 0.017 s")
    player:see("the old value", tools.is_red, at_x(0))
    player:press("End")
    player:see("the new one", tools.is_red, at_x(2))
    player:press("shift+Tab Return 3 Return") -- the size, which is only read at birth
    player:see("a dot that was born larger", tools.is_red, function(found) return found.count > 5 * small.count end)
  end)
end)

t.case("Shift+R replays a save from the start, and a broken one says that it cannot", function()
  with_player({ t.script(dot("dot", "#ff0000")), "--camera", "0,0,10" }, function(player)
    player:pause()
    player:press("r bracketright", "paused at 0.250 s")
    t.script("fx.effect {{")
    player:see("the error", tools.is_error_panel, is_there)
    player:press("comma")
    player:expect_output("cannot replay until the files load again")
    player:expect_title("paused at 0.250 s")
    t.script(dot("dot", "#00ff00"))
    player:see("no error", tools.is_error_panel, is_gone)
    player:press("shift+r")
    player:see("the colour of a new birth", tools.is_green, is_there)
    player:expect_title("paused at 0.250 s")
  end)
end)

t.case("P shows the costs, and --costs prints them", function()
  local function is_bar(r, g, b) return math.abs(r - 47) + math.abs(g - 57) + math.abs(b - 80) < 12 end
  with_player({ t.script((dot("dot", "#ff0000"):gsub('fx.param%("size"%)', "1"):gsub("params = %b{},", ""))) },
    function(player)
      local function has_rows(found) return found.top < 40 end
      player:see("the dot", tools.is_red, is_there)
      t.truthy(not has_rows(player:screen():find(is_bar)))
      player:press("p")
      player:see("the table", is_bar, has_rows)
    end)
  local out = tools.tephra(0, "play", "snow", "--costs", "--time", 1, "--size", "64x64").out
  t.truthy(out:find("\n +%d+ +[%d.]+ +[%d.]+  flakes %(starter:snow%)\n +[%d.]+ +[%d.]+    lifetime\n"), out)
end)

t.run(...)
