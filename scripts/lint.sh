#!/usr/bin/env bash
# ./dev lint and ./dev format.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"
cd "$root"

sources=() units=()
read_lines sources < <(find cmake include src formats sim tool samples tests bench -name node_modules -prune -o \
    \( -name '*.cpp' -o -name '*.hpp' -o -name '*.ipp' -o -name '*.c' -o -name '*.h' \) -print)

need clang-format-19
[[ $1 != format ]] || exec clang-format-19 -i "${sources[@]}"

need "${clang_packages[@]}" shellcheck flake8 mypy lua-check
need_node
# Version 22 skips the system's headers, which halves its time. Ubuntu 24.04 has only the older one.
export clang_tidy=clang-tidy-22
(need $clang_tidy) || { clang_tidy=clang-tidy-19 && need $clang_tidy; }
say "clang-format"
clang-format-19 --dry-run --Werror "${sources[@]}"
say "shellcheck"
shellcheck --external-sources dev .ci/run scripts/*.sh tests/*/*.sh
say "flake8 and mypy"
flake8 --max-line-length 120 packaging
# Conan is not installed for this, so its own names go unchecked.
mypy --strict --ignore-missing-imports --allow-subclassing-any --cache-dir build/mypy packaging/conan/conanfile.py >&2
say "luacheck"
luacheck --quiet --std luajit tests/c/*.lua >&2
say "doxygen"
scripts/reference.sh check
say "eslint and tsc"
npm --prefix tool/web run --silent lint
say "clang-tidy"
need_parts TOOL PLAYGROUND TESTS BENCHMARKS
cmake --preset lint --log-level WARNING >/dev/null

# Most of clang-tidy's time goes on headers, so it reads the files in the groups that the build joins them in.
# Clang's analyser follows included .cpp files only if the path of the group holds this word.
export database=$root/build/lint/UnifiedSource
read_lines units < <(sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$database/compile_commands.json" | grep -v /generated/)
joined=$(printf '%s\n' "${units[@]}" && printf '%s\n' "${units[@]}" | grep /Unity/ | tr '\n' '\0' | xargs -0 cat)
for source in "${sources[@]}"; do
    [[ $source != *.c* || $joined == *"$root/$source"* ]] || units+=("$root/$source")
done

tidy() {
    local checks=-bugprone-suspicious-include
    # Path analysis spends its whole budget in the branches of GoogleTest's macros; the sanitizers run these paths.
    [[ $1 != *_test.dir/* ]] || checks+=',-clang-analyzer-*'
    # Google Benchmark keeps what it is given to register, where the analyser cannot see.
    [[ $1 != */legato_bench.dir/* ]] || checks+=',-clang-analyzer-cplusplus.NewDeleteLeaks'
    # The analyser's shallow mode, and a tenth of its usual budget for each function, keep CI short.
    local budget=(-Xclang -analyzer-config -Xclang 'mode=shallow,max-nodes=22500')
    "$clang_tidy" --quiet -p "$database" --checks="$checks" "${budget[@]/#/--extra-arg=}" "$1" \
        2> >(grep -v 'warnings\? generated' >&2)
}
export -f tidy
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\0' "${units[@]}" | xargs -0 -P "$jobs" -n 1 bash -c 'tidy "$1"' tidy
