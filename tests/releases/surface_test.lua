-- What a release offered must still be there. With RECORD set, this writes the file of the present version instead.
package.path = arg[0]:match("^(.-)[^/\\]*$") .. "../lua/?.lua;" .. package.path
local t = require("harness")
local host = require("tephra.host")
local surface = require("surface")

local RELEASES = { "0.1" }

local function path_of(version) return t.root .. "tests/releases/" .. version .. ".txt" end

local function present()
  local function help(command) return (command and t.tephra(command, "--help") or t.tephra("--help")).out end
  return surface.list(help, function(path) return t.read(t.root .. path) end)
end

t.case("all that each release offered is still there, unchanged", function()
  local now = present()
  if os.getenv("RECORD") then
    local file = assert(io.open(path_of(host.version:match("^%d+%.%d+")), "wb"))
    assert(file:write(table.concat(now, "\n"), "\n") and file:close())
  end
  for _, version in ipairs(RELEASES) do
    local released = {}
    for line in assert(t.read(path_of(version))):gmatch("[^\r\n]+") do released[#released + 1] = line end
    t.truthy(#released > 1000, "the record of " .. version .. " is whole")
    t.equal(table.concat(surface.broken(released, now), "\n"), "", "what has changed since " .. version)
  end
end)

t.case("a removal, a move or a lower limit breaks a release, and an addition or a higher limit does not", function()
  local released = { "constant TEPHRA_MAX_X = 8", "constant TEPHRA_OK = 0", "member a.b at 4: float" }
  t.equal(surface.broken(released, { "constant TEPHRA_MAX_X = 9", released[2], released[3], "command new" }), {})
  t.equal(surface.broken(released, { "constant TEPHRA_MAX_X = 7", "member a.b at 8: float" }), released)
end)

t.run(...)
