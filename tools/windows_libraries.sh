# Cross-builds the libraries that the Windows build links, from Debian's source packages, into
# .cache/windows. Sourced by ./dev.
# shellcheck shell=bash disable=SC2154

windows_cache=$root/.cache/windows
windows_prefix=$windows_cache/prefix
mingw=x86_64-w64-mingw32

# private_apt TYPE SUITE ARGUMENT...: apt-get on one list of the system's mirror, with a state of
# its own, so that it needs no root and changes nothing outside the cache.
private_apt() {
  local state=$windows_cache/apt-$1-$2 mirror
  local options=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o Acquire::Languages=none
    -o "APT::Sandbox::User=$(id -un)")
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk -v suite="$(system_suite)" '$1 == suite && !found++ { print $2 }')
  [[ $mirror ]] || die 1 "the Windows build needs Debian, and apt knows no mirror of it"
  mkdir -p "$state/lists/partial"
  echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" \
    >"$state/sources.list"
  apt-get "${options[@]}" update
  apt-get "${options[@]}" "${@:3}"
}

system_suite() {
  sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# describe_library NAME LINKER_FLAGS [COMPILER_FLAGS]
describe_library() {
  # shellcheck disable=SC2016 # pkg-config expands them
  printf '%s\n' 'prefix=${pcfiledir}/../..' "Name: $1" "Description: $1" 'Version: 0' \
    "Libs: -L\${prefix}/lib $2" "Cflags: -I\${prefix}/include ${3:-}" \
    >"$windows_prefix/lib/pkgconfig/$1.pc"
}

# archive NAME SOURCE...: for a library that needs no configuring.
archive() {
  "$mingw-gcc" -O2 -c "${@:2}"
  "$mingw-ar" rcs "$windows_prefix/lib/lib$1.a" ./*.o
}

# cmake_library TARGET [CMAKE OPTION...]
cmake_library() {
  cmake -S . -B out -G Ninja --toolchain "$root/cmake/mingw.cmake" -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="-O2 -DNDEBUG" -DBUILD_SHARED_LIBS=OFF "${@:2}"
  cmake --build out --parallel "$jobs" --target "$1"
}

build_luajit() {
  make -C src -j "$jobs" HOST_CC=cc "CROSS=$mingw-" TARGET_SYS=Windows BUILDMODE=static libluajit.a
  cp src/libluajit.a "$windows_prefix/lib"
  cp src/{lua,luaconf,lualib,lauxlib,luajit}.h "$windows_prefix/include"
  describe_library luajit -lluajit
}

build_glfw3() {
  cmake_library glfw -DGLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF
  cp out/src/libglfw3.a "$windows_prefix/lib"
  cp -r include/GLFW "$windows_prefix/include"
  describe_library glfw3 "-lglfw3 -lgdi32"
}

build_cjson() {
  archive cjson -DCJSON_HIDE_SYMBOLS cJSON.c
  install -D cJSON.h "$windows_prefix/include/cjson/cJSON.h"
  # shellcheck disable=SC2016 # pkg-config expands it
  describe_library libcjson -lcjson '-I${prefix}/include/cjson -DCJSON_HIDE_SYMBOLS'
}

build_zlib() {
  archive z adler32.c compress.c crc32.c deflate.c inf{fast,late,trees}.c trees.c uncompr.c zutil.c
  cp zlib.h zconf.h "$windows_prefix/include"
  describe_library zlib -lz
}

build_libzip() {
  cmake_library zip -DENABLE_{BZIP2,COMMONCRYPTO,GNUTLS,LZMA,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,ZSTD}=OFF \
    -DBUILD_{DOC,EXAMPLES,REGRESS,TOOLS}=OFF \
    "-DZLIB_INCLUDE_DIR=$windows_prefix/include" "-DZLIB_LIBRARY=$windows_prefix/lib/libz.a"
  cp out/lib/libzip.a "$windows_prefix/lib"
  cp lib/zip.h out/zipconf.h "$windows_prefix/include"
  describe_library libzip "-lzip -lz -ladvapi32" -DZIP_STATIC
}

# On Windows these four settings are all that expat's own configuring would find.
build_expat() {
  cd expat/lib || return
  printf '#define %s\n' 'BYTEORDER 1234' 'XML_CONTEXT_BYTES 1024' 'XML_DTD 1' 'XML_GE 1' >expat_config.h
  archive expat -I. -DXML_STATIC xmlparse.c xmlrole.c xmltok.c
  cp expat.h expat_external.h "$windows_prefix/include"
  describe_library expat -lexpat -DXML_STATIC
}

build_utf8proc() {
  archive utf8proc -DUTF8PROC_STATIC utf8proc.c
  cp utf8proc.h "$windows_prefix/include"
  describe_library libutf8proc -lutf8proc -DUTF8PROC_STATIC
}

build_enet() {
  archive enet -Iinclude callbacks.c compress.c host.c list.c packet.c peer.c protocol.c win32.c
  cp -r include/enet "$windows_prefix/include"
  describe_library libenet "-lenet -lws2_32 -lwinmm"
}

build_cmocka() {
  archive cmocka -Iinclude -DHAVE_{INTTYPES_H,MALLOC_H,SIGNAL_H,STRINGS_H} src/cmocka.c
  cp include/cmocka.h "$windows_prefix/include"
  describe_library cmocka -lcmocka
}

# These are only headers, and the same on every system.
borrow_headers() {
  local folder
  for folder in cglm stb GL KHR; do
    ln -s "/usr/include/$folder" "$windows_prefix/include/$folder"
  done
  describe_library cglm ""
  mkdir "$windows_cache/sources/stb"
  printf '#define STB_IMAGE%s_IMPLEMENTATION\n#include <stb_image%s.h>\n' "" "" _WRITE _write \
    >"$windows_cache/sources/stb/stb.c"
  (cd "$windows_cache/sources/stb" && archive stb -O0 -I/usr/include/stb stb.c) # for the tests
  # shellcheck disable=SC2016 # pkg-config expands it
  describe_library stb -lstb '-isystem ${prefix}/include/stb'
  cp /usr/share/doc/libcglm-dev/copyright "$windows_prefix/licences/cglm.txt"
  cp /usr/share/doc/libstb-dev/copyright "$windows_prefix/licences/stb.txt"
}

# Builds each in turn from its unpacked source, and shows the output only of a failure.
build_in_turn() {
  local name
  for name in "$@"; do
    (
      trap '(($? == 0)) || tail -n 40 "$windows_cache/$name.log" >&3' EXIT
      cd "$windows_cache/sources/$name"-*/ || exit
      cp debian/copyright "$windows_prefix/licences/$name.txt"
      "build_$name"
    ) 3>&2 >"$windows_cache/$name.log" 2>&1
  done
}

# A change to this file builds them again.
need_windows_libraries() {
  local recipe
  recipe=$(sha256sum <"${BASH_SOURCE[0]}")
  ! grep -qsxF "$recipe" "$windows_prefix/recipe" || return 0

  say "Building LuaJIT, GLFW, cJSON, zlib, libzip, utf8proc, expat, ENet and cmocka for Windows"
  rm -rf "$windows_prefix" "$windows_cache/sources"
  mkdir -p "$windows_prefix"/{include,lib/pkgconfig,licences} "$windows_cache/sources"
  (cd "$windows_cache/sources" &&
    private_apt deb-src "$(system_suite)" source \
      luajit glfw3 cjson zlib libzip utf8proc expat cmocka >/dev/null &&
    # Not every mirror has the source of Debian 12's ENet. Debian 13's speaks the same protocol.
    private_apt deb-src trixie source enet >/dev/null)
  borrow_headers
  # libzip spends most of its time configuring, on one core.
  build_in_turn zlib libzip &
  build_in_turn luajit glfw3 cjson utf8proc expat enet cmocka
  wait $!
  rm -rf "$windows_cache/sources"
  echo "$recipe" >"$windows_prefix/recipe"
}
