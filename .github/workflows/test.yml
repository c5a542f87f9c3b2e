name: Test

on:
  pull_request:
  # The site's workflow runs this on each push to main, and the release's on each tag.
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # .ci/run installs Debian's browsers, which Ubuntu has only as snaps.
    container: rust:bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          package-manager-cache: false
      - run: rustup component add rustfmt clippy
      # Firefox refuses to run in a home folder that another user owns.
      - run: HOME=/root .ci/run
