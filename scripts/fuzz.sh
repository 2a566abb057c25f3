#!/usr/bin/env bash
# ./dev fuzz [SECONDS [NAME...]]: runs each fuzzer of tests/fuzz, or those named, for that long.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"
cd "$root"

seconds=${1:-60}
names=("${@:2}")
[[ $seconds =~ ^[1-9][0-9]*$ ]] || { say "SECONDS is a whole number from 1, not '$seconds'" && exit 2; }
((${#names[@]})) || read_lines names < <(basename -s _fuzzer.cpp tests/fuzz/*_fuzzer.cpp)
for name in "${names[@]}"; do
    [[ -f tests/fuzz/${name}_fuzzer.cpp ]] || { say "there is no tests/fuzz/${name}_fuzzer.cpp" && exit 2; }
done

need "${clang_packages[@]}" googletest
status=0
for name in "${names[@]}"; do
    build fuzz "${name}_fuzzer" TOOL TESTS
    # What a run learns stays in `corpus` for the next. The seeds are only read.
    work=build/fuzz/runs/$name
    mkdir -p "$work/corpus"
    say "fuzzing $name for $seconds s"
    if "build/fuzz/bin/${name}_fuzzer" -max_total_time="$seconds" -timeout=20 -malloc_limit_mb=1024 \
        -artifact_prefix="$work/" "$work/corpus" "tests/fuzz/seeds/$name" 2>"$work/log"; then
        echo "$name: $(tail -n 1 "$work/log")"
    else
        tail -n 40 "$work/log" >&2
        echo "$name: FAILED. See $work/log. Once it is mended, keep the input in tests/fuzz/seeds/$name"
        status=1
    fi
done
exit $status
