#!/bin/sh
# check_includes.sh ROOT: prints each #include that points the wrong way, and fails if there is one.
set -eu
rules=$(cd "$(dirname "$0")" && pwd)/includes.awk
cd "$1"
find engine bindings tests -name '*.[ch]' -exec awk -f "$rules" {} +
