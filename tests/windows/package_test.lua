-- The zip of `./dev windows`, unpacked where TEPHRA points.
local here = debug.getinfo(1, "S").source:match("^@(.-)package_test%.lua$")
package.path = here .. "../lua/?.lua;" .. here .. "../cli/?.lua;" .. package.path
local ffi = require("ffi")
local t = require("harness")
local pixels_of = require("pixels")

local folder = assert(os.getenv("TEPHRA")):match("^(.*)/")

local function render(effect, name, ...)
  local path = t.path(name)
  local result = t.tephra("render", effect, "--size", "160x120", "--seed", "1", "--out", path, ...)
  t.equal(result.status, 0, result.err)
  return pixels_of(path)
end

for _, effect in ipairs { "fire", "fountain", "explosion", "rain" } do
  t.case("the starter pack's " .. effect .. " looks the same in both back ends", function()
    local d3d11, gl = render(effect, "défaut.png"), render(effect, "gl.png", "--backend", "gl")
    t.equal(#d3d11, 160 * 120 * 4)
    local lit, unlike = 0, 0
    for index = 1, #gl do
      if index % 4 ~= 0 and gl:byte(index) > 30 then lit = lit + 1 end
      if math.abs(gl:byte(index) - d3d11:byte(index)) > 2 then unlike = unlike + 1 end
    end
    t.between(lit, 100, #gl / 2, "lit channels")
    -- An edge that runs through a pixel's centre goes up in one API and down in the other.
    t.between(unlike, 0, lit * 0.03, "channels that differ by more than 2")
  end)
end

t.case("a pack with backslashes and UTF-8 in its path is checked, and named in errors", function()
  local pack = t.pack("snow", { ["init.lua"] = 'require("Übung")', ["Übung.lua"] = "\nerror('stop')" })
  local result = t.tephra("check", (pack:gsub("/", "\\")))
  t.equal(result.status, 1)
  t.contains(result.err, "Übung.lua:2: stop")
end)

t.case("the library loads beside the program, and needs no other", function()
  local library = ffi.load(folder .. "/tephra.dll")
  ffi.cdef("const char *tephra_version(void);")
  t.equal("tephra " .. ffi.string(library.tephra_version()) .. "\n", t.tephra("--version").out)
  t.contains(t.read(folder .. "/include/tephra/render.h"), "tephra_renderer_create_d3d11")
  t.contains(t.read(folder .. "/licences/luajit.txt"), "Mike Pall")
  t.contains(t.read(folder .. "/examples/d3d11.c"), "tephra_renderer_create_d3d11")
end)

t.run(...)
