# shellcheck shell=bash
# Running the playground from a script: for its tests and for the manual's pictures.
# Sourcing this makes a scratch folder the current one. On exit, that and every process from `start` are gone.
scratch=$(mktemp -d)
cd "$scratch" || exit

clean_up() {
    local file
    for file in "$scratch"/*.pid; do
        [[ -f $file ]] || continue
        kill "$(<"$file")" 2>/dev/null || true
        kill -CONT "$(<"$file")" 2>/dev/null || true
    done
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $*" >&2
    tail -n 8 ./*.log >&2
    exit 1
}

# start NAME COMMAND...: runs it in the background, with its output in NAME.log.
start() {
    : >"$1.log"
    "${@:2}" >>"$1.log" 2>&1 &
    echo $! >"$scratch/$1.pid"
}

pid_of() { cat "$scratch/$1.pid"; }

# finish NAME: waits for it to end, and gives its exit status.
finish() {
    local id
    id=$(pid_of "$1")
    rm "$scratch/$1.pid"
    wait "$id"
}

# logged NAME CONDITION: whether an awk condition holds for a line of NAME.log. A field such as x=1 is f["x"].
logged() {
    awk '{ split("", f); for (i = 1; i <= NF; ++i) if (split($i, pair, "=") == 2) f[pair[1]] = pair[2] + 0 }
         '"$2"' { found = 1; exit } END { exit !found }' "$1.log"
}

# await NAME CONDITION: waits for such a line. It has no deadline, so a busy machine only makes it slower.
await() {
    echo "waiting for $1: $2"
    until logged "$@"; do
        kill -0 "$(pid_of "$1")" 2>/dev/null || logged "$@" || fail "$1 has ended"
        sleep 0.1
    done
}

lines() { wc -l <"$1.log"; }

# start_display WIDTHxHEIGHT: a new virtual screen, for all that is started later.
start_display() {
    start display Xvfb -displayfd 1 -nolisten tcp -screen 0 "$1x24"
    await display '/^[0-9]+$/'
    DISPLAY=:$(grep -Ex -m 1 '[0-9]+' display.log)
    export DISPLAY SDL_VIDEODRIVER=x11
}

# start_window COMMAND...: the playground as `window`, once it is playing and has the keyboard.
start_window() {
    start window "$@" --log
    await window '/^frame/'
    xdotool search --sync --name 'legato playground' windowfocus --sync
}
