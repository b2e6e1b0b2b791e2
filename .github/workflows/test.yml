name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: cargo xtask perft
      - if: runner.os == 'Linux'
        run: cargo test --workspace --locked
      # The other crates' tests have shell scripts for engines, and read /proc.
      - if: runner.os != 'Linux'
        run: cargo test --locked --package=plyforge-{bitboard,movegen,notation,rules,perft,stats,system,games}
      - run: cargo xtask interop dist

  oldest-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.88 --profile minimal --no-self-update
      - run: cargo +1.88 check --workspace --all-targets --locked
