-- The folder in which a page's samples run, one after another, as a reader's would. It is the case's own.
local ffi = require("ffi")
local tools = require("tools")
local t = require("harness")

ffi.cdef("int chdir(const char *path);")

local desk = { output = "" }

local BOX = "v 1 1 1\nv 1 1 -1\nv 1 -1 1\nv 1 -1 -1\nv -1 1 1\nv -1 1 -1\nv -1 -1 1\nv -1 -1 -1\n"
  .. "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"

local function shell(command)
  local result = tools.shell(command)
  assert(result.status == 0, result.err)
end

local function copy_of(source)
  return function(path) shell(tools.quote("cp", t.root .. source, path)) end
end

local function box_in(pieces)
  return function(path)
    tools.tephra(0, "fracture", t.file("box.obj", BOX), "--pieces", pieces, "--out", path)
  end
end

-- What stands in for the reader's own files.
local STAND_INS = {
  ["puff.png"] = copy_of("docs/examples/puff.png"),
  ["blue.png"] = copy_of("docs/examples/puff.png"),
  ["my_flame.png"] = copy_of("docs/examples/puff.png"),
  ["Fire.xml"] = function(path)
    t.file(path, (t.read(t.root .. "tests/lua/settings/xna.xml"):gsub("puff", "puff.png")))
    copy_of("docs/examples/puff.png")((path:gsub("Fire.xml$", "puff.png")))
  end,
  ["vase.obj"] = function(path) t.file(path, BOX) end,
  ["crate.glb"] = box_in(1),
  ["level.glb"] = box_in(1),
  ["crate_cells.glb"] = box_in(8),
  ["wall_cells.glb"] = box_in(8),
}

function desk.enter()
  assert(ffi.C.chdir(tools.folder()) == 0)
  shell(tools.quote("ln", "-s", assert(os.getenv("BUILD")), "build"))
  -- A link with a plain name, since pkg-config escapes all but ASCII in a way that a shell does not undo.
  desk.home = os.tmpname()
  shell(tools.quote("ln", "-sf", tools.folder(), desk.home))
end

function desk.leave()
  assert(ffi.C.chdir("/") == 0)
  os.execute("rm -rf " .. tools.quote(tools.folder(), desk.home))
end

---Supplies what `text` names: stand-ins, in `folder`, and copies of the checkout's folders, which it may write to.
function desk.supply(text, folder)
  for name, make in pairs(STAND_INS) do
    local path = (folder and folder .. "/" or "") .. name
    if text:find(name, 1, true) and not t.read(t.path(path)) then make(path) end
  end
  for name in text:gmatch('"([%w_]+%.png)"') do -- as an earlier sample wrote it
    if folder and t.read(name) then t.file(folder .. "/" .. name, t.read(name)) end
  end
  for _, name in ipairs { "content", "docs", "examples", "scripts", "tests", "tools" } do
    if text:find(name, 1, true) then
      shell(("test -e %s || cp -r %s ."):format(name, tools.quote(t.root .. name)))
    end
  end
end

---Runs shell commands, with the folder as home. What they print is kept in `desk.output`.
function desk.run(script, options)
  local bin = t.root .. "tests/docs/bin"
  t.file("sample.sh", "exec 2>&1; trap '[ ! -e server.pid ] || { kill $(<server.pid); rm server.pid; }' EXIT\n"
    .. script)
  local words = tools.quote("env", "HOME=" .. desk.home, "XDG_RUNTIME_DIR=" .. tools.folder(), "ROOT=" .. t.root,
    "PATH=" .. bin .. ":" .. os.getenv("PATH"), "bash", "-e", "-o", "pipefail", "sample.sh")
  local result = tools.shell(("ln -sf %s dev && %s%s")
    :format(tools.quote(bin .. "/dev"), options.display and "xvfb-run --auto-servernum " or "", words))
  desk.output = result.out .. result.err
  assert(result.status == (options.fails and 1 or 0), ("status %d\n%s"):format(result.status, desk.output))
end

return desk
