#!/usr/bin/env bash
# What the playground says to a call that it cannot serve, and to --cost.
set -euo pipefail
playground=$1
# shellcheck source=scripts/processes.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/processes.sh"
export SDL_VIDEODRIVER=dummy

# refuses STATUS TEXT ARGS...
refuses() {
    local status=0
    "$playground" "${@:3}" >call.log 2>&1 || status=$?
    ((status == $1)) || fail "${*:3}: the exit status is $status"
    grep -qF -- "$2" call.log || fail "${*:3}: it does not say: $2"
}

refuses 1 './dev play --headless'
refuses 1 'is not HOST:PORT' --connect 127.0.0.1
refuses 2 'excludes' --serve --headless
refuses 2 'from 0 to 10000' --crowd 10001
refuses 2 'from 0 to 90' --loss nan
refuses 2 '--send-rate' --send-rate 7
refuses 1 'not one of none, wired' --network wify
printf 'send_ms,delay_ms\n0,10\n10,-4\n' >bad.csv
refuses 1 'bad.csv:3:' --network bad.csv
refuses 1 'bad.csv' --chart bad.csv

start server "$playground" --serve --crowd 10000
await server '/listening/'
address=$(awk '/listening on/ { print $NF }' server.log)
refuses 1 "cannot listen on $address" --serve --port "${address#*:}"

start client "$playground" --connect "$address" --headless --log --cost
await client 'f["crowd"] == 10000'
kill "$(pid_of client)"
finish client
# shellcheck disable=SC2016 # The fields are awk's.
logged client '/with a crowd of 10000/' && logged client '$1 == "both" && $2 > 0' && exit
fail "--cost printed no cost"
