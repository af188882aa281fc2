local tools = require("tools")
local t = require("harness")
local tephra = tools.tephra

t.case("--version is the header's", function()
  local version = tools.read(t.root .. "engine/include/tephra/base.h"):match('TEPHRA_VERSION "(.-)"')
  t.equal(tephra(0, "--version").out, "tephra " .. version .. "\n")
end)

t.case("--help lists each command, and each has help of its own that the manual covers", function()
  local help, manual = tephra(0, "--help").out, tools.read(t.root .. "docs/command.md")
  for _, command in ipairs { "play", "render", "run", "check" } do
    t.contains(help, "\n  " .. command)
    local own = tephra(0, command, "--help").out
    t.contains(own, "Usage: tephra " .. command)
    t.equal(tephra(0, "help", command).out, own)
    for flag in own:gmatch("\n  (%-%-%a+)") do t.contains(manual, flag) end
  end
end)

t.case("wrong usage is status 2, and says what is wrong", function()
  for _, case in ipairs {
    { "Usage:" },
    { "no such command: paly", "paly" },
    { "no such option: --verbose", "--verbose" },
    { "run needs SCRIPT.lua", "run" },
    { "check needs PATH", "check" },
    { "render needs TARGET", "render" },
    { '"b" is one too many', "play", "a", "b" },
    { "render has no option --layout", "render", "a", "--layout" },
    { "--out needs a path", "render", "a", "--out" },
    { "--trusted takes no value", "render", "a", "--trusted=no" },
  } do
    local result = tephra(2, unpack(case, 2))
    t.contains(result.err, case[1])
    t.equal(result.out, "")
  end
end)

t.case("a bad value is refused and quoted", function()
  for flag, values in pairs {
    size = { "640", "0x10", "10x", "8193x10", "-5x5", "64x36x2", "4294967297x1" },
    time = { "-1", "nan", "inf", "2s", "1,5", "" },
    camera = { "1,2", "1,2,3,4", "0,0,0", "1,2,3,1,2,3", "1,2,nan", "1,2,3," },
    seed = { "-1", "1.5", "18446744073709551616" },
    threads = { "0", "65" },
    background = { "red", "12345" },
    param = { "size", "=1", "size=big", "size=1,2,3,4,5" },
  } do
    for _, value in ipairs(values) do
      t.contains(tephra(2, "render", "a", "--" .. flag, value).err, ('not "%s"'):format(value))
    end
  end
end)

t.case("run passes on every later word, flags too", function()
  local script = t.file("a script.lua", 'print(table.concat({ ... }, "|"), arg[1])')
  t.equal(tephra(0, "run", script, "--help", "two words", "--", "-x").out, "--help|two words|--|-x\t--help\n")
end)

t.case("run fails with file and line, and keeps a script's own status", function()
  t.contains(tephra(1, "run", t.file("a.lua", '\nerror("boom")')).err, "a.lua:2: boom")
  t.contains(tephra(1, "run", "absent.lua").err, "absent.lua")
  tephra(7, "run", t.file("b.lua", "os.exit(7, true)"))
end)

t.case("output that cannot be written is a failure", function()
  t.equal(tools.shell(tools.quote(tools.program) .. " --help >/dev/full").status, 1)
end)

t.run(...)
