-- `render` with --frames, --sheet and --transparent.
local tools = require("tools")
local t = require("harness")
local tephra = tools.tephra

local VIEW = { "--size=48x32", "--camera=0,0,6" }

local function render(status, source, ...)
  return tephra(status, "render", t.script(source), VIEW[1], VIEW[2], ...)
end

local MOVING = tools.dot("a", "#ff0000", "fx.velocity { 2, 0, 0 }")

local function still(time)
  render(0, MOVING, "--time", time, "--out", t.path("still.png"))
  return tools.png(t.path("still.png"))
end

local function srgb(linear)
  return 255 * (1.055 * linear ^ (1 / 2.4) - 0.055)
end

local function rgba(picture, x, y)
  local index = (y * picture.width + x) * 4 + 1
  return { picture.bytes:byte(index, index + 3) }
end

---A square that fills the middle of the picture with one colour.
local function patch(blend, color)
  return ([[fx.effect { name = "a", emitters = { fx.emitter { bursts = { { count = 1 } },
    modules = { fx.color %s }, render = fx.mesh { mesh = fx.box_mesh { 2, 2, 0.01, color = "#fff" },
    lit = false, blend = "%s" } } } }]]):format(color, blend)
end

t.case("--frames writes the stills of evenly spaced moments, numbered, and shows its progress", function()
  local paths = { t.path("f_0001.png"), t.path("f_0002.png"), t.path("f_0003.png") }
  local out = render(0, MOVING, "--frames=3", "--from=0.25", "--time=1", "--out", t.path("f.png")).out
  for index, path in ipairs(paths) do
    t.contains(out, ("Frame %d of 3"):format(index))
    t.truthy(tools.png(path).bytes == still(0.25 + index / 4).bytes, path)
  end
  t.equal(tools.read(t.path("f_0004.png")), nil)
end)

t.case("a sheet has the moments in rows, and a spare cell stays empty", function()
  render(0, MOVING, "--sheet", "--frames=3", "--time=0.75", "--out", t.path("sheet.png"))
  local sheet = tools.png(t.path("sheet.png"))
  t.equal({ sheet.width, sheet.height }, { 96, 64 })
  for cell = 0, 3 do
    local expected = cell < 3 and still((cell + 1) / 4)
    for y = 0, 31 do
      for x = 0, 47 do
        t.equal(rgba(sheet, cell % 2 * 48 + x, math.floor(cell / 2) * 32 + y),
          expected and rgba(expected, x, y) or { 0, 0, 0, 255 })
      end
    end
  end
end)

t.case("by default a sheet has six moments of a one-shot's life, through one camera", function()
  local script = t.script(tools.dot("a", "#ff0000", "fx.velocity { 9, 0, 0 }, fx.lifetime(0.59)"))
  local out = tephra(0, "render", script, "--sheet", "--out", t.path("sheet.png")).out
  t.contains(out, ("Frame 1 of 6, at %.4g s"):format(1 / 60))
  t.contains(out, ("Frame 4 of 6, at %.4g s"):format((1 / 60 + 0.6) / 2))
  local sheet = tools.png(t.path("sheet.png"))
  t.equal({ sheet.width, sheet.height }, { 960, 360 })
  t.truthy(tools.is_red(sheet:at(160, 180 + 90)) and not tools.is_red(sheet:at(160, 90)), "mid-way at mid-life")
  t.truthy(sheet:find(tools.is_red).right > 640 + 160, "it is still there in the last")
end)

t.case("--transparent keeps alpha, and gives added light the least alpha that carries it", function()
  for source, expected in pairs({
    [patch("opaque", "{ 0, 0, 0, 1 }")] = { 0, 0, 0, 255 },
    [patch("alpha", "{ 0.5, 0.1, 0, 0.4 }")] = { srgb(0.5), srgb(0.1), 0, 0.4 * 255 },
    [patch("additive", "{ 0.4, 0.1, 0, 1 }")] = { 255, srgb(0.25), 0, 0.4 * 255 },
  }) do
    render(0, source, "--transparent", "--out", t.path("a.png"))
    local picture = tools.png(t.path("a.png"))
    t.near(rgba(picture, 24, 16), expected, 2)
    t.equal(rgba(picture, 0, 0)[4], 0)
  end
end)

t.case("a transparent sheet keeps alpha in each cell", function()
  render(0, patch("alpha", "{ 1, 1, 1, 0.4 }"), "--transparent", "--sheet", "--frames=4", "--out", t.path("a.png"))
  local sheet = tools.png(t.path("a.png"))
  t.near({ rgba(sheet, 48 + 24, 32 + 16)[4], rgba(sheet, 48, 32)[4] }, { 0.4 * 255, 0 }, 2)
end)

t.case("a baked sheet plays back as the effect that it was made of, over another background", function()
  local original = tools.dot("a", "#ff0000", [[fx.lifetime(1.1), fx.position { -1.5, 0, 0 }, fx.velocity { 3, 1, 0 },
    fx.size(2), fx.color_over_life(fx.curve { { 0, { 1, 1, 1, 0.9 } }, { 1, { 0.3, 1, 1, 0.5 } } })]])
  render(0, original, "--size=32x32", "--sheet", "--frames=4", "--time=1", "--transparent", "--out", t.path("a.png"))
  local baked = [[fx.effect { name = "baked", emitters = { fx.emitter { bursts = { { count = 1 } },
    modules = { fx.lifetime(1), fx.size(2 * 6 * math.tan(math.rad(45 / 2))) },
    render = fx.sprite { texture = "a.png", flipbook = { columns = 2, rows = 2 } } } } }]]

  local function film(source, ...)
    render(0, source, "--size=32x32", "--sheet", "--frames=4", "--background=4060a0", "--out", t.path("b.png"), ...)
    return tools.png(t.path("b.png"))
  end
  local expected, played = film(original, "--time=1"), film(baked, "--time=0.95")
  t.truthy(expected:at(32 + 16, 12) > 150, "the dot is in the second cell")
  for y = 0, 63 do
    for x = 0, 63 do t.near(rgba(played, x, y), rgba(expected, x, y), 3) end
  end
end)

t.case("what cannot be filmed is refused with the reason", function()
  t.contains(render(2, MOVING, "--frames=0").err, "1 to 9999")
  t.contains(render(2, MOVING, "--from=1").err, "needs --sheet or --frames")
  t.contains(render(2, MOVING, "--sheet", "--from=2", "--time=1").err, "later than --time")
  t.contains(render(2, MOVING, "--transparent", "--ground=0").err, "cannot go together")
  t.contains(render(1, MOVING, "--sheet", "--size=4000x10").err, "12000x20")
  t.contains(render(1, MOVING, "--frames=2", "--out=absent/a.png").err, "cannot write absent/a_0001.png")
  t.contains(render(1, tools.faulty, "--sheet", "--out", t.path("faulty.png")).err, "boom")
  t.equal(tools.read(t.path("faulty.png")), nil)
end)

t.run(...)
