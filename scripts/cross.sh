#!/usr/bin/env bash
# ./dev aarch64 and ./dev windows: the library's tests, cross-compiled and run under an emulator.
# The target's libraries go in build/deps, so the system gains no foreign packages.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"

target=$1
shift
deps=$root/build/deps/$target

# unpack ARCHITECTURE PACKAGE...: Debian's packages, without what they depend on, into $deps.
unpack() {
    local state=$deps/apt package
    local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "APT::Sandbox::User=$(id -un)"
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state")
    say "unpacking ${*:2} in $deps"
    mkdir -p "$state/lists/partial"
    touch "$state/status"
    "${apt[@]}" update >&2 || say "could not update every package list; going on"
    (cd "$state" && "${apt[@]}" download "${@:2}" >&2)
    for package in "$state"/*.deb; do dpkg-deb --extract "$package" "$deps"; done
    rm -r "$state"
}

aarch64_libraries() { unpack arm64 libglm-dev libgtest-dev libgmock-dev libhwy-dev libhwy1; }

windows_libraries() {
    unpack amd64 libglm-dev googletest
    say "building GoogleTest for Windows"
    # Its project names C too, though it has none.
    cmake -S "$deps/usr/src/googletest" -B "$deps/googletest" -G Ninja -DCMAKE_INSTALL_PREFIX="$deps/usr" \
        --toolchain "$root/cmake/toolchains/windows.cmake" -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix \
        -DBUILD_GMOCK=OFF >/dev/null
    cmake --build "$deps/googletest" --target install --parallel "$jobs" >/dev/null
}

# One server for all the tests: without it, each would wait seconds for its own. It serves only this prefix.
start_wine() {
    export WINEPREFIX=$deps/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    mkdir -p "$WINEPREFIX"
    wineserver --persistent </dev/null >/dev/null 2>&1
    trap 'wineserver --kill' EXIT
    wineboot </dev/null >/dev/null 2>&1
}

case $target in
aarch64) need cmake ninja-build g++-aarch64-linux-gnu qemu-user ;;
windows) need cmake ninja-build g++-mingw-w64-x86-64-posix wine wine64 ;;
esac
if [[ ! -f $deps/ready ]]; then
    "${target}_libraries"
    touch "$deps/ready"
fi
build "$target" all TESTS
[[ $target != windows ]] || start_wine
run_tests "$target" "$@"
