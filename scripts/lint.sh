#!/usr/bin/env bash
# ./dev lint and ./dev format.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"
cd "$root"

mapfile -t sources < <(find include src formats sim tool samples tests bench -name node_modules -prune -o \
    \( -name '*.cpp' -o -name '*.hpp' \) -print)

need clang-format-19
[[ $1 != format ]] || exec clang-format-19 -i "${sources[@]}"

need "${clang_packages[@]}" clang-tidy-19 shellcheck
need_node
say "clang-format"
clang-format-19 --dry-run --Werror "${sources[@]}"
say "shellcheck"
shellcheck --external-sources dev .ci/run scripts/*.sh tests/*/*.sh
say "eslint and tsc"
npm --prefix tool/web run --silent lint
say "clang-tidy"
configure lint TOOL PLAYGROUND TESTS BENCHMARKS
cmake build/lint >/dev/null
# Largest first, so that no long file is left to run alone at the end.
printf '%s\n' "${sources[@]}" | grep '\.cpp$' | xargs ls -S |
    xargs -P "$jobs" -n 1 clang-tidy-19 --quiet -p build/lint 2> >(grep -v 'warnings\? generated' >&2)
