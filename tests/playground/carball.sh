#!/usr/bin/env bash
# The car-and-ball game as two processes with no window, each with a bot at the wheel.
set -euo pipefail
playground=$1
# shellcheck source=scripts/processes.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/processes.sh"

start host "$playground" --game carball --headless --invite --network none --delay 30 --loss 10
await host '/listening on/'
address=$(sed -n 's/.*listening on //p' host.log)
start guest "$playground" --game carball --headless --connect "$address" --delay 30 --loss 10 --seconds 5
finish guest || fail "the guest did not end cleanly"
kill "$(pid_of host)"
finish host || fail "the host did not end cleanly"
for name in host guest; do
    logged $name 'f["snapshots"] > 0 && f["replays"] > 0 && f["most_steps"] <= 48' || fail "$name did not play"
done
