name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      # The compile-fail tests hold this compiler's wording.
      - run: rustup default 1.95.0 && rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the user namespaces that bubblewrap needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test
      - if: failure() || cancelled()
        uses: actions/upload-artifact@v6
        with:
          name: tui-test-linux
          path: target/tui-test/

  macos:
    runs-on: macos-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - run: brew install tmux
      - run: cargo check --locked --workspace --all-targets --all-features
      - run: cargo test --locked --test quickstart
      - run: cargo test --locked -p deck
      - if: failure() || cancelled()
        uses: actions/upload-artifact@v6
        with:
          name: tui-test-macos
          path: target/tui-test/

  portability:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/portability
