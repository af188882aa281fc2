local tools = require("tools")
local t = require("harness")
local tephra, dot = tools.tephra, tools.dot

local FOCAL_LENGTH = 1 / math.tan(math.rad(45) / 2) -- in half heights of the picture
local SPRAY = [[fx.effect { name = "spray", emitters = { fx.emitter { rate = 200, modules = {
  fx.lifetime(1), fx.size(0.1), fx.cone { direction = { 0, 1, 0 }, angle = 0.5, speed = fx.range(1, 2) } } } } }]]

local function render(...)
  local path = t.path("out.png")
  tephra(0, "render", "--size=160x90", "--out", path, ...)
  return tools.png(path)
end

t.case("by default it writes tephra.png, 640x360 on black, and says so", function()
  local path = t.path("tephra.png")
  t.contains(tephra(0, "render", t.script(dot("a", "#ff8030"))).out, "tephra.png")
  local picture = tools.png(path)
  t.equal({ picture.width, picture.height }, { 640, 360 })
  t.equal({ picture:at(0, 0) }, { 0, 0, 0 })
  t.near({ picture:at(320, 180) }, { 0xff, 0x80, 0x30 }, 1)
end)

t.case("--background fills a picture of any odd size", function()
  local picture = render(t.script(dot("a", "#ff0000")), "--background", "204060", "--size", "33x17")
  t.equal({ picture.width, picture.height }, { 33, 17 })
  t.near({ picture:at(32, 16) }, { 0x20, 0x40, 0x60 }, 1)
end)

t.case("--camera and --time put a moving dot where perspective says", function()
  local script = t.script(dot("a", "#ff0000", "fx.velocity { 2, 1, 0 }"))
  local found = render(script, "--camera", "0,0,10", "--time", "1.51"):find(tools.is_red)
  t.near({ found.x, found.y }, { 80 + 45 * FOCAL_LENGTH * 0.302, 45 - 45 * FOCAL_LENGTH * 0.151 }, 1)
  found = render(script, "--camera", "200,100,10,200,100,0", "--time", "100"):find(tools.is_red)
  t.near({ found.x, found.y }, { 80, 45 }, 1)
end)

t.case("an effect of any size, shape and place is framed whole and large", function()
  for _, case in ipairs { { 0.01, 0.01, 0 }, { 500, 50, 0 }, { 1, 10, 0 }, { 2, 2, 3000 } } do
    local script = t.script(([[fx.effect { name = "a", emitters = { fx.emitter {
      bursts = { { time = 0, count = 2000 } }, modules = {
        fx.box { size = { %g, %g, 0 }, center = { %g, 0, 0 } }, fx.size(%g) } } } }]])
      :format(case[1], case[2], case[3], math.max(case[1], case[2]) / 30))
    local lit = render(script):find(tools.is_lit)
    t.truthy(lit.left > 0 and lit.top > 0 and lit.right < 160 and lit.bottom < 90, "a margin")
    t.between(math.max((lit.right - lit.left) / 160, (lit.bottom - lit.top) / 90), 0.75, 1)
    t.near({ lit.x, lit.y }, { 80, 45 }, 4)
  end
end)

t.case("turned sprites, trails and mesh particles are framed too", function()
  for _, look in ipairs { 'fx.sprite { facing = "axis" }', "fx.trail { seconds = 5 }",
    "fx.mesh { mesh = fx.box_mesh { 1, 1, 1 } }" } do
    local script = t.script(([[fx.effect { name = "a", emitters = { fx.emitter { rate = 40, render = %s, modules = {
      fx.lifetime(1), fx.size(0.3), fx.velocity { 0, 5, 0 },
      fx.box { size = { 2, 0, 0 }, center = { 50, 0, 0 } } } } } }]]):format(look))
    local lit = render(script):find(tools.is_lit)
    t.between((lit.bottom - lit.top) / 90, 0.75, 0.99, look)
    t.near({ lit.x, lit.y }, { 80, 45 }, 5, look)
  end
end)

t.case("a laser that points forward is framed from the side", function()
  local lit = render(t.script([[fx.effect { name = "a", emitters = { fx.emitter { bursts = { { count = 1 } },
    modules = { fx.size(0.1) }, render = fx.beam { to = { 0, 0, -6 } } } } }]])):find(tools.is_lit)
  t.between(math.max((lit.right - lit.left) / 160, (lit.bottom - lit.top) / 90), 0.75, 1)
  t.truthy(lit.count < 160 * 90 / 20, "a thin line")
end)

t.case("--move shows a ribbon that is nothing while it is still", function()
  local blank = render(t.script('fx.effect { name = "a", emitters = { fx.emitter {} } }')).bytes
  for move, edges in pairs { circle = "", swing = "from = { 0, 0.5, 0 }, to = { 0, 1.5, 0 }" } do
    local script = t.script(([[fx.effect { name = "a", emitters = { fx.emitter { rate = 60,
      modules = { fx.lifetime(0.3) }, render = fx.ribbon { %s } } } }]]):format(edges))
    t.equal(render(script).bytes, blank)
    t.truthy(render(script, "--move", move):find(tools.is_lit).count > 200, move)
  end
  t.contains(tephra(2, "render", "fire", "--move", "fast").err, "circle or swing")
end)

t.case("a ring effect is counted, and framed by its particles and not by its loose bounds", function()
  local script = t.script([[fx.effect { name = "a", emitters = { fx.ring_emitter {
    rate = 2000, lifetime = 1, start_size = 0.3, gravity = { 0, -40, 0 }, color_amount = 50,
    shape = fx.box { size = { 4, 0, 0 }, center = { 700, 0, 0 } }, velocity = { 0, 20, 0 } } } }]])
  local lit = render(script):find(tools.is_lit)
  t.between((lit.bottom - lit.top) / 90, 0.75, 0.99)
  t.near({ lit.x, lit.y }, { 80, 45 }, 4)
  t.equal(tephra(0, "render", script, "--out", t.path("ring.png")).err, "")
end)

t.case("--backend gl is the default here, and d3d11 is wrong usage", function()
  local script = t.script(dot("a", "#ff0000"))
  t.equal(render(script, "--backend", "gl").bytes, render(script).bytes)
  t.contains(tephra(2, "render", script, "--backend", "d3d11").err, "on Windows")
end)

t.case("a one-shot is caught alive unless --time says otherwise", function()
  local script = t.script(dot("a", "#ff0000", "fx.lifetime(0.3)"))
  t.truthy(render(script):find(tools.is_red).count > 100)
  t.contains(tephra(0, "render", script, "--time", "2", "--out", t.path("late.png")).err, "no particles at 2 s")
end)

t.case("the first effect shows unless one is named", function()
  local source = dot("zebra", "#ff0000") .. dot("ant", "#00ff00")
  local script = t.script(source)
  local pack = t.pack("zoo", { ["init.lua"] = 'local fx = require("tephra") ' .. source })
  t.truthy(tools.is_red(render(script):at(80, 45)))
  t.truthy(tools.is_red(render(pack .. "/", "--pack", t.script(dot("a", "#0000ff"), "aaa")):at(80, 45)))
  t.truthy(tools.is_green(render(script, "--effect", "ant"):at(80, 45)))
  t.truthy(tools.is_green(render("zoo:ant", "--pack", script, "--pack", pack):at(80, 45)))
end)

t.case("--param sets a parameter", function()
  local script = t.script(dot("a", "#ff0000"))
  local function area(...) return render(script, "--camera", "0,0,3", ...):find(tools.is_red).count end
  t.near(area("--param", "size=2") / area(), 4, 0.3)
end)

t.case("the seed changes the picture, and the thread count does not", function()
  local script = t.script(SPRAY)
  local first = render(script, "--seed", "5", "--threads", "1").bytes
  t.truthy(first == render(script, "--seed", "5", "--threads", "3").bytes)
  t.truthy(first ~= render(script, "--seed", "6").bytes)
end)

t.case("input at fault is status 1 with the cause, and spares the old picture", function()
  local good, old = t.script(dot("dot", "#ff0000")), t.file("old.png", "old")
  for _, case in ipairs {
    { "absent.lua", "absent.lua" },
    { "syntax.lua:1: ", t.script("fx.effect {{", "syntax") },
    { "faulty.lua:2: boom", t.script(tools.faulty, "faulty") },
    { "defines no effect", t.script("", "empty") },
    { "dot", good, "--effect", "dto" },
    { "fire", "frie" },
    { '"size"', good, "--param", "szie=2" },
    { "cannot write no/a.png: No such file", good, "--out", "no/a.png" },
    { "No space left", good, "--out", "/dev/full" },
  } do
    t.contains(tephra(1, "render", "--out", old, unpack(case, 2)).err, case[1])
  end
  t.equal(tools.read(old), "old")
end)

t.case("with no graphics driver the cause is named", function()
  local no_drivers = "__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null "
  local result = tools.shell(no_drivers .. tools.quote(tools.program, "render", "fire"))
  t.equal(result.status, 1)
  t.contains(result.err, "EGL has no device")
end)

t.case("a screenshot is the picture that render takes, with or without a camera", function()
  local world, path = t.world(SPRAY, { seed = 5 }), t.path("shot.png")
  local script = t.script(SPRAY)
  assert(world:play("spray"))
  t.advance(world, 1)
  assert(world:screenshot(path, { width = 160, height = 90 }))
  t.truthy(tools.png(path):find(tools.is_lit).count > 200)
  t.truthy(tools.png(path).bytes == render(script, "--seed", "5", "--time", "1").bytes)
  assert(world:set_camera { position = { 3, 2, 1 }, target = { 0, 1, 0 } })
  assert(world:screenshot(path, { width = 160, height = 90 }))
  t.truthy(tools.png(path).bytes == render(script, "--seed", "5", "--time", "1", "--camera", "3,2,1,0,1,0").bytes)
  t.fails("cannot write", world:screenshot(path .. "/a.png"))
end)

t.case("with no display, play writes the starter pack's picture from any folder and says where", function()
  local path = t.path("tephra.png")
  local out = tephra(0, "play", "--size", "480x360").out
  t.contains(out, "starter:fire")
  t.equal(tools.read(out:match(" to (/.-)\n")), tools.read(path))
  local picture = tools.png(path)
  t.truthy(picture:find(function(r, g, b) return r > 200 and g > 80 and b < 120 end).count > 300, "flames")
  t.truthy(picture:find(tools.is_text).count > 300, "the overlay")
end)

t.case("play shows a script's error over the scene, whatever its text", function()
  local path = t.path("a.png")
  local script = t.script((tools.faulty:gsub('"boom"', [[("é\1\255%%s"):rep(300)]])))
  t.contains(tephra(1, "play", script, "--size", "320x240", "--out", path).err, "test.lua:2: ")
  t.truthy(tools.png(path):find(tools.is_error_panel).count > 320 * 10)
end)

t.case("each starter effect draws", function()
  local world, path = t.world(), t.path("a.png")
  assert(world:mount(tools.starter))
  for _, name in ipairs(tools.starter_effects) do
    local effect = assert(world:play(name))
    t.advance(world, 0.2, 60)
    assert(world:screenshot(path, { width = 160, height = 90 }))
    t.truthy(tools.png(path):find(tools.is_lit).count > 160 * 90 / 50, name)
    effect:kill()
  end
end)

t.run(...)
