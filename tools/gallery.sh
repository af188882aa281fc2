#!/usr/bin/env bash
# Draws the contact sheets of docs/gallery.md, and with no EFFECT the pictures of the README, the demo
# and the player too:
#   tools/gallery.sh TEPHRA FOLDER [EFFECT...]
set -euo pipefail

tephra=$1 folder=$2
shift 2

# An effect, the time of its last moment, the camera, and the ground.
shots=(
  "campfire 2 0,1,2.6,0,0.55,0 0"
  "explosion 0.9 0,2.8,7.5,0,1.5,0 0"
  "smoke 6 1.5,2.5,10,1.5,3.2,0 0"
  "sparks 2 0,1.2,3.2,0,0.45,0 0"
  "rain 1 0,1.1,3.6,0,0.45,0 0"
  "snow 3 0,1.3,4.5,0,1.3,0 0"
  "fireworks 4 0,5,16,0,8,0 none"
  "muzzle_flash 0.1 1.1,0.25,0.1,0,0,-0.4 none"
  "bullet_impact 0.3 0,0.6,1.6,0,0.35,0 0"
  "lightning 0.5 0,2.5,12,0,4.1,0 none"
  "sword_trail 0.42 0,2,3.4,0,1.2,-0.3 none"
  "portal 2 1.3,1.5,4.2,0,1.3,0 none"
  "healing_aura 2 0,2,3.4,0,0.8,0 0"
  "waterfall 2 3,2.4,5.8,0,1.8,-0.3 0"
  "collapse 2.7 2,2.5,9.5,0,1.4,0 0"
  "fountain 2 0,1.6,3.8,0,0.75,0 0"
  "wisps 3 1,1.8,3.8,1,0.9,0 none"
)

# A palette takes a quarter of the bytes.
shrink() {
  pngquant --force --speed 1 --ext .png "$1"
}

mkdir -p "$folder/gallery"
for shot in "${shots[@]}"; do
  read -r effect time camera ground <<<"$shot"
  if (($# > 0)) && [[ " $* " != *" $effect "* ]]; then continue; fi
  "$tephra" render "$effect" --sheet --size "${CELL:-300x225}" --time "$time" --camera "$camera" --ground "$ground" \
    --background 0d0f16 --out "$folder/gallery/$effect.png" | tail -n 1
  shrink "$folder/gallery/$effect.png"
done
if (($# == 0)); then
  "$tephra" run docs/images/starter.lua "$folder/starter.png"
  unset DISPLAY WAYLAND_DISPLAY
  "$tephra" run --time 3.05 --out "$folder/demo.png" docs/images/demo.lua
  "$tephra" play campfire --costs --size 1024x576 --out "$folder/player.png" >/dev/null
  for name in starter demo player; do shrink "$folder/$name.png"; done
fi
