#!/bin/sh
# Draws the tutorial's pictures from its samples. Run it in the repository's root.
set -eu
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
awk -v work="$work" '/^```/ { file = /file=embers/ ? work "/" ++step ".lua" : ""; next } file { print >file }' docs/tutorial.md

draw() {
  step=$1
  shift
  build/tephra render "$work/$step.lua" --size 480x300 --camera 0,1.3,4,0,1.2,0 --out "docs/images/tutorial_$step.png" "$@"
}
draw 1
draw 2
draw 3 --param sparks=400
