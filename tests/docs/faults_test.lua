-- Each kind of fault in a page must be found, at its line.
package.path = arg[0]:gsub("[^/]*$", "../cli/?.lua;", 1) .. package.path
require("tools")
local t = require("harness")
local manual = require("manual")

local function fence(info, text) return ("```%s\n%s\n```"):format(info, text) end

local FAULTS = {
  { "[a](absent.md)", "there is no absent.md" },
  { "[a](#tilte)", "no heading has the anchor" },
  { "`engine/absent.c`", "there is no engine/absent.c" },
  { fence("", "x"), "no rule covers" },
  { fence("python", "x"), "no rule covers" },
  { fence("lua modlues", ""), "no rule knows the word modlues" },
  { fence("lua modules", "fx.vortex { sped = 1 }"), '"sped"' },
  { fence("lua update", "p.velocty = 1"), "velocty" },
  { fence("lua", 'fx.effect { name = "e", emitters = { fx.emitter {} } }'), "makes particles" },
  { fence("lua destructible", 'on_break = function() error("late") end'), "late" },
  { fence("lua host", "print(enemy)"), "enemy is not defined" },
  { fence("lua host", "print(1 + 1) --> 3"), "expected text" },
  { fence("json", '{ "nmae": "x" }'), "pack.json" },
  { fence("xml", "<Particle>"), "Sample.xml" },
  { fence("c", "tephra_world_stop(world);"), "tephra_world_stop" },
  { fence("c", 'tephra_world_play(world, "absent", NULL);'), "absent" },
  { fence("c from=examples/server.c", "int absent;"), "lacks this line" },
  { fence("sh", "tephra render --nonsense\ntrue"), "status 2" },
  { fence("sh", "./dev nonsense"), "no command nonsense" },
  { fence("sh fails", "true"), "status 0" },
  { fence("text output", "never printed"), "never printed" },
}

for _, fault in ipairs(FAULTS) do
  t.case(fault[1], function()
    local found = manual.check(t.file("page.md", "# Title\n[good](#title)\n" .. fault[1] .. "\n"))
    t.equal(#found, 1)
    t.contains(found[1], "page.md:3: ")
    t.contains(found[1], fault[2])
  end)
end

t.run(...)
