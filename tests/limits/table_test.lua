-- Ties docs/limits.md to the public headers and to the files beside this one.
local rows = require("rows")
local t = require("harness")
local host = require("tephra.host")

t.case("the table has each public limit, with its value", function()
  local declared, listed = {}, {}
  local headers = t.execute("sh", "-c", 'cat "$0"/*.h', t.root .. "engine/include/tephra").out
  for name in headers:gmatch("TEPHRA_MAX_([%w_]+)") do declared[name] = host.C["TEPHRA_MAX_" .. name] end
  for _, row in ipairs(rows.list) do
    if row.constant then listed[row.constant] = row.most end
  end
  t.truthy(declared.EMITTERS)
  for name, value in pairs(declared) do t.equal(listed[name], value, "the row of TEPHRA_MAX_" .. name) end
  t.equal(listed, declared)
end)

t.case("each heading has a file of tests", function()
  for _, row in ipairs(rows.list) do
    local path = ("%stests/limits/%s_test.lua"):format(t.root, row.heading:lower())
    t.truthy((t.read(path) or ""):find(('rows.run("%s", ...)'):format(row.heading), 1, true), path)
  end
end)

t.run(...)
