-- The command with settings files.
local tools = require("tools")
local helpers = require("settings_helpers")
local t = require("harness")

t.case("import prints Lua that passes the check, and keeps warnings out of it", function()
  t.file("Fire.xml", helpers.sample("xna"))
  local result = tools.tephra(0, "import", "Fire.xml")
  t.contains(result.err, 'Fire.xml:5: warning: the texture "puff" is missing')
  t.file("Fire.lua", result.out)
  t.equal(tools.tephra(0, "check", "Fire.lua").out, "ok: 1 effect\n")
end)

t.case("a faulty or absent file prints only its fault", function()
  t.file("Fire.xml", helpers.with("xna", "EndVelocity", "<EndVelocity>fast</EndVelocity>"))
  for _, command in ipairs({ "import", "check", "render" }) do
    local result = tools.tephra(1, command, "Fire.xml")
    t.equal({ result.out, result.err }, { "", 'Fire.xml:15: <EndVelocity> must be a number, not "fast"\n' })
  end
  t.contains(tools.tephra(1, "import", "None.xml").err, "None.xml: no such file")
  tools.tephra(2, "import")
end)

t.case("check takes a settings file, and prints a ring's layout", function()
  t.file("Fire.XML", helpers.sample("course_22"))
  local out = tools.tephra(0, "check", "--layout", "Fire.XML").out
  t.contains(out, "Fire:Fire, ring emitter emitter: stride 44 bytes a particle, written once; max 120")
  t.contains(out, "      16    12  vec3      velocity\n")
  t.contains(out, "ok: 1 effect, 1 warning\n")
end)

t.case("a file and its import draw the same picture, with the file's texture and blend", function()
  t.file("Fire.xml", helpers.with("course_22", "BlendState", "<BlendState>0</BlendState>"))
  t.file("Glow.tga", helpers.edit(helpers.IMAGE, "abc", "\0\0\255"))
  t.file("Fire.lua", tools.tephra(0, "import", "Fire.xml").out)
  for _, kind in ipairs({ "xml", "lua" }) do
    tools.tephra(0, "render", "Fire." .. kind, "--size", "160x90", "--out", t.path(kind .. ".png"))
  end
  t.truthy(tools.png(t.path("xml.png")):find(tools.is_red).count > 100)
  t.truthy(tools.read(t.path("xml.png")) == tools.read(t.path("lua.png")))
end)

t.run(...)
