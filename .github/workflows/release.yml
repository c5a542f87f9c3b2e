name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Debian 12, so that the binary runs with an older glibc than the runner's.
          - { os: ubuntu-24.04, container: "rust:bookworm" }
          - { os: macos-latest }
          - { os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          package-manager-cache: false
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo build --locked --release --package botyard
      - run: scripts/dist
      - run: scripts/try-dist
      - if: matrix.container
        run: apt-get update && apt-get install -y python3-venv python3-pip
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python3 -m pip wheel --no-deps --wheel-dir target/dist .
      - run: scripts/try-wheel
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: target/dist/*

  publish:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.tar.gz ./*.whl --repo "$GITHUB_REPOSITORY" --generate-notes --draft
        env:
          GH_TOKEN: ${{ github.token }}
