# Builds every package and tries it on each platform. It publishes nothing: the files stay with the run.
name: Release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read

jobs:
  # The pinned sources are Debian 12's. zig builds all four platforms from here.
  build:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: apt-get update -qq
      - run: ./dev dist
      - run: ./dev deb
      # An artifact loses the files' modes, and an archive keeps them.
      - run: tar -cf packages.tar build-dist/out build-deb/*.deb
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: packages.tar

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: tar -xf packages.tar
      - run: ./dev packages
      - run: ./dev packages --stories
      - run: ./dev test
