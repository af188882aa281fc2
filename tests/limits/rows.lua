-- Reads the table of docs/limits.md. A test takes its number from there, so a wrong number in the manual fails it.
-- The rows under a heading are tested by the file of that name, which ends with `rows.run(heading, ...)`.
package.path = debug.getinfo(1, "S").source:match("^@(.-)rows%.lua$") .. "../lua/?.lua;" .. package.path
local t = require("harness")

local rows = { list = {} }

local UNITS = { KiB = 2 ^ 10, MiB = 2 ^ 20, GiB = 2 ^ 30, million = 1e6 }

local by_name, heading = {}, nil
for line in assert(t.read(t.root .. "docs/limits.md")):gmatch("\n(|[^\n]*)") do
  local name, value, constant = line:match("^| (.-) |(.-)|.-|(.-)|%s*$")
  heading = name:match("^%*%*(.*)%*%*$") or heading
  if heading and value:find("%S") then
    local digits, unit = value:match("(%d[%d,e]*) ?(%a*)")
    assert(not by_name[name], "two rows are called " .. name)
    by_name[name] = { name = name, heading = heading, constant = constant:match("`(.*)`"),
      most = tonumber((digits:gsub(",", ""))) * (UNITS[unit] or 1), rough = value:find("about") ~= nil }
    table.insert(rows.list, by_name[name])
  end
end

---How much to do for the limits that take seconds to reach: "none", "past" (the default), or "all" to try them at the
---limit too.
local HEAVY = os.getenv("TEPHRA_HEAVY") or "past"
local spares_the_limit = false

---A case for a row, whose `test` is given the row's number.
function rows.case(name, test, heavy)
  local row = assert(by_name[name], "docs/limits.md has no row called " .. name)
  row.tested = true
  if heavy and HEAVY == "none" then return end
  t.case(name, function()
    spares_the_limit = heavy and HEAVY ~= "all"
    test(row.most, row)
  end)
end

---Expects `attempt(n)` to succeed at `most`, and just past it to return nil and a message that has `says`, by default
---the number. A `step` is how far past to go, where one more cannot be written.
function rows.edge(most, attempt, says, step)
  if not spares_the_limit then
    local done, message = attempt(most)
    t.truthy(done, ("at the limit (%s)"):format(message))
  end
  t.fails(says or ("%.0f"):format(most), attempt(most + (step or 1)))
end

---A case of that. A row that says "about" is tried a `margin` to either side, by default a tenth.
function rows.refuses(name, attempt, options)
  options = options or {}
  rows.case(name, function(most, row)
    if not row.rough then return rows.edge(most, attempt, options.says, options.step) end
    local margin = math.ceil(most * (options.margin or 0.1))
    rows.edge(most - margin, attempt, options.says or ("%.0f"):format(most), 2 * margin)
  end, options.heavy)
end

---For a limit that only a C test can reach, which must have `format` with the row's number, in `unit`s.
function rows.in_c(name, path, format, unit)
  rows.case(name, function(most)
    t.truthy(t.read(t.root .. path):find(format:format(most / (unit or 1)), 1, true), path .. " tests another number")
  end)
end

---`count` copies of `format`, each with its number for any "#", between commas or `separator`s.
function rows.times(count, format, separator)
  local items = {}
  for index = 1, count do items[index] = format:gsub("#", index) end
  return table.concat(items, separator or ", ")
end

---Mounts a script in a new world, and returns that. A refusal must say where the fault is.
function rows.mount(source, options)
  local world = t.world(nil, options)
  local done, message = world:mount(t.script(source), { trusted = options and options.trusted })
  if not done then t.truthy(message:find("test%.lua:%d+: "), message) end
  return done and world, message
end

---Writes a file of `size` bytes that starts with `text`. The zeros after that take no room on most file systems.
function rows.sparse(name, text, size)
  local path = t.file(name, text)
  local file = assert(io.open(path, "r+b"))
  assert(file:seek("set", size - 1) and file:write("\0") and file:close())
  return path
end

---A run-length encoded grey TGA, of about a megabyte however large.
function rows.image(width, height)
  local function word(number) return string.char(number % 256, math.floor(number / 256)) end
  return "\0\0\11" .. ("\0"):rep(9) .. word(width) .. word(height) .. "\8\0" .. ("\255a"):rep(width * height / 128 + 1)
end

function rows.run(under, ...)
  t.case("every row has a test", function()
    for _, row in ipairs(rows.list) do t.truthy(row.tested or row.heading ~= under, row.name) end
  end)
  t.run(...)
end

return rows
