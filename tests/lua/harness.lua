-- The harness of the Lua tests. A test file declares cases and ends with `t.run(...)`:
--
--   local t = require("harness")
--   t.case("a burst spawns its count", function()
--     local world = t.world([[ fx.effect { name = "pop", emitters = { ... } } ]])
--     ...
--   end)
--   t.run(...)
--
-- `tephra run tests/lua/x_test.lua [TEXT]` runs the cases whose names contain TEXT.
local ffi = require("ffi")
local host = require("tephra.host")
local system = require("system")

local t = {}

local cases = {}
local folder, created, worlds = nil, {}, {} -- These last for one case.

---The repository's root, ending in a slash.
t.root = debug.getinfo(1, "S").source:match("^@(.-)harness%.lua$") .. "../../"

local function show(value, depth)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" or getmetatable(value) or (depth or 0) > 3 then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = tostring(key) .. " = " .. show(item, (depth or 0) + 1) end
  table.sort(parts)
  return "{ " .. table.concat(parts, ", ") .. " }"
end

local function expect(holds, what, format, ...)
  if not holds then error((what and what .. ": " or "") .. format:format(...), 3) end
end

local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" or getmetatable(a) then return a == b end
  for key, value in pairs(a) do
    if not same(value, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

local function close(actual, expected, tolerance)
  if type(expected) == "number" then return type(actual) == "number" and math.abs(actual - expected) <= tolerance end
  if type(actual) ~= "table" then return false end
  local list = actual.r and { actual.r, actual.g, actual.b, actual.a }
    or actual.x and { actual.x, actual.y, actual.z, actual.w } or actual
  for key, value in pairs(expected) do
    if not close(type(key) == "number" and list[key] or actual[key], value, tolerance) then return false end
  end
  return next(expected) ~= nil
end

local function contains(text, part)
  return type(text) == "string" and text:find(part, 1, true) ~= nil
end

-- Expectations. Each takes an optional last argument that says what was being compared.

function t.truthy(value, what)
  expect(value, what, "expected a true value, got %s", show(value))
end

---Plain tables compare by content, objects by identity.
function t.equal(actual, expected, what)
  expect(same(actual, expected), what, "expected %s, got %s", show(expected), show(actual))
end

---Numbers, or a vector or colour against a list such as { 1, 2, 3 }. The tolerance is 1e-5 by default.
function t.near(actual, expected, tolerance, what)
  tolerance = tolerance or 1e-5
  expect(close(actual, expected, tolerance), what, "expected %s within %g, got %s", show(expected), tolerance,
    show(actual))
end

function t.between(actual, min, max, what)
  expect(type(actual) == "number" and actual >= min and actual <= max, what, "expected %g to %g, got %s", min, max,
    show(actual))
end

---`part` is plain text, not a pattern.
function t.contains(text, part, what)
  expect(contains(text, part), what, "expected text with %s, got %s", show(part), show(text))
end

---Expects `fn` to raise an error that contains `part`, and returns the message.
function t.raises(part, fn)
  local ok, message = pcall(fn)
  expect(not ok and contains(message, part), nil, "expected an error with %s, got %s", show(part),
    ok and "none" or show(message))
  return message
end

---Expects the results `nil, message`, as in `t.fails("no effect", world:play("x"))`, and returns the message.
function t.fails(part, result, message)
  expect(result == nil and contains(message, part), nil, "expected nil and a message with %s, got %s, %s",
    show(part), show(result), show(message))
  return message
end

-- Fixtures. All are removed when the case ends.

---A path in the case's temporary folder. Its parent folders are made.
function t.path(name)
  if not folder then
    folder = system.make_temporary_folder()
    created[#created + 1] = folder
  end
  for slash in name:gmatch("()/") do
    local parent = folder .. "/" .. name:sub(1, slash - 1)
    if system.make_folder(parent) then created[#created + 1] = parent end
  end
  created[#created + 1] = folder .. "/" .. name
  return folder .. "/" .. name
end

---Writes a file and returns its path.
function t.file(name, bytes)
  local path = t.path(name)
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  assert(file:close())
  return path
end

---A file's bytes, or nil.
function t.read(path)
  local file = io.open(path, "rb")
  if not file then return nil end
  local bytes = file:read("*a")
  file:close()
  return bytes
end

---Runs a program with arguments, and returns { status, out, err }. Lines end in "\n" on every system.
function t.execute(...)
  local out, err = t.path("out"), t.path("err")
  local status = system.execute({ ... }, out, err)
  return { status = status, out = system.text(t.read(out)), err = system.text(t.read(err)) }
end

---The same, for the tephra command.
function t.tephra(...)
  return t.execute(os.getenv("TEPHRA") or t.root .. "build/tephra", ...)
end

---Writes a folder from { ["init.lua"] = text, ... } and returns its path. A plain pack.json is added if none is given.
function t.pack(name, files)
  local manifest = t.file(name .. "/pack.json", ('{ "name": "%s", "version": "1.0.0" }'):format(name))
  for file, bytes in pairs(files) do t.file(name .. "/" .. file, bytes) end
  return (manifest:gsub("/pack%.json$", ""))
end

---Writes the pack `name`.lua, in which `fx` is already required and line numbers are those of `source`.
function t.script(source, name)
  return t.file((name or "test") .. ".lua", 'local fx = require("tephra"); ' .. source)
end

---A quiet, unwatched world, with any `source` mounted as the pack "test". `options` holds world options and `trusted`.
---The case fails if it leaves errors of this world unread.
function t.world(source, options)
  local settings = { seed = 1, quiet = true, watch = false }
  for key, value in pairs(options or {}) do settings[key] = value end
  local trusted = settings.trusted
  settings.trusted = nil
  local world = host.world(settings)
  worlds[#worlds + 1] = world
  if source then assert(world:mount(t.script(source), { trusted = trusted })) end
  return world
end

---Steps for `seconds`, at `rate` steps a second (60 by default).
function t.advance(world, seconds, rate)
  rate = rate or 60
  for _ = 1, math.floor(seconds * rate + 0.5) do assert(world:step(1 / rate)) end
end

-- Running.

function t.case(name, fn)
  cases[#cases + 1] = { name = name, fn = fn }
end

local function clean_up()
  local unread
  for _, world in ipairs(worlds) do
    local open, errors = pcall(world.errors, world)
    unread = unread or (open and errors[1] and "unread error: " .. errors[1])
    world:destroy()
  end
  for index = #created, 1, -1 do system.remove(created[index]) end
  folder, created, worlds = nil, {}, {}
  return unread
end

-- A file that forgets `t.run` must not pass.
t.guard = ffi.gc(ffi.new("char[1]"), function()
  print("FAILED: the file ended without t.run(...)")
  os.exit(1)
end)

function t.run(filter)
  ffi.gc(t.guard, nil)
  local passed, failed = 0, 0
  for _, case in ipairs(cases) do
    if not filter or contains(case.name, filter) then
      local ok, message = xpcall(case.fn, debug.traceback)
      local unread = clean_up()
      if ok and not unread then
        passed = passed + 1
      else
        failed = failed + 1
        local reason = ok and "" or tostring(message):gsub("%s*%[C%]: in function 'xpcall'.*", "")
        print(("FAILED %s\n  %s\n  %s"):format(case.name, reason, unread or ""))
      end
    end
  end
  print(("%d passed, %d failed"):format(passed, failed))
  if failed > 0 or passed == 0 then os.exit(1, true) end
end

return t
