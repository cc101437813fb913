name: Nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      rounds:
        description: Rounds of the soak
        type: number
        default: 200
  push:
    branches: [main]
    paths:
      - .github/workflows/nightly.yml
      - Cargo.*
      - examples/deck/**
      - scripts/**
      - src/**
      - tests/**
      - tui-test*/**

permissions:
  contents: read

concurrency:
  group: nightly-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  nightly:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: selftest
            run: TUI_TEST_REPEAT=50 cargo test --locked -p deck --test selftest
          - name: chaos
            run: >-
              TUI_TEST_CHAOS=random TUI_TEST_KEYBOARD=all TUI_TEST_REPEAT=5
              cargo test --locked --no-fail-fast -p deck -p tui-test-suite
              --test selftest --test gates --test regressions --test programs
          - name: soak
            run: scripts/soak "$ROUNDS"
          - name: box
            run: cargo test --locked -p tui-test-cli --test boxes -- --include-ignored
          - name: fuzz
            run: >-
              TUI_TEST_FUZZ_SEED="${GITHUB_RUN_NUMBER}00000" TUI_TEST_FUZZ_RUNS=20000
              cargo test --locked -p tui-test --all-features --lib -- emulator:: input:: workflow::keys
          - name: adopt
            run: scripts/adopt
          - name: oldest-dependencies
            run: scripts/oldest-dependencies
    env:
      ROUNDS: ${{ inputs.rounds || (github.event_name == 'push' && 10) || 200 }}
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the user namespaces that bubblewrap needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: |
          source scripts/tools
          ${{ matrix.run }}
      - if: failure() || cancelled()
        uses: actions/upload-artifact@v6
        with:
          name: tui-test-${{ matrix.name }}
          path: target/tui-test/
