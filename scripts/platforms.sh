#!/usr/bin/env bash
# ./dev PLATFORM [CTEST_ARGS]: builds with another compiler or for another system, and runs the tests where it can.
# Each has a preset of its name. What Debian has for another processor, or conda-forge alone has, goes in build/deps.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"

platform=$1
shift
deps=$root/build/deps

# unpack ARCHITECTURE PACKAGE...: Debian's packages, without what they depend on, into this platform's folder.
unpack() {
    local folder=$deps/$platform package
    local state=$folder/apt
    local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "APT::Sandbox::User=$(id -un)"
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state")
    [[ ! -f $folder/ready ]] || return 0
    say "unpacking ${*:2} in $folder"
    mkdir -p "$state/lists/partial"
    touch "$state/status"
    "${apt[@]}" update >&2 || say "could not update every package list; going on"
    (cd "$state" && "${apt[@]}" download "${@:2}" >&2)
    for package in "$state"/*.deb; do dpkg-deb --extract "$package" "$folder"; done
    rm -r "$state"
    touch "$folder/ready"
}

# Highway's run-time package is libhwy1 or libhwy1t64, by the release.
highway_library() { dpkg-query -W -f '${Depends}' libhwy-dev | grep -o 'libhwy[0-9a-z]*' | head -n 1; }

# borrow_headers NAME...: these entries of /usr/include, in a folder of their own, for a compiler with its own system.
borrow_headers() {
    local name
    mkdir -p "$deps/$platform/include"
    for name; do ln -sfn "/usr/include/$name" "$deps/$platform/include/$name"; done
}

# One server for all the tests: without it, each would wait seconds for its own. It serves only this prefix.
start_wine() {
    export WINEPREFIX=$deps/windows/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    mkdir -p "$WINEPREFIX"
    wineserver --persistent </dev/null >/dev/null 2>&1
    trap 'wineserver --kill' EXIT
    wineboot </dev/null >/dev/null 2>&1
}

# Compiles and links only: neither system's programs run here.
build_with_zig() {
    local target
    need_conda zig 'zig=0.15'
    export ZIG_GLOBAL_CACHE_DIR=$deps/zig-cache ZIG_LOCAL_CACHE_DIR=$deps/zig-cache
    for target in zig-macos zig-windows; do
        build "$target" all
        "$deps/zig/bin/zig" c++ -target "$(sed -n 's/^CMAKE_CXX_COMPILER_TARGET:[A-Z]*=//p' "$root/build/$target/CMakeCache.txt")" \
            -std=c++20 -I "$root/include" "$root/tests/package/consumer/game.cpp" "$root/build/$target/src/liblegato.a" \
            -o "$root/build/$target/game"
        say "linked build/$target/game"
    done
}

need cmake ninja-build libhwy-dev libglm-dev googletest
parts=(TESTS)
case $platform in
clang)
    need "${clang_packages[@]}"
    parts+=(TOOL PLAYGROUND)
    ;;
libcxx)
    need "${clang_packages[@]}" "${libcxx_packages[@]}"
    parts+=(TOOL)
    ;;
gcc16)
    need_parts TOOL
    need_conda gcc16 'gxx_linux-64=16'
    need_conda fmt12 'fmt=12'
    parts+=(TOOL)
    ;;
fastmath) ;;
x86)
    need g++-i686-linux-gnu
    unpack i386 libglm-dev libhwy-dev "$(highway_library)"
    ;;
aarch64)
    need g++-aarch64-linux-gnu qemu-user
    unpack arm64 libglm-dev libhwy-dev "$(highway_library)"
    ;;
windows)
    need g++-mingw-w64-x86-64-posix wine wine64
    unpack amd64 libglm-dev
    ;;
wasm)
    need_conda emscripten 'emscripten=4.0'
    unpack amd64 libglm-dev
    borrow_headers hwy
    export CONDA_PREFIX=$deps/emscripten PATH=$deps/emscripten/bin:$PATH
    ;;
zig)
    build_with_zig
    exit
    ;;
esac
build "$platform" all "${parts[@]}"
[[ $platform != windows ]] || start_wine
run_tests "$platform" "$@"
