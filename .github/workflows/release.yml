name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95.0
      - run: scripts/package --tag "$GITHUB_REF_NAME"
      - name: Install the wheel, and run a manifest and a drive
        working-directory: ${{ runner.temp }}
        run: |
          python3 -m venv venv
          venv/bin/pip install --no-index "$GITHUB_WORKSPACE"/target/dist/*.whl
          export PATH="$PWD/venv/bin:/usr/bin:/bin"
          tui-test init --manifest
          tui-test run
          tui-test drive start -- sh
          tui-test drive submit 'expr 6 \* 7' --until 42
          tui-test drive stop
      - uses: actions/upload-artifact@v6
        with:
          name: dist-${{ matrix.runner }}
          path: target/dist/
          if-no-files-found: error

  attach:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.whl >SHA256SUMS
      - name: Attach the files to the tag's release, or to a new draft
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "$GITHUB_REF_NAME" --notes ""
          gh release upload "$GITHUB_REF_NAME" --clobber ./*.tar.gz ./*.whl SHA256SUMS
