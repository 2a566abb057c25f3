#!/usr/bin/env bash
# ./dev recipes [WAY...]: builds and runs a game that takes legato with CMake 3.22, from Conan and from vcpkg.
# Each tool comes from conda-forge and keeps its files in build/recipes. Neither package manager uses the network.
# The recipes are on trial and not the code, so it is built in joined groups and unoptimised.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"
deps=$root/build/deps
game=$root/tests/package/consumer

# build_game CMAKE OPTION...
build_game() {
    "$1" -S "$game" -B game -G Ninja "${@:2}" >&2
    "$1" --build game --parallel "$jobs" >&2
    game/game
}

by_cmake() {
    need_conda cmake322 'cmake=3.22'
    cp -R "$game" source
    mkdir source/legato
    cp -R "$root"/{CMakeLists.txt,cmake,include,src} source/legato
    game=$PWD/source build_game "$deps/cmake322/bin/cmake" -DFOLDER=legato -DCMAKE_UNITY_BUILD=ON
}

by_conan() {
    need_conda conan conan
    export CONAN_HOME=$PWD/home
    local conan=$deps/conan/bin/conan settings=(--no-remote -s compiler.cppstd=20 -s build_type=Debug -v warning
        -c "tools.cmake.cmaketoolchain:extra_variables={'CMAKE_UNITY_BUILD': 'ON'}")
    "$conan" profile detect >&2
    "$conan" create "$root/packaging/conan" "${settings[@]}" >&2
    "$conan" install --requires 'legato/[>=1]' -g CMakeDeps -g CMakeToolchain -of . "${settings[@]}" >&2
    build_game cmake --toolchain "$PWD/conan_toolchain.cmake" -DCMAKE_BUILD_TYPE=Debug
}

by_vcpkg() {
    need pkg-config zip
    need_conda vcpkg vcpkg
    export VCPKG_ROOT=$deps/vcpkg/share/vcpkg VCPKG_FORCE_SYSTEM_BINARIES=1 VCPKG_DISABLE_METRICS=1
    "$deps/vcpkg/bin/vcpkg" install legato --overlay-ports="$root/packaging/vcpkg" --binarysource=clear \
        --overlay-triplets="$root/tests/package/triplets" --triplet quick-linux \
        --x-install-root=installed --x-buildtrees-root=trees --x-packages-root=packages --downloads-root=downloads >&2
    build_game cmake -DCMAKE_PREFIX_PATH="$PWD/installed/quick-linux"
}

need g++ cmake ninja-build make
(($#)) || set -- cmake conan vcpkg
for way; do
    [[ $(type -t "by_$way") == function ]] || { say "WAY is cmake, conan or vcpkg, not '$way'" && exit 2; }
    rm -rf "$root/build/recipes/$way"
    mkdir -p "$root/build/recipes/$way"
    cd "$root/build/recipes/$way"
    "by_$way"
    echo "$way: the game built and ran"
done
