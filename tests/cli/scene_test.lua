-- Scenes as the target of `render`.
local tools = require("tools")
local t = require("harness")

local YARD = tools.dot("lamp", "#00ff00") .. tools.block() .. [[
fx.scene { name = "shed", actors = { { name = "block", destructible = "block", position = { 0, 1, 0 } } } }
fx.scene { name = "yard", grids = { main = { cell_size = 8, range = 20 } }, layers = { night = "unloaded" }, actors = {
  { name = "shed", scene = "shed", position = { 1000, 0, 0 } },
  { name = "lamp", effect = "lamp", position = { 997, 1, 0 }, layers = { "night" } } } }]]

local function render(...)
  tools.tephra(0, "render", t.script(YARD), "--size", "96x54", "--out", "a.png", ...)
  return tools.png(t.path("a.png"))
end

t.case("a file's outermost scene is its target, and is framed", function()
  local picture = render()
  t.truthy(picture:find(tools.is_paint).count > 100)
  t.equal(picture:find(tools.is_green).count, 0)
  t.truthy(render("--layer", "night=activated"):find(tools.is_green).count > 0)
  t.equal(render("--layer", "night=loaded"):find(tools.is_green).count, 0)
end)

t.case("the camera is the source", function()
  -- The block's near face is at z = 1, and the range is 20.
  t.truthy(render("--camera", "1000,1,20.5,1000,1,0"):find(tools.is_paint).count > 0)
  t.equal(render("--camera", "1000,1,22,1000,1,0"):find(tools.is_paint).count, 0)
end)

t.case("--damage hits what is in the middle of the view", function()
  t.equal(render("--camera", "1000,1,8,1000,1,0"):find(tools.is_cut).count, 0)
  t.truthy(render("--camera", "1000,1,8,1000,1,0", "--damage", 100):find(tools.is_cut).count > 0)
end)

t.case("a wrong layer, name or scene is an error", function()
  local script = t.script(YARD)
  t.contains(tools.tephra(1, "render", script, "--layer", "nihgt=loaded").err, "night")
  t.contains(tools.tephra(2, "render", script, "--layer", "night=on").err, "unloaded, loaded or activated")
  t.contains(tools.tephra(1, "render", script, "--effect", "lamp", "--layer", "night=loaded").err, "takes no --layer")
  t.contains(tools.tephra(1, "render", script, "--param", "size=1").err, "is a scene")
  t.contains(tools.tephra(1, "render", script, "--effect", "yrad").err, "yard")
  script = t.script([[fx.scene { name = "a", actors = { { name = "b", scene = "a" } } }]])
  t.contains(tools.tephra(1, "render", script).err, "itself")
end)

t.run(...)
