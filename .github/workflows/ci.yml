name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  AQUARIUS_INTERFACE: 127.0.0.1

jobs:
  linux:
    runs-on: ubuntu-24.04
    # Debian has packages of all three browsers, and Ubuntu has not. The image brings its own
    # Python, since the one that setup-python finds on the runner needs a newer C library.
    container:
      image: python:3.11-bookworm
      # The tests' LAN needs the privileges, orphaned processes an init, and browsers the memory.
      options: --privileged --init --shm-size 2g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      # It fetches geckodriver, and Python for Windows.
      - uses: mamba-org/setup-micromamba@v3
      # Without these the tests of the LAN would be skipped, and the job would still pass.
      - run: unshare --net true && test -c /dev/net/tun && micromamba --version
      - run: bash .ci/run
        env:
          # The runner's default belongs to another user, so pip would not keep its cache there.
          HOME: /root

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, macos-15-intel, ubuntu-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      # Samples under tests/ are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py test

  wheel:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install build uv
      - run: python -m scripts.wheels
      - run: python -m scripts.try_package wheel
      - run: python -m build
      - uses: actions/upload-artifact@v7
        with:
          name: wheel
          path: dist/*
          if-no-files-found: error

  program:
    if: github.ref_type == 'tag'
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install ".[standalone]"
      - run: python -m scripts.standalone
      - uses: actions/upload-artifact@v7
        with:
          name: program-${{ matrix.os }}
          path: dist/aquarius-lan*
          if-no-files-found: error

  linux-program:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    # An old Linux, since a program needs a C library as new as the one that built it.
    container:
      image: python:3.13-bullseye
      options: --init
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: python -m pip install ".[standalone]"
      - run: python -m scripts.standalone
      - uses: actions/upload-artifact@v7
        with:
          name: program-linux
          path: dist/aquarius-lan*
          if-no-files-found: error

  release:
    needs: [linux, tests, wheel, program, linux-program]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
