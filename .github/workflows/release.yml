# A tag such as v0.1.0 tests and builds Veilkeep on each platform, and drafts a release of the archives.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Debian's older C library lets the binary run on more systems than the runner's would.
          - { runner: ubuntu-latest, container: "rust:bookworm" }
          - { runner: ubuntu-24.04-arm, container: "rust:bookworm" }
          - { runner: macos-latest }
          - { runner: macos-15-intel }
          - { runner: windows-latest, ending: .exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      BINARY: target/release/veilkeep${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v6
      - run: cargo test --workspace --locked
      - run: cargo build --release --locked
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: test "$("$BINARY" --version)" = "veilkeep ${GITHUB_REF_NAME#v}"
      - run: .ci/try "$BINARY"
      - run: .ci/archive "$BINARY" dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum veilkeep-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes veilkeep-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
