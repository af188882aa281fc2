#!/bin/sh
# Shows that check_includes.sh refuses each kind of wrong include, and takes the right ones.
set -eu
check=$(dirname "$0")/check_includes.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

failed=0
while read -r expected file header; do
  rm -rf "$work/tree"
  mkdir -p "$work/tree/engine" "$work/tree/bindings" "$work/tree/tests" "$work/tree/${file%/*}"
  : >"$work/tree/${file%/*}/sibling.h"
  printf '// A comment.\n#include %s\n' "$header" >"$work/tree/$file"
  actual=takes
  "$check" "$work/tree" >"$work/output" || actual=refuses
  if [ $actual = refuses ] && ! grep -q "^$file:2: " "$work/output"; then actual=crashes; fi
  if [ "$actual" != "$expected" ]; then
    echo "check_includes.sh $actual $header in $file"
    failed=1
  fi
done <<'END'
takes   engine/world/a.c          "particles/emitter.h"
takes   engine/particles/a.c      "draw/target.h"
takes   engine/render/gl/a.c      "render/backend.h"
takes   engine/ring/a.c           "particles/emitter.h"
takes   engine/destruction/a.c    "physics/body.h"
takes   engine/base/a.c           "sibling.h"
takes   engine/base/a.c           <tephra/base.h>
takes   engine/base/a.c           <string.h>
takes   engine/base/platform_x.c  <pthread.h>
takes   bindings/lua/a.c          <lua.h>
takes   bindings/lua/a.c          "world/internal.h"
takes   bindings/cli/a.c          <GLFW/glfw3.h>
takes   bindings/cli/common/system.c     <unistd.h>
takes   engine/render/d3d11/api.h <d3d11_1.h>
takes   tests/unit/a.c            <unistd.h>
refuses engine/base/a.c           "world/internal.h"
refuses engine/base/a.c           <world/internal.h>
refuses engine/base/a.c           "../world/internal.h"
refuses engine/draw/a.h           "particles/emitter.h"
refuses engine/draw/a.c           "assets/image.h"
refuses engine/render/a.c         "particles/emitter.h"
refuses engine/particles/a.c      "ring/emitter.h"
refuses engine/physics/a.c        "destruction/record.h"
refuses engine/unlisted/a.c       "base/context.h"
refuses engine/world/a.c          "bindings/lua/pack.h"
refuses engine/world/a.c          <lua.h>
refuses engine/world/a.c          <luajit-2.1/lauxlib.h>
refuses engine/world/a.c          <unistd.h>
refuses engine/world/a.c          "windows.h"
refuses engine/base/platform.h    <pthread.h>
refuses engine/render/a.c         <GLFW/glfw3.h>
refuses engine/render/a.c         <d3d11.h>
refuses engine/include/tephra/a.h "base/context.h"
refuses bindings/lua/a.c          <sys/stat.h>
refuses bindings/cli/a.c          "base/context.h"
refuses bindings/cli/a.c          <lua.h>
refuses bindings/cli/a.c          <unistd.h>
refuses tests/unit/a.c            <lua.h>
END
exit $failed
