-- tools/bench_report.lua, which makes the tables and the chart of docs/performance.md.
local tools = require("tools")
local t = require("harness")

local ROOT = tools.starter:gsub("content/starter$", "")
local FILES = { "docs/performance.md", "docs/images/performance.svg", "tests/bench/results.tsv" }
local HEAD = "tephra_bench 1\nheadings\n"

local function write(name, text)
  local file = assert(io.open(t.path(name), "wb"))
  assert(file:write(text))
  assert(file:close())
end

---Runs the tool in a copy of the project's files, on these results. Returns what it said, and the page.
local function report(status, ...)
  t.equal(tools.shell("mkdir -p docs/images tests/bench").status, 0)
  for _, name in ipairs(FILES) do write(name, tools.read(ROOT .. name)) end
  local paths = {}
  for index, text in ipairs { ... } do
    paths[index] = index .. ".tsv"
    write(paths[index], text)
  end
  return tools.tephra(status, "run", ROOT .. "tools/bench_report.lua", ".", unpack(paths)), tools.read(t.path(FILES[1]))
end

t.case("the page and the chart show the record", function()
  report(0)
  for _, name in ipairs(FILES) do
    t.truthy(tools.read(t.path(name)) == tools.read(ROOT .. name), name .. " is out of date: run ./dev performance")
  end
end)

t.case("a later run replaces a case's figures, but not with one that it skipped", function()
  local _, page = report(0,
    HEAD .. "threads\tTwo\t1 ns\t\t\t2 at most\t2\tmet\tBig\t\nthreads\tEight\t8 ns\t\t\t\t\t\tBig\t\n",
    HEAD .. "threads\tTwo\t4 ns\t\t\t2 at most\t0.5\tMISSED\tSmall\t\nthreads\tEight\t\t\t\t\t\tskipped\tSmall\t\n")
  t.contains(page, "| Two | 4 ns | | | 2 at most: **missed** |")
  t.contains(page, "| Eight | 8 ns |")
  t.contains(page, "- `threads`: Two\n")
  t.equal(select(2, page:gsub("| `threads` |", "")), 2)
end)

t.case("faulty results are refused, and change nothing", function()
  for text, message in pairs {
    ["tephra_bench 2\n"] = '1.tsv:1: results start with "tephra_bench 1"',
    [HEAD .. "threads\tTwo\n"] = "1.tsv:3: a row has 10 fields, not 2",
    [HEAD .. "novel\tA\t\t\t\t\t\t\tBig\t\n"] = 'no place for the case "novel"',
  } do
    local result, page = report(1, text)
    t.contains(result.err, message)
    t.truthy(page == tools.read(ROOT .. FILES[1]))
  end
end)

t.run(...)
