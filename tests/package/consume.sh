#!/usr/bin/env bash
# consume.sh WAY: takes legato in one of the ways below, in a scratch folder, and runs what comes of it.
# The environment names legato's checkout and build, and the tools: see CMakeLists.txt.
set -euo pipefail
: "${SOURCE:?}" "${BUILD:?}" "${VERSION:?}" "${LIBDIR:?}" "${CXX:?}" "${CMAKE:?}" "${CPACK:?}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$SOURCE/tests/package/consumer" "$scratch/game"
cd "$scratch"
prefix="$scratch/moved here"
errors=-Wno-error # A user's newer compiler may have new warnings.
[[ ${CI:-} != true ]] || errors=-Werror

fail() { echo "FAILED: $*" >&2 && exit 1; }
has_batch() { [[ ${HAS_BATCH:?} == 1 ]]; }
configure() { "$CMAKE" -S game -B out -DCMAKE_PREFIX_PATH="$prefix" "$@"; }

build_and_run() {
    configure "$@"
    "$CMAKE" --build out
    out/game
}

# refused REASON OPTION...
refused() {
    ! configure "${@:2}" >log 2>&1 || fail "find_package accepted ${*:2}"
    tr -s ' \n' ' ' <log | grep -q "$1" || fail "no '$1' in: $(<log)"
}

install_and_move() {
    "$CMAKE" --install "$BUILD" --prefix "$scratch/first" >/dev/null
    mv first "$prefix"
    ! grep -rIlF -e "$SOURCE/" -e "$BUILD/" -e "$scratch" "$prefix" || fail "these files hold an absolute path"
}

by_find_package() {
    install_and_move
    build_and_run -DWANTED="${VERSION%.*}" -DCOMPONENTS=core -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON
    refused "compatible with requested version" -DWANTED=$((${VERSION%%.*} + 1))
    refused "no component sound" -DWANTED="$VERSION" -DCOMPONENTS=sound
    refused "component batch is missing" -DCOMPONENTS=batch
    has_batch || return 0
    build_and_run -DCOMPONENTS="core;batch" -DCMAKE_DISABLE_FIND_PACKAGE_hwy=OFF
    out/crowd
}

by_pkg_config() {
    install_and_move
    export PKG_CONFIG_PATH=$prefix/$LIBDIR/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    pkg-config --exact-version="$VERSION" legato
    # xargs undoes the quoting that pkg-config gives to spaces.
    pkg-config --cflags --libs legato | xargs "$CXX" -std=c++20 game/game.cpp -o program
    ./program
    has_batch || return 0
    pkg-config --cflags --libs legato-batch | xargs "$CXX" -std=c++20 game/crowd.cpp -o program
    ./program
}

# A project in C alone, which never names C++.
by_c() {
    install_and_move
    cp "$SOURCE/samples/docs/c_game.c" game/c
    "$CMAKE" -S game/c -B out -DCMAKE_PREFIX_PATH="$prefix"
    "$CMAKE" --build out
    out/c_game
    export PKG_CONFIG_PATH=$prefix/$LIBDIR/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    pkg-config --cflags --libs legato-c | xargs "${CC:?}" -std=c99 game/c/c_game.c -o program
    LD_LIBRARY_PATH=$prefix/$LIBDIR ./program
}

by_amalgamation() {
    "$CMAKE" -Dout=legato -P "$SOURCE/cmake/Amalgamate.cmake"
    "$CXX" -std=c++20 -fno-exceptions -fno-rtti -Wall -Wextra "$errors" -c legato/legato.cpp
    "${CC:?}" -std=c99 -I. "$SOURCE/samples/docs/c_game.c" legato.o "-l${RUNTIME:?}" -lm -o program
    ./program
}

# With -fwhole-program, g++ spends no time on what the game never calls. Clang ignores it.
by_fast_math() {
    printf '#include "%s"\n' "$SOURCE"/src/{core,playback,predict,remote,rollback,scroll,sync}/*.cpp \
        "$SOURCE/tests/package/fast_math.cpp" >unity.cpp
    "$CXX" -std=c++20 -O2 -ffast-math -fwhole-program -I"$SOURCE/include" unity.cpp -o program
    ./program
}

by_archive() {
    "$CPACK" --config "$BUILD/CPackConfig.cmake" -G TGZ -B packed
    tar -xf packed/legato-"$VERSION"-*.tar.gz
    mv legato-"$VERSION"-* "$prefix"
    build_and_run
    [[ ${HAS_TOOL:?} == 0 || $("$prefix/bin/legato" --version) == "legato $VERSION" ]] || fail "no legato command"
}

# As on a console: the library's own sources get these flags too.
by_add_subdirectory() {
    mkdir game/legato
    cp -R "$SOURCE"/{CMakeLists.txt,cmake,include,src} game/legato
    local flags="-fno-exceptions -fno-rtti -Wall -Wextra -Wconversion -Wshadow $errors"
    build_and_run -DFOLDER=legato -DCMAKE_CXX_FLAGS="$flags"
    "$CMAKE" --install out --prefix "$prefix"
    [[ ! -e $prefix ]] || fail "legato added to its parent's install"
}

by_fetch_content() {
    unset "${!GIT_@}" # A git hook that runs the tests sets these to the checkout.
    mkdir origin
    cp -R "$SOURCE"/{CMakeLists.txt,cmake,include,src} origin
    local git=(env GIT_CONFIG_GLOBAL=/dev/null git -C origin -c user.name=test -c user.email=)
    "${git[@]}" init --quiet
    "${git[@]}" add .
    "${git[@]}" commit --quiet --message "The working tree"
    "${git[@]}" tag release
    build_and_run -DGIT_URL="file://$scratch/origin" -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
    [[ $(echo out/_deps/*-src) == out/_deps/legato-src ]] || fail "legato fetched something"
}

# The commands that write a page need nothing beside the program, and write where they are run.
by_command() {
    install_and_move
    cd game
    "$prefix/bin/legato" lab --entities 1
    "$prefix/bin/legato" chart song.osu
    for page in legato-lab.html legato-chart.html; do
        grep -q '</html>' $page || fail "$page is not a whole page"
    done
}

"by_$1"
