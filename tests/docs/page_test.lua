-- tephra run page_test.lua PAGE, with whole paths.
package.path = arg[0]:gsub("[^/]*$", "../cli/?.lua;", 1) .. package.path
require("tools")
local t = require("harness")

local page = assert(...)

t.case("every sample works, and every link leads somewhere", function()
  local faults = require("manual").check(page)
  if faults[1] then error(table.concat(faults, "\n  "), 0) end
end)

t.run()
