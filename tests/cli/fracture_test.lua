-- tephra fracture
local tools = require("tools")
local t = require("harness")

local open = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n"
local closed = open .. "f 2 3 4\n"

t.case("the seed alone decides the file, which can be read again", function()
  t.file("rock.obj", closed)
  local files = {}
  for index, seed in ipairs({ 1, 1, 2 }) do
    local result = tools.tephra(0, "fracture", "rock.obj", "--pieces", 5, "--seed", seed, "--out", "a.glb")
    t.contains(result.out, "Wrote a.glb: 5 pieces")
    files[index] = tools.read(t.path("a.glb"))
  end
  t.truthy(files[1] == files[2] and files[1] ~= files[3])
  tools.tephra(0, "fracture", "a.glb", "--pieces", 1, "--out", "b.glb")
end)

t.case("an open mesh is refused once, by its defect, and the old file stays", function()
  t.file("rock.obj", open)
  t.file("a.glb", "old")
  local result = tools.tephra(1, "fracture", "rock.obj", "--out", "a.glb")
  t.truthy(result.err:match("^rock%.obj: [^\n]*not closed[^\n]*\n$"), result.err)
  t.equal(tools.read(t.path("a.glb")), "old")
end)

t.case("it needs somewhere to write, which is not the mesh itself", function()
  t.file("rock.obj", closed)
  t.file("a.glb", "old")
  t.contains(tools.tephra(2, "fracture", "rock.obj").err, "needs --out")
  t.contains(tools.tephra(2, "fracture", "a.glb", "--out", "./a.glb").err, "would overwrite")
  t.contains(tools.tephra(1, "fracture", "rock.obj", "--out", "none/a.glb").err, "cannot write none/a.glb")
end)

t.run(...)
