# shellcheck shell=bash
# Installing and building, for ./dev and the scripts beside this one. They set $root first.
# All of them run in the bash 3.2 of macOS: no mapfile, no associative arrays, and no bare expansion of an empty array.
: "${root:?}"
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export clang_packages=(clang-19 libclang-rt-19-dev)
export libcxx_packages=(libc++-19-dev libc++abi-19-dev googletest)
export display_packages=(xvfb xdotool libgl1-mesa-dri)

say() { echo "dev: $*" >&2; }

# need PACKAGE...: installs those that are missing, by their Debian names.
need() {
    local package missing=() elevate=()
    if ! command -v apt-get >/dev/null; then
        say "this needs your system's equivalents of: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || { say "as root, run: apt-get install ${missing[*]}" && exit 1; }
        elevate=(sudo)
    fi
    say "installing ${missing[*]}"
    ${elevate[@]+"${elevate[@]}"} apt-get update -qq >&2 </dev/null || say "could not update every package list; going on"
    ${elevate[@]+"${elevate[@]}"} env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -o Dpkg::Use-Pty=0 --no-install-recommends "${missing[@]}" >/dev/null </dev/null
}

conda_program() { command -v micromamba || command -v conda; }

# need_conda FOLDER PACKAGE [FLAG...]: a package of conda-forge, in a prefix of its own in build/deps.
need_conda() {
    local prefix=$root/build/deps/$1 conda
    [[ ! -d $prefix/conda-meta ]] || return 0
    conda=$(conda_program) || { say "this needs micromamba or conda, for $2" && return 1; }
    say "installing $2 in $prefix"
    "$conda" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2 </dev/null ||
        { rm -rf "$prefix" && return 1; }
}

# Debian 12 has no EnTT. Without conda, CMake downloads it.
need_entt() {
    conda_program >/dev/null || return 0
    need_conda entt 'entt>=3.14' --no-deps || say "could not install EnTT from conda-forge"
}

need_node() {
    command -v npm >/dev/null || need nodejs npm
    command -v npm >/dev/null || return 0
    [[ $root/tool/web/node_modules/.package-lock.json -nt $root/tool/web/package-lock.json ]] ||
        (cd "$root/tool/web" && npm ci --no-audit --no-fund --loglevel error >&2 </dev/null)
}

# Without these, the tests of the pages are skipped, with the reason; in CI they fail.
need_browser() {
    command -v chromium >/dev/null || (need chromium) || say "could not install Chromium"
    need_node || say "could not install the pages' test tools"
}

# Without these, the test of the playground's window is skipped, with the reason; in CI it fails.
need_display() { (need "${display_packages[@]}") || say "could not install Xvfb"; }

# read_lines NAME: puts the lines of standard input in the array NAME.
read_lines() {
    local line
    eval "$1=()"
    # shellcheck disable=SC2034 # The eval uses it.
    while IFS= read -r line; do eval "$1+=(\"\$line\")"; done
}

# need_parts PART...: installs what these parts of the build need.
need_parts() {
    local part packages=(g++ cmake ninja-build pkg-config libhwy-dev)
    local readers=(libfmt-dev nlohmann-json3-dev libzip-dev liblzma-dev zlib1g-dev libcli11-dev)
    for part; do
        case $part in
        TOOL) packages+=("${readers[@]}") ;;
        PLAYGROUND) packages+=("${readers[@]}" libglm-dev libsdl2-dev libimgui-dev libstb-dev libenet-dev libgl-dev
            libbox2d-dev fonts-dejavu-core) ;;
        TESTS) packages+=(git make luajit libglm-dev libgtest-dev libgmock-dev) ;;
        BENCHMARKS) packages+=(libglm-dev libbenchmark-dev) ;;
        esac
    done
    conda_program >/dev/null || [[ $* == TOOL ]] || packages+=(git ca-certificates)
    # shellcheck disable=SC2046 # Package names hold no spaces.
    need $(printf '%s\n' "${packages[@]}" | sort -u)
    [[ $* == TOOL ]] || need_entt
}

# configure PRESET PART...: turns these parts on. Parts that an earlier call turned on stay on.
configure() {
    local preset=$1 part options=() cache=$root/build/$1/CMakeCache.txt
    shift
    need_parts "$@"
    for part in TOOL PLAYGROUND TESTS BENCHMARKS; do
        [[ -f $cache ]] || options+=("-DLEGATO_BUILD_$part=OFF")
    done
    for part; do
        grep -qsx "LEGATO_BUILD_$part:BOOL=ON" "$cache" || options+=("-DLEGATO_BUILD_$part=ON")
    done
    # Only CI makes warnings errors in the everyday build, since a user's newer compiler may have new ones.
    [[ ${CI:-} != true ]] || options+=(-DLEGATO_REQUIRE_ENTT=ON -DLEGATO_WARNINGS_AS_ERRORS=ON)
    if ((${#options[@]})) || [[ ! -f $root/build/$preset/build.ninja ]]; then
        cmake -S "$root" --preset "$preset" --log-level WARNING ${options[@]+"${options[@]}"} >/dev/null
    fi
}

# build PRESET TARGET PART...
build() {
    configure "$1" "${@:3}"
    cmake --build "$root/build/$1" --target "$2" --parallel "$jobs" >&2
}

# run_tests PRESET [CTEST_ARGS]
run_tests() { (cd "$root" && ctest --preset "$1" --parallel "$jobs" "${@:2}"); }
