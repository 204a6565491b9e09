# Publishes the packages of a tag like v0.1.0, where the action finds them.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  # What is built on Debian 12 runs on every system that we support.
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory "$PWD" && ci/package
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: |
            build/packages/*.deb
            build/packages/*.tar.gz
            build/packages/*.whl
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with: {name: packages}
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
