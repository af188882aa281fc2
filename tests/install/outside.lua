-- What the tests of installing share: a folder outside the checkout, and what each example must do.
local here = debug.getinfo(1, "S").source:match("^@(.-)outside%.lua$")
package.path = here .. "../cli/?.lua;" .. package.path
local tools = require("tools")
local t = require("harness")

local outside = {}

local pipe = assert(io.popen("mktemp -d"))
---Lasts for the whole file, whose cases build on one another. Commands know it as $WORK.
outside.folder = assert(pipe:read("*l"))
pipe:close()
outside.remover = newproxy(true)
getmetatable(outside.remover).__gc = function() os.execute("rm -rf " .. tools.quote(outside.folder)) end

---Runs shell commands there, with the checkout as $ROOT. Returns { status, out, err }.
function outside.try(script)
  return tools.shell(tools.quote("env", "WORK=" .. outside.folder, "ROOT=" .. t.root, "sh", "-ec",
    'cd "$WORK"\n' .. script))
end

---The same, for commands that must succeed. Returns their output.
function outside.run(script)
  local result = outside.try(script)
  t.equal(result.status, 0, script .. "\n" .. result.out .. result.err)
  return result.out
end

function outside.is_flame(r, g, b) return r > 200 and r > b + 60 and r >= g end

---Both libraries in `folder` must define the same names, and those must all be Tephra's.
function outside.expect_exports(folder)
  local list = "nm --extern-only --defined-only --format=just-symbols %s | grep -v -e '^$' -e ':$' | sort"
  local shared = outside.run(list:format("--dynamic " .. folder .. "/libtephra.so"))
  t.contains(shared, "tephra_world_step\n")
  for name in shared:gmatch("%S+") do t.truthy(name:find("^tephra_"), name) end
  t.equal(outside.run(list:format(folder .. "/libtephra.a")), shared)
  return shared
end

function outside.expect_opengl(program, pack)
  outside.run(("rm -f gl.ppm; xvfb-run --auto-servernum %s %s gl.ppm"):format(program, pack))
  local picture = tools.png(outside.folder .. "/gl.ppm")
  local flames = picture:find(outside.is_flame)
  t.between(flames.count, 500, 40000, "pixels of flame")
  t.truthy(flames.left < 310 and flames.right > 330, "flames on both sides of the post")
  -- The game's post is in front of them, so it keeps its own colour: (0, 0.05, 0.4) in sRGB.
  for y = 140, 240 do t.near({ picture:at(320, y) }, { 0, 63, 170 }, 2, "the post") end
  t.near({ picture:at(100, 350) }, { 39, 69, 39 }, 2, "the floor")
end

function outside.expect_server(program, pack)
  t.truthy(not outside.run("ldd " .. program):find("GL"), "it links no graphics")
  local fragments = outside.run(program .. " " .. pack):match("^server: broken intact broken intact, 0 fragments\n"
    .. "client: broken intact broken intact, (%d+) fragments\n"
    .. "late joiner: broken intact broken intact, 0 fragments\n$")
  t.between(tonumber(fragments), 10, 200, "the client's fragments")
end

-- 100 a second for a second, and the first of them has risen at 2 m/s for nearly all of it.
function outside.expect_cpp(program)
  local count, height = outside.run(program):match("^(%d+) sprites, the highest at ([%d.]+) m\n$")
  t.between(tonumber(count), 99, 100)
  t.between(tonumber(height), 1.95, 2)
end

return outside
