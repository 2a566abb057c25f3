#!/usr/bin/env bash
# reference.sh html: ./dev docs, the API reference. reference.sh check: fails on a public name with no comment.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"
cd "$root"

need doxygen
mkdir -p build/docs
version=$(sed -n -E 's/^#define LEGATO_VERSION_(MAJOR|MINOR|PATCH) //p' include/legato/version.h | paste -s -d . -)
{
    cat docs/Doxyfile
    echo "PROJECT_NUMBER = $version"
    [[ $1 == html ]] || printf '%s\n' "GENERATE_HTML = NO" "GENERATE_XML = YES" "WARN_AS_ERROR = FAIL_ON_WARNINGS"
} | doxygen - >&2
[[ $1 != html ]] || echo "$root/build/docs/html/index.html"
