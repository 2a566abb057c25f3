#!/usr/bin/env bash
# A server and two clients, as three processes with no display, over a lossy link on loopback.
set -euo pipefail
playground=$1
# shellcheck source=scripts/processes.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/processes.sh"
unset DISPLAY WAYLAND_DISPLAY

start server "$playground" --serve --crowd 300
await server '/listening on 127.0.0.1:/'
address=$(awk '/listening on/ { print $NF }' server.log)
join() { start "$1" "$playground" --connect "$address" --headless --log --delay 30 --jitter 30 --loss 10 --duplicates 5; }

# The server shoves the client, which is corrected. Later, 10 predictions in a row, made on the move, are exact.
converges() { await "$1" "NR > ${2:-0} && f[\"max_correction\"] > 0.5 && f[\"confirmed\"] >= 10"; }

join ann
join bob
for client in ann bob; do
    await $client 'f["others"] >= 1 && f["crowd"] == 300 && f["loss"] > 0'
    converges $client
done
await ann 'f["hits"] > 0'

echo "A client is killed. The server lets it go, and takes it back."
seen=$(lines ann)
kill -KILL "$(pid_of bob)"
finish bob 2>/dev/null || true
await server '/left$/'
await ann "NR > $seen && /^frame/ && f[\"others\"] == 0"
seen=$(lines ann)
join bob_again
converges bob_again
await ann "NR > $seen && f[\"others\"] >= 1"

echo "The server falls silent. A client says so, and rejoins when it is back."
kill -STOP "$(pid_of server)"
until [[ $(grep '^client:' ann.log | tail -n 1) == *'is gone'* ]]; do sleep 0.1; done
seen=$(lines ann)
kill -CONT "$(pid_of server)"
converges ann "$seen"

for name in ann bob_again server; do
    kill "$(pid_of "$name")"
    finish $name || fail "$name did not end cleanly"
done
logged server '/bad packets dropped: 0$/' || fail "the server dropped an honest packet"
for client in ann bob bob_again; do
    # Each join has a timeline of its own.
    awk -F '[ =]' '/^frame .* hits=/ { if ($3 == join && $5 < time) exit 1; join = $3; time = $5 }' $client.log ||
        fail "render time went back for $client"
done
