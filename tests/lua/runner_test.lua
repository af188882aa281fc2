-- `tephra run`, as a process.
local t = require("harness")

local function run(...)
  return t.tephra("run", ...)
end

t.case("arguments arrive untouched in arg and ...", function()
  local script = t.file("a.lua", "print(arg[0], #arg, arg[2], ...)")
  t.equal(run(script, "--help", "zwei Wörter 火", ""),
    { status = 0, out = script .. "\t3\tzwei Wörter 火\t--help\tzwei Wörter 火\t\n", err = "" })
end)

t.case("a script saved with a byte-order mark and CRLF runs, and keeps its line numbers", function()
  local result = run(t.file("a.lua", '\239\187\191print("ran")\r\n\r\nerror("stop")\r\n'))
  t.equal({ result.status, result.out }, { 1, "ran\n" })
  t.contains(result.err, "a.lua:3: stop")
end)

t.case("require looks beside the script", function()
  t.file("my game é/util.lua", "return 42")
  t.equal(run(t.file("my game é/main.lua", 'print((require("util")))')).out, "42\n")
end)

t.case("an error comes with a traceback, whatever its value", function()
  local result = run(t.file("a.lua", "local function inner() error({}) end\ninner()"))
  t.equal(result.status, 1)
  t.contains(result.err, "raised a table")
  t.contains(result.err, "a.lua:1: in function 'inner'")
  t.contains(result.err, "a.lua:2:")
end)

t.case("a missing file and a syntax error are the input's fault", function()
  for path, part in pairs { [t.path("absent.lua")] = "absent.lua", [t.file("bad.lua", "\nif then")] = "bad.lua:2:" } do
    local result = run(path)
    t.equal(result.status, 1)
    t.contains(result.err, part)
  end
end)

t.case("a script chooses its exit status", function()
  t.equal(run(t.file("a.lua", "os.exit(7, true)")).status, 7)
end)

t.case("running a pack by mistake points to play", function()
  t.contains(run(t.script("")).err, "tephra play")
end)

t.case("what a pack prints, and errors never read, reach stderr unless the world is quiet", function()
  local pack = t.script([[
    print("hello from the pack")
    local broken = fx.module { name = "broken", spawn = function() error("on purpose") end }
    fx.effect { name = "e", emitters = { fx.emitter { name = "e", rate = 60, modules = { broken {} } } } }
  ]])
  local script = t.file("a.lua", [[
    local world = require("tephra.host").world { quiet = arg[2] == "quiet" }
    assert(world:mount(arg[1]) and world:play("e") and world:step(0.1))
    if arg[2] == "read" then world:errors() end
  ]])
  local result = run(script, pack)
  t.equal({ result.status, result.out }, { 0, "" })
  t.contains(result.err, "hello from the pack")
  t.contains(result.err, "on purpose")
  t.equal(run(script, pack, "read").err:find("on purpose"), nil)
  t.equal(run(script, pack, "quiet").err, "")
end)

t.case("a screenshot is a PNG of the size asked for", function()
  local script = t.file("a.lua", [[
    local world = require("tephra.host").world()
    assert(world:screenshot(arg[1], { width = 48, height = 32 }))
    print(world:screenshot(arg[1] .. "/below/a/file.png"))
  ]])
  local result = run(script, t.path("shot.png"))
  t.equal(result.status, 0, result.err)
  t.truthy(result.out:match("^nil\t.*below/a/file%.png"), result.out)
  t.equal(t.read(t.path("shot.png")):sub(13, 24), "IHDR\0\0\0\48\0\0\0\32")
end)

t.run(...)
