name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  workbench:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/web
      - name: Gather the page and the npm package
        run: |
          mkdir release
          cp web/dist/index.html release/rebuke-workbench.html
          npm pack ./web/engine --pack-destination release
      - uses: actions/upload-artifact@v4
        with:
          name: workbench
          path: release

  command:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup target add "$TARGET"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: cargo build --locked --profile dist --target "$TARGET"
      - name: Pack it with its licences
        run: |
          name="rebuke-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" release
          cp "target/$TARGET/dist/rebuke$SUFFIX" README.md CREDITS.md LICENSE-* "$name"
          node web/scripts/command-notices.js "$TARGET" >"$name/NOTICES.txt"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "release/$name.zip" "$name"
          else
            tar -czf "release/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: release

  release:
    needs: [workbench, command]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: release
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
