-- The examples that run on Windows.
package.path = arg[0]:gsub("[^/]*$", "../lua/?.lua;", 1) .. package.path
local t = require("harness")

local STARTER = t.root .. "content/starter"

for _, variable in ipairs { "D3D11", "D3D11_DLL" } do
  t.case(variable .. " draws the fire, and the crate beside it", function()
    local result = t.execute(os.getenv(variable), STARTER, "example.ppm")
    t.equal(result.status, 0, result.err)
    local pixels = t.read("example.ppm"):match("^P6 640 360 255\n(.*)$")
    os.remove("example.ppm")
    t.equal(#pixels, 640 * 360 * 3)
    local flame, wood = 0, 0
    for index = 0, 640 * 360 - 1 do
      local r, _, b = pixels:byte(index * 3 + 1, index * 3 + 3)
      if index % 640 < 320 and r > 200 and r > b + 60 then flame = flame + 1 end
      if index % 640 > 350 and r > 50 and r > b + 10 then wood = wood + 1 end
    end
    t.between(flame, 300, 30000, "pixels of flame")
    t.between(wood, 3000, 60000, "pixels of wood")
  end)
end

t.case("the server's clients follow it", function()
  local result = t.execute(os.getenv("SERVER"), STARTER)
  t.equal(select(2, result.out:gsub(": broken intact broken intact,", "")), 3, result.out .. result.err)
end)

t.run(...)
