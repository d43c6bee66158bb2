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

env:
  CARGO_INCREMENTAL: 0
  CARGO_TERM_COLOR: always

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.100 --profile minimal --component clippy,rustfmt && rustup default 1.100
      - uses: Swatinem/rust-cache@v2
      - run: scripts/install-packages test
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
      - run: cargo doc --locked --workspace --all-features --no-deps
        env:
          RUSTDOCFLAGS: -D warnings
      - run: scripts/test --workspace --features camshaft/widgets

  # The runners have no GPU, so both APIs draw with WARP.
  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.100 --profile minimal --component clippy && rustup default 1.100
      - uses: Swatinem/rust-cache@v2
      - run: cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
      - name: Test on Direct3D 12
        run: cargo test --locked --workspace --features camshaft/widgets
        env:
          CAMSHAFT_BACKEND: d3d12
      - name: Test on Direct3D 11
        run: cargo test --locked --workspace --features camshaft/widgets --test camshaft --test drive --test gpu
        env:
          CAMSHAFT_BACKEND: d3d11
      - name: Test what Wine cannot
        run: cargo test --locked --workspace --features camshaft/widgets --test conformance -- --ignored
