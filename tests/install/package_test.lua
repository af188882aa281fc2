-- The release build, installed and packaged outside the checkout, and the examples built against that.
local outside = require("outside")
local tools = require("tools")
local t = require("harness")
local version = require("tephra.host").version
local run = outside.run

local PREFIX = outside.folder .. "/deb/usr"
local EXAMPLES = PREFIX .. "/share/doc/tephra/examples"
local STARTER = PREFIX .. "/share/tephra/content/starter"
local PKG_CONFIG = ("export PKG_CONFIG_PATH=$(dirname $(find %s -name tephra.pc))\n"):format(PREFIX)

local function expect_fire(command)
  run(("rm -f fire.png; cd /; %s render fire --size 160x120 --out $WORK/fire.png"):format(command))
  t.between(tools.png(outside.folder .. "/fire.png"):find(outside.is_flame).count, 30, 8000, "pixels of flame")
end

t.case("cmake --install gives a command that renders from anywhere, by a link too", function()
  run("cmake --install $BUILD --prefix $WORK/installed; ln -s installed/bin/tephra link")
  expect_fire("$WORK/link")
  run("diff -r $ROOT/content installed/share/tephra/content")
end)

t.case("it uses its own packs, and says so when they are gone", function()
  local result = outside.try("rm -r installed/share/tephra/content; installed/bin/tephra render fire --out fire.png")
  t.equal(result.status, 1)
  t.contains(result.err, "cannot find content/starter")
end)

t.case("the tarball works wherever it is unpacked", function()
  run([[cpack --config $BUILD/CPackConfig.cmake -B packages
    mkdir "un packed é"; tar -xf packages/tephra-*.tar.gz -C "un packed é" --strip-components 1]])
  expect_fire('"$WORK/un packed é/bin/tephra"')
end)

t.case("the Debian package names what it needs, and renders", function()
  local control = run("dpkg-deb --field packages/tephra_*.deb; dpkg-deb --extract packages/tephra_*.deb deb")
  t.contains(control, "Version: " .. version .. "\n")
  for _, name in ipairs { "libluajit", "libglfw3", "libzip", "libcjson" } do
    t.contains(control:match("Depends: [^\n]*"), name)
  end
  expect_fire(PREFIX .. "/bin/tephra")
end)

t.case("the libraries export every function of the headers, and nothing else", function()
  local exports = outside.expect_exports("$(dirname $(find deb -name libtephra.a))")
  local declared = {}
  for name in run("cat deb/usr/include/tephra/*.h"):gmatch("\nTEPHRA_API [^(]-([%w_]+)%(") do
    declared[#declared + 1] = name
    t.contains(exports, name .. "\n")
  end
  t.equal(select(2, exports:gsub("\n", "")), #declared)
end)

t.case("each header stands alone, in C99 and in C++11", function()
  run([[flags="-fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -I deb/usr/include"
    cc $flags -std=c99 -x c deb/usr/include/tephra/*.h
    c++ $flags -std=c++11 -x c++ deb/usr/include/tephra/*.h]])
end)

for _, kind in ipairs { "tephra", "static" } do
  t.case("find_package builds the examples with tephra::" .. kind .. ", and they do their jobs", function()
    run(("cmake -G Ninja -S %s -B examples -DCMAKE_PREFIX_PATH=%s -DEXAMPLES_LINK=tephra::%s; ninja -C examples")
      :format(EXAMPLES, PREFIX, kind))
    t.equal(run("ldd examples/example_server"):find(PREFIX, 1, true) == nil, kind == "static")
    outside.expect_opengl("examples/example_opengl", STARTER)
    outside.expect_server("examples/example_server", STARTER)
    outside.expect_cpp("examples/example_cpp")
    t.contains(run("examples/example_own_lua " .. STARTER), "Lua 5.4: ")
  end)
end

t.case("find_package refuses a release that is too old", function()
  t.file("newer/CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\n"
    .. "find_package(tephra 99 REQUIRED)")
  local result = outside.try(("cmake -S %s/newer -B newer -DCMAKE_PREFIX_PATH=%s"):format(tools.folder(), PREFIX))
  t.contains(result.err, "version: " .. version)
  t.equal(result.status, 1)
end)

t.case("find_package works through a link to lib/ alone, as Debian's /lib is", function()
  t.file("linked/CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\n"
    .. "find_package(tephra REQUIRED)\nget_target_property(headers tephra::shared INTERFACE_INCLUDE_DIRECTORIES)\n"
    .. 'message(STATUS "<${headers}> <${TEPHRA_DATA_DIR}>")')
  local out = run(("mkdir root; ln -s %s/lib root; cmake -S %s/linked -B linked -DCMAKE_PREFIX_PATH=$WORK/root")
    :format(PREFIX, tools.folder()))
  run(("test -f %s/tephra/tephra.h; test -d %s/content/starter"):format(out:match("<(.-)> <(.-)>")))
end)

local TEPHRAS = {
  shared = "$(pkg-config --libs tephra) -Wl,-rpath,$(pkg-config --variable=libdir tephra)",
  static = "$(pkg-config --libs --static tephra | sed 's/-ltephra/-l:libtephra.a/')",
}
-- A game that loads Lua's C modules exports its Lua, as -rdynamic does.
local LUAS = {
  { package = "lua5.4", name = "Lua 5.4", shared = "-llua5.4", static = "-l:liblua5.4.a -lm -rdynamic" },
  { package = "luajit", name = "Lua 5.1", shared = "-lluajit-5.1", static = "-l:libluajit-5.1.a -lm -rdynamic" },
}

for _, lua in ipairs(LUAS) do
  t.case("through pkg-config, a game's own " .. lua.package .. " meets ours in no way of linking them", function()
    local broken = t.script("\nfx.emitter { rtae = 1 }")
    run(PKG_CONFIG .. ("cc -c %s/own_lua.c $(pkg-config --cflags tephra %s)"):format(EXAMPLES, lua.package))
    for _, ours in pairs(TEPHRAS) do
      for _, theirs in ipairs { lua.shared, lua.static } do
        for _, libraries in ipairs { ours .. " " .. theirs, theirs .. " " .. ours } do
          local out = run(PKG_CONFIG .. ("cc own_lua.o %s -o game; ./game %s"):format(libraries, STARTER))
          t.between(tonumber(out:match("^" .. lua.name .. ": (%d+) particles\n$")), 20, 2000, libraries)
          -- An error in our Lua, which the game raises again in its own.
          t.contains(outside.try("./game " .. broken).err, 'test.lua:2: emitter has no setting "rtae"', libraries)
        end
      end
    end
  end)
end

t.case("a game under AddressSanitizer can mount packs", function()
  t.contains(run(PKG_CONFIG .. ("cc -fsanitize=address %s/own_lua.c $(pkg-config --cflags --libs tephra lua5.4) %s\n")
    :format(EXAMPLES, TEPHRAS.shared) .. "$(setarch -R true && echo setarch -R) ./a.out " .. STARTER), "Lua 5.4: ")
end)

t.case("without LuaJIT a mount fails, and names the file", function()
  local result = outside.try(PKG_CONFIG .. ([[mkdir lacking
    sed s/libluajit-5/libabsent-5/g $(pkg-config --variable=libdir tephra)/libtephra.so >lacking/libtephra.so.0
    cc %s/server.c $(pkg-config --cflags tephra) lacking/libtephra.so.0 -o game
    LD_LIBRARY_PATH=lacking ./game %s]]):format(EXAMPLES, STARTER))
  t.contains(result.err, "LuaJIT did not load: libabsent-5.1.so.2")
  t.equal(result.status, 1)
end)

t.case("the libraries that a game ships beside it are the ones that it loads", function()
  local log = run(PKG_CONFIG .. ([[mkdir shipped; cp $(pkg-config --variable=libdir tephra)/libtephra.so.0 shipped
    for name in libluajit-5.1.so.2 libcjson.so.1; do cp $(cc -print-file-name=$name) shipped; done
    cc %s/server.c $(pkg-config --cflags --libs tephra) '-Wl,-rpath,$ORIGIN' -o shipped/game
    LD_DEBUG=libs shipped/game %s 2>&1 | grep 'calling init']]):format(EXAMPLES, STARTER))
  t.contains(log, "/shipped/libluajit-5.1.so.2")
  t.contains(log, "/shipped/libcjson.so.1")
end)

t.case("the static library links into a game's own shared library", function()
  run(PKG_CONFIG .. ("cc -shared -fPIC -Wl,-z,defs %s/server.c $(pkg-config --cflags tephra) %s -o game.so\n")
    :format(EXAMPLES, TEPHRAS.static) .. "cc $WORK/game.so -o game")
  outside.expect_server("./game", STARTER)
end)

t.case("the LÖVE game draws the fire and the fountain", function()
  run(PKG_CONFIG .. ([[export LD_LIBRARY_PATH=$(pkg-config --variable=libdir tephra) HOME=$WORK XDG_RUNTIME_DIR=$WORK
    xvfb-run --auto-servernum love %s/love $(pkg-config --variable=pkgdatadir tephra) love.png]]):format(EXAMPLES))
  local picture = tools.png(outside.folder .. "/love.png")
  local flames = picture:find(outside.is_flame)
  local water = picture:find(function(r, _, b) return b > 100 and b > r + 20 end)
  t.between(flames.count, 300, 20000, "pixels of flame")
  t.between(water.count, 300, 60000, "pixels of water")
  t.truthy(flames.x < 320 and water.x > 320, "the fire is on the left")
  t.between(flames.bottom, 230, 320, "the foot of the fire")
end)

t.run(...)
