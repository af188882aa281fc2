# `./dev windows`, `./dev test windows` and `./dev shaders`. Sourced by ./dev.
# shellcheck shell=bash disable=SC2154

# shellcheck source=tools/windows_libraries.sh
source "$root/tools/windows_libraries.sh"

configure_windows() {
  need "${build_packages[@]}" "${windows_packages[@]}"
  need_windows_libraries
  configure build-windows --toolchain "$root/cmake/mingw.cmake" -DCMAKE_BUILD_TYPE=Release \
    "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG" -DTEPHRA_WERROR=ON "$@"
}

make_zip() {
  local build=$root/build-windows
  local folder=$build/package/tephra
  rm -rf "$build/package" "$build/tephra-windows.zip"
  mkdir -p "$folder"/{include,lib,scripts}
  cp "$build"/{tephra.exe,tephra.dll} "$folder"
  cp "$build"/libtephra.dll.a "$folder/lib"
  "$mingw-strip" "$folder"/{tephra.exe,tephra.dll}
  cp -r "$root/docs" "$windows_prefix/licences" "$folder"
  rm "$folder/licences/cmocka.txt"
  cp -r "$root/content" "$root/examples" "$folder"
  cp -r "$root/engine/include/tephra" "$folder/include"
  cp -r "$root/scripts/tephra" "$folder/scripts"
  (cd "$build/package" && cmake -E tar cf ../tephra-windows.zip --format=zip tephra)
}

command_windows() {
  (($# == 0)) || die 2 "windows takes no arguments"
  configure_windows
  compile build-windows tephra tephra_shared
  make_zip
  say "Made build-windows/tephra-windows.zip"
}

# Points Wine at a Windows of its own in the cache, and makes that if need be.
prepare_wine() {
  export WINEPREFIX=$windows_cache/wine WINEARCH=win64 WINEDEBUG=${WINEDEBUG:--all} LC_ALL=C.UTF-8
  export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe=d"
  [[ ! -f $WINEPREFIX/ready ]] || return 0
  say "Setting up Wine in .cache/windows/wine"
  mkdir -p "$windows_cache"
  unrandomised env -u DISPLAY wine wineboot --init >"$windows_cache/wineboot.log" 2>&1
  wineserver --wait
  touch "$WINEPREFIX/ready"
}

# Wine needs an X server even to draw off screen. Its own servers are started first, and Notepad keeps
# its desktop alive, or they would hold open the output of whichever test started them.
with_wine() {
  # shellcheck disable=SC2016 # the inner shell expands them
  unrandomised xvfb-run --auto-servernum sh -c '
    trap "wineserver --kill" EXIT
    wineserver --persistent
    wine notepad >/dev/null 2>&1 &
    wine wineboot >/dev/null 2>&1 && "$@"' sh "$@"
}

test_windows() {
  say "Testing in build-windows, under Wine"
  need "${test_packages[@]}" "${wine_packages[@]}" "${build_packages[@]}" "${windows_packages[@]}"
  prepare_wine
  configure_windows -DTEPHRA_TESTS=ON
  compile build-windows
  make_zip
  with_wine ctest --test-dir "$root/build-windows" --parallel "$jobs" --output-on-failure \
    --no-tests=error "$@"
}

# Wine 8's HLSL compiler rejects or miscompiles most shaders, so this borrows Wine 10's.
need_hlsl_compiler() {
  local folder=$windows_cache/hlsl library
  [[ ! $folder/compile_hlsl.exe -nt $root/tools/compile_hlsl_windows.c ]] || return 0
  say "Fetching the HLSL compiler of Debian 13's Wine"
  mkdir -p "$folder"
  (
    cd "$folder" || exit
    private_apt deb trixie download libwine
    dpkg-deb --fsys-tarfile libwine_*.deb | tar -x --transform 's|.*/||' --wildcards \
      '*/x86_64-windows/d3dcompiler_47.dll' '*/x86_64-windows/wined3d.dll'
    rm libwine_*.deb
    # These bytes mark a library as one of Wine's own, which it will not load from beside a program.
    for library in *.dll; do
      dd if=/dev/zero "of=$library" bs=16 seek=4 count=1 conv=notrunc status=none
    done
    "$mingw-gcc" -O2 "$root/tools/compile_hlsl_windows.c" -ld3dcompiler_47 -o compile_hlsl.exe
  )
}

command_shaders() {
  (($# == 0)) || die 2 "shaders takes no arguments"
  need "${windows_packages[@]}" "${wine_packages[@]}" "${shader_packages[@]}"
  need_hlsl_compiler
  prepare_wine
  local work=$windows_cache/hlsl shader profile
  cd "$root/shaders" || exit
  rm -rf "$work/dxbc"
  mkdir "$work/dxbc"
  for shader in *.vert *.frag; do
    if [[ $shader == *.vert ]]; then profile=vs_5_0; else profile=ps_5_0; fi
    sed '1a #extension GL_GOOGLE_include_directive : require' "$shader" >"$work/$shader"
    glslangValidator --quiet -V -I. "$work/$shader" -o "$work/$shader.spv"
    spirv-cross --hlsl --shader-model 50 "$work/$shader.spv" --output "$work/$shader.hlsl"
    WINEDLLOVERRIDES="$WINEDLLOVERRIDES;d3dcompiler_47,wined3d=n" \
      wine "$work/compile_hlsl.exe" "$profile" "$work/$shader.hlsl" "$work/dxbc/$shader.dxbc" ||
      die 1 "cannot compile $work/$shader.hlsl"
  done
  rm -rf dxbc
  cp -r "$work/dxbc" dxbc
  sha256sum -- *.vert *.frag *.glsl dxbc/*.dxbc >dxbc/sums.txt
  say "Made shaders/dxbc"
}
