# On Linux, the same commands that run on a desk: ./dev installs what each needs.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  debian:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        command: [test, adopt, lint, docs, sanitize, tsan, clang, libcxx, fastmath, x86, aarch64, windows, fuzz, package]
    steps:
      # The test of released programs reads the history, which the checkout takes only where git is installed.
      - run: apt-get update -qq && apt-get install -qq git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ./dev ${{ matrix.command }}

  conda:
    name: ${{ matrix.command }}
    runs-on: ubuntu-24.04 # It has conda.
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        command: [gcc16, wasm, zig, recipes]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: ./dev ${{ matrix.command }}

  native:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, os: windows-latest, triplet: x64-windows-static-md }
          - { name: macOS, os: macos-15, triplet: arm64-osx }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git clone --depth 1 https://github.com/microsoft/vcpkg "$RUNNER_TEMP/vcpkg" && "$RUNNER_TEMP/vcpkg/bootstrap-vcpkg.sh"
      - run: '"$RUNNER_TEMP/vcpkg/vcpkg" install --triplet ${{ matrix.triplet }} entt glm gtest highway'
      - run: >
          cmake -B build --toolchain "$RUNNER_TEMP/vcpkg/scripts/buildsystems/vcpkg.cmake"
          -DVCPKG_TARGET_TRIPLET=${{ matrix.triplet }} -DCMAKE_BUILD_TYPE=Release
          -DLEGATO_BUILD_TOOL=OFF -DLEGATO_BUILD_PLAYGROUND=OFF -DLEGATO_BUILD_BENCHMARKS=OFF
      - run: cmake --build build --config Release --parallel 3
      - run: ctest --test-dir build --build-config Release --output-on-failure --label-exclude 'package|compile'
