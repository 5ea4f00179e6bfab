name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    container: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # Debian's mirrors also hold the arm64 packages that the Arm step unpacks.
        system: ['debian:12']
        step: [test, lint, address, thread, arm, emulated, package]
        include:
          # A container does here what the debian13 step does with debootstrap.
          - {system: 'debian:13', step: test}
          - {system: 'ubuntu:24.04', step: test}
          - {system: 'ubuntu:24.04', step: package}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run ${{ matrix.step }}
