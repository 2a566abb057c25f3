#!/usr/bin/env bash
# ./dev pictures: remakes the pictures of the playground, the car-and-ball game and the lab.
# Run it on a quiet machine, since the window shows its frame rate.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"
need "${display_packages[@]}" imagemagick
command -v chromium >/dev/null || need chromium
build release legato_playground PLAYGROUND
build release legato_tool TOOL
bin=$root/build/release/bin
# shellcheck source=scripts/processes.sh
. "$root/scripts/processes.sh"

# keep NAME: NAME.png goes to the docs, with 256 colours so that it is small.
keep() {
    mkdir -p "$root/docs/images"
    convert "$1.png" -strip +dither -colors 256 -define png:compression-level=9 "PNG8:$root/docs/images/$1.png"
    say "wrote docs/images/$1.png"
}

start_display 1440x840 >&2
start_window "$bin/legato_playground" >&2
xdotool mousemove 1250 200
sleep 11
xdotool key x
sleep 3
xdotool keydown d keydown s sleep 0.5 keyup s keydown space sleep 0.1
import -window root playground.png
xdotool key ctrl+q
finish window
keep playground

# Bots drive both cars. The delay sets the cars well ahead of the outlines of the newest snapshot.
start_window "$bin/legato_playground" --game carball --delay 80 >&2
xdotool key b
sleep 4
import -window root carball.png
xdotool key ctrl+q
finish window
keep carball

"$bin/legato" lab --out lab.html >lab.log
sandbox=()
((EUID != 0)) || sandbox=(--no-sandbox) # Chromium has none for root. The page is our own.
chromium --headless ${sandbox[@]+"${sandbox[@]}"} --user-data-dir="$scratch/profile" \
    --disable-background-networking --hide-scrollbars \
    --force-dark-mode --window-size=1200,1090 --virtual-time-budget=3000 --screenshot=lab.png "file://$scratch/lab.html" \
    >chromium.log 2>&1 || fail "Chromium took no picture"
keep lab
