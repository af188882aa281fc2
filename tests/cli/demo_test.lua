-- Plays the demo game in a real window, from a copy of its folder as a user would make.
local tools = require("tools")
local t = require("harness")
local window = require("window")

local function edit(name, from, to)
  local text, count = t.read(t.path("mine/" .. name)):gsub(from, to)
  t.equal(count, 1, from)
  t.file("mine/" .. name, text)
end

local function figures(player)
  local wave, down, debris, broken = player:title():match("wave (%d+), (%d+) down, (%d+) with debris; (%d+) broken")
  return { wave = tonumber(wave), down = tonumber(down), debris = tonumber(debris), broken = tonumber(broken) }
end

local function await(player, what, test)
  return tools.wait_for(what, function()
    local now = figures(player)
    return test(now) and now
  end)
end

local function shoot_drones(player)
  local before = figures(player)
  player:xdotool("mousemove 160 85 mousedown 1")
  await(player, "a drone to fall", function(now) return now.down > before.down end)
  player:xdotool("mouseup 1")
end

t.case("its pack has no faults", function()
  t.equal(tools.tephra(0, "check", tools.starter .. "/../demo/pack", "--pack", tools.starter).err, "")
end)

t.case("with no display it writes a picture of the square", function()
  t.contains(tools.tephra(0, "demo", "--size", "320x180", "--time", 0.5).out, "tephra.png")
  local function is_drone(r, g, b) return g > 220 and b > 220 and r < 210 end
  t.truthy(tools.png(t.path("tephra.png")):find(is_drone).count > 10)
end)

t.case("it is played with keys and the mouse, and edited while it runs", function()
  t.equal(tools.shell(tools.quote("cp", "-r", tools.starter .. "/../demo", "mine")).status, 0)
  -- With no GPU the frame rate may be under 15, at which there is no debris either.
  edit("wave.lua", "wave_size = self.size", "%0, fps = 60")
  edit("pack/town.lua", "COLUMNS, ROWS = 4, 7", "COLUMNS, ROWS = 0, 1") -- and each house slows it
  window.with({ "run", t.path("mine/main.lua") }, function(player)
    player:expect_title("dusk, rain; wave 20, 0 down, 0 with debris; 0 broken")
    player:press("h m m m n n", "day, clear")

    player:xdotool("mousemove 305 211 click 1")
    player:expect_title("; 1 broken")
    player:xdotool("mousemove 62 181 key b")
    await(player, "the bomb to break the crates", function(now) return now.broken >= 11 end)

    player:press("Up Up Up", "wave 80")
    shoot_drones(player)
    player:press("Up", "wave 100")
    local small = figures(player)
    t.equal(small.debris, small.down, "in a small wave each leaves debris")
    shoot_drones(player)
    t.equal(figures(player).debris, small.debris, "in a large one none does")

    edit("pack/drones.lua", "return seconds end", "return 6 end")
    player:xdotool("mousedown 1")
    await(player, "the pack's new policy", function(now) return now.debris > small.debris end)
    player:xdotool("mouseup 1")
    edit("sky.lua", 'name = "day", scenery = { horizon = "#c4d2dc"', 'name = "noon", scenery = { horizon = "#ff0000"')
    edit("sky.lua", 'zenith = "#4f86c6"', 'zenith = "#ff0000"')
    edit("sky.lua", 'name = "clear"', 'name = "fine"')
    player:expect_title("noon, fine; wave 100")

    local function sees_sky(found) return found.count > 0.9 * 400 * 300 - 192 * 75 end
    player:drag(3, 0, -140)
    player:xdotool("keydown Shift_L keydown w")
    player:see("nothing but sky, after flying up", tools.is_red, sees_sky)
    player:xdotool("keyup w keyup Shift_L")
    player:press("r", "; 0 broken")
  end)
end)

t.run(...)
