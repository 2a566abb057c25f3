#!/usr/bin/env bash
# The window, on a virtual screen, with real key presses.
set -euo pipefail
playground=$1
for program in Xvfb xdotool; do
    command -v $program >/dev/null && continue
    [[ ${CI:-} != true ]] || { echo "$program is not on the PATH" && exit 1; }
    echo "Skipped: $program is not on the PATH"
    exit 77
done
# shellcheck source=scripts/processes.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/processes.sh"
export ASAN_OPTIONS=detect_leaks=0 # The OpenGL driver keeps memory to the end.

start_display 1200x700
start_window "$playground" --network none --crowd 100

# hold CONDITION KEY...: holds the keys down until a later frame meets the condition.
hold() {
    local seen
    seen=$(lines window)
    xdotool keydown "${@:2}"
    await window "NR > $seen && $1"
    xdotool keyup "${@:2}"
}

hold 'f["x"] < -8.4 && f["y"] < -11.4' a w
hold 'f["x"] > -6' Right
# Only the server's shove can move the player off the wall now. Its direction is random, so it may take a few.
seen=$(lines window)
until logged window "NR > $seen && f[\"y\"] > -11"; do xdotool key x sleep 0.5; done

# Each switch, view and tab, with a few frames drawn in it.
for key in 1 2 3 4 5 g v v z p r k l c p r c; do
    xdotool key $key
    await window "NR > $(lines window) + 2"
done
hold 'f["shots"] > 0' space
xdotool key t
await window '/saved legato-arrivals-1.csv/'
[[ $(head -n 1 legato-arrivals-1.csv) == stamp_ms,arrival_ms ]] || fail "the trace has no header"

# The duel is the tab after the chart. It prints its figures when it is left.
seen=$(lines window)
for key in n n b 2 z x; do
    xdotool key $key
    await window "NR > $(lines window) + 5"
done
xdotool key n
await window "NR > $seen"' && /^duel/ && f["tick"] > 0'

xdotool key ctrl+q
finish window || fail "the window did not close cleanly"
