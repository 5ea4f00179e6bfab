name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian's mirrors also hold the arm64 packages that the Arm step unpacks.
    container: debian:12
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        step: [test, lint, address, thread, arm, emulated, package]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run ${{ matrix.step }}
