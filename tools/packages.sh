# What each command of ./dev needs, and how it gets it. Sourced by ./dev.
# shellcheck shell=bash disable=SC2034

# Each entry is a Debian package, then how to tell on any system that it is there: a command, or a
# pkg-config file. Only dpkg can tell for an entry with neither.
build_packages=(
  gcc:cc libc6-dev cmake:cmake ninja-build:ninja pkgconf:pkg-config
  libluajit-5.1-dev:luajit.pc libcglm-dev:cglm.pc libstb-dev libcjson-dev:libcjson.pc
  libzip-dev:libzip.pc libenet-dev:libenet.pc libutf8proc-dev:libutf8proc.pc libexpat1-dev:expat.pc
  libglfw3-dev:glfw3.pc libegl-dev:egl.pc libgl-dev:gl.pc libegl-mesa0 libgl1-mesa-dri
)
test_packages=(
  libcmocka-dev:cmocka.pc libopengl-dev:opengl.pc luajit:luajit
  xvfb:xvfb-run xauth:xauth xdotool:xdotool liblua5.4-dev:lua5.4.pc g++:c++ love:love
)
package_packages=(dpkg-dev:dpkg-shlibdeps file:file)
install_packages=("${package_packages[@]}" git:git)
windows_packages=(gcc-mingw-w64-x86-64-win32:x86_64-w64-mingw32-gcc dpkg-dev:dpkg-source make:make)
wine_packages=(wine:wine wine64)
gallery_packages=(pngquant:pngquant)
shader_packages=(glslang-tools:glslangValidator spirv-cross:spirv-cross)
fuzz_packages=(libcmocka-dev:cmocka.pc clang:clang libclang-rt-dev llvm:llvm-symbolizer)
bench_packages=("${test_packages[@]}" libbullet-dev:bullet.pc)

has_package() {
  local package=${1%%:*} probe=${1#*:}
  if [[ $probe == *.pc ]]; then
    pkg-config --exists "${probe%.pc}" 2>/dev/null && return
  elif [[ $probe != "$1" ]]; then
    command -v "$probe" >/dev/null && return
  elif ! command -v dpkg-query >/dev/null; then
    return 0
  fi
  dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null
}

# need ENTRY...: apt refuses to run twice at once, so one ./dev waits here for another.
need() {
  (
    if command -v flock >/dev/null; then flock 9; fi
    install_missing "$@"
  ) 9<"${BASH_SOURCE[0]}"
}

install_missing() {
  local entry missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for entry in "$@"; do
    has_package "$entry" || missing+=("${entry%%:*}")
  done
  ((${#missing[@]} > 0)) || return 0

  command -v apt-get >/dev/null ||
    die 1 "this system has no apt. Install its equivalents of these Debian packages:" \
      "  missing: ${missing[*]}" "  all that this command needs: ${*%%:*}"
  if (($(id -u) != 0)); then
    command -v sudo >/dev/null ||
      die 1 "packages are missing and there is no sudo. As root, run:" \
        "  apt-get install ${missing[*]}"
    as_root=(sudo "${as_root[@]}")
  fi
  say "About to install with apt-get: ${missing[*]}"
  # One dead repository fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the lists at hand"
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
