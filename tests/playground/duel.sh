#!/usr/bin/env bash
# The duel between two processes, over 20% loss. Then one leaves, and another takes its place.
set -euo pipefail
playground=$1
# shellcheck source=scripts/processes.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/processes.sh"

start first "$playground" --game duel --headless --invite --network none
await first '/listening/'
address=$(awk '/listening on/ { print $NF }' first.log)
start second "$playground" --game duel --headless --connect "$address" --delay 40 --loss 20
for name in first second; do await $name 'f["confirmed"] > 130 && f["rollbacks"] > 0'; done
kill "$(pid_of second)"
finish second || fail "the second peer did not end cleanly"
await first '/opponent=absent/'

start third "$playground" --game duel --headless --connect "$address"
await third 'f["confirmed"] > 30'
for name in first second third; do
    if logged $name 'f["desync"] > 0'; then fail "$name saw a desync"; fi
done
