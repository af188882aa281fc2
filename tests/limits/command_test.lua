local rows = require("rows")
package.path = require("harness").root .. "tests/cli/?.lua;" .. package.path
local enet = require("enet")
local t = require("harness")
local tools = require("tools")

local function run(...)
  local result = tools.shell(tools.quote(tools.program, ...))
  return result.status == 0 or nil, result.err
end

-- Options are read first, so with good ones the command gets as far as the file that is not there.
local function accepts(command, ...)
  local _, message = run(command, "absent.lua", ...)
  return message:find("absent.lua", 1, true) and true, message
end

local function option(name, command, flag, format)
  rows.refuses(name, function(n) return accepts(command, flag, (format or "%d"):format(n)) end)
end

option("A picture's side", "render", "--size", "%dx1")
option("`--frames`", "render", "--frames")
option("`--count`", "render", "--count")
option("`bloom`", "render", "--bloom")
option("`exposure`, either way", "render", "--exposure")
option("`exposure`, either way", "render", "--exposure", "-%d")

rows.refuses("`--timeout`", function(n) return accepts("play", "--serve", 0, "--timeout", n) end)

rows.refuses("`--pack` options", function(n)
  local words = {}
  for index = 1, n do words[index] = "--pack=absent.lua" end
  local _, message = run("check", "absent.lua", unpack(words))
  return not message:find("--pack", 1, true) or nil, message
end)

rows.refuses("A sheet's side", function(n)
  return run("render", t.script(tools.dot("dot", "#f00")), "--sheet", "--frames", 2, "--size", n / 2 .. "x1", "--out",
    t.path("a.png"))
end, { step = 2 })

rows.refuses("Folders inside one another, for `tephra pack`", function(n)
  return run("pack", t.pack("p", { ["init.lua"] = "return 1", [("f/"):rep(n) .. "a.txt"] = "" }), "--out",
    t.path("a.zip"))
end)

rows.case("Scenes on the map of `tephra partition`", function(most)
  local script = t.script(rows.times(most + 1, 'fx.scene { name = "s#" }', " "))
  local result = tools.tephra(0, "partition", script, "--map", t.path("a.png"))
  t.equal(result.err, ("tephra: the map leaves out test:s%d: it has room for %d scenes\n"):format(most + 1, most))
end, true)

rows.case("Clients of a server", function(most)
  local script = t.script(tools.block())
  tools.with_server({ script, "--timeout", 60 }, function(server)
    local clients = {}
    for index = 1, most do clients[index] = enet.connect(server.port, 1) end
    t.contains(tools.tephra(1, "play", script, "--connect", server.address, "--timeout", 0.2).err, "full")
    t.equal(#clients, most) -- They must not be collected before now.
  end)
end)

rows.run("Command", ...)
