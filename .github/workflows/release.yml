name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates curl bzip2 qemu-user
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: krew/package
      - name: Check that the tag is the project's version
        run: 'grep -x "  version: $GITHUB_REF_NAME" build/dist/sveltos.yaml'
      - run: SVELTOS_PLUGIN=build/release/amd64/kubectl-sveltos tests/run release
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: build/dist/*.tar.gz

  macos:
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    # A failure here leaves that platform out of the manifest and holds nothing else back.
    continue-on-error: true
    steps:
      - uses: actions/checkout@v4
      - run: krew/package-macos
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: build/dist/*.tar.gz

  publish:
    needs: [linux, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: build/dist
          merge-multiple: true
      - name: Write the manifest
        run: |
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          krew/manifest "$home/releases/download/$GITHUB_REF_NAME" "$home"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes build/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
