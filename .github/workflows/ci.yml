# The same commands that run on a desk. ./dev installs what each needs.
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
  check:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        command: [test, lint, sanitize, tsan, clang, aarch64, windows, fuzz, package]
    steps:
      - uses: actions/checkout@v4
      - run: ./dev ${{ matrix.command }}
