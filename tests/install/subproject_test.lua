-- A game that builds Tephra from its source. One build folder serves every case, so that it is compiled once.
local outside = require("outside")
local t = require("harness")
local run = outside.run

local SOURCE = "$WORK/build/_deps/tephra-src"
local STARTER = SOURCE .. "/content/starter"
local GAMES_SETTINGS = "-DCMAKE_UNITY_BUILD=ON '-DCMAKE_C_FLAGS=-ffast-math -flto'"

-- Builds from a new cache. With `packages`, pkg-config knows no others.
local function build(options, packages)
  local script = "rm -rf build/CMakeCache.txt known; mkdir known\n"
  if packages then
    script = script .. ("for name in %s; do cp $(pkg-config --variable=pcfiledir $name)/$name.pc known; done\n")
      :format(packages) .. "export PKG_CONFIG_LIBDIR=$WORK/known\n"
  end
  run(script .. ("cmake -G Ninja -S $ROOT/tests/install/consumer -B build %s %s; ninja -C build -j $(nproc)")
    :format(GAMES_SETTINGS, options))
end

t.case("FetchContent builds the library from a git URL, with neither GLFW nor OpenGL", function()
  -- A repository of the files as they are now, whether or not they are committed.
  run([[git init --quiet --bare --initial-branch main tephra.git
    export GIT_DIR=$WORK/tephra.git GIT_WORK_TREE=$ROOT; cd $ROOT; git add --all
    git -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --no-verify --message test]])
  build("-DURL=file://$WORK/tephra.git", "luajit libcjson libzip libutf8proc expat")
  local headers = run("ninja -C build -t deps")
  t.contains(headers, "/luajit.h")
  t.equal(headers:match("%S*/E?GLF?W?/%S*"), nil)
  outside.expect_server("build/examples/example_server", STARTER)
end)

t.case("the game gets only the library that it links, and installs none of it", function()
  t.equal(run("find build -name 'libtephra*' -o -name 'CPack*' -o -path '*-build/tephra'"),
    "build/_deps/tephra-build/libtephra.a\n")
  run("cmake --install build --prefix $WORK/nothing; test ! -e nothing")
end)

t.case("under the game's fast math, the library still refuses a step that is not a number", function()
  local source = t.file("nan.c", "#include <math.h>\n#include <tephra/tephra.h>\nint main(void) {\n"
    .. "return tephra_world_step(tephra_world_create(0), NAN) != TEPHRA_ERROR_INVALID\n"
    .. "|| tephra_world_step(tephra_world_create(0), INFINITY) != TEPHRA_ERROR_INVALID; }")
  run(("cc %s -I %s/engine/include build/_deps/tephra-build/libtephra.a -lcjson -lexpat -lzip -lutf8proc -lm; ./a.out")
    :format(source, SOURCE))
end)

t.case("that game renders an effect", function()
  build("-DURL=file://$WORK/tephra.git")
  outside.expect_opengl("build/examples/example_opengl", STARTER)
end)

t.case("add_subdirectory builds and installs a shared library without Lua", function()
  build("-DSOURCE=" .. SOURCE .. " -DTEPHRA_LUA=OFF -DBUILD_SHARED_LIBS=ON -DTEPHRA_INSTALL=ON", "libcjson")
  t.contains(run("ldd build/examples/example_cpp"), "libtephra.so")
  outside.expect_cpp("build/examples/example_cpp")
  run("cmake --install build --prefix $WORK/bare")
  t.truthy(not outside.expect_exports("$(dirname $(find bare -name libtephra.a))"):find("tephra_world_mount"))
  t.equal(run("ldd $(find bare -name libtephra.so)"):match("lua%S*"), nil)
end)

t.run(...)
