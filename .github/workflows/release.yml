# Builds the packages for a tag, and attaches them to a draft release.
# The scripts that it calls have been run. This workflow itself has not.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  packages:
    # The Linux program needs a C library at least as new as this system's.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable
      - run: scripts/package
      - run: for archive in target/packages/*; do scripts/try-package "$archive"; done
      - run: gh release create "$GITHUB_REF_NAME" --draft --title "$GITHUB_REF_NAME" --notes "See CHANGELOG.md." target/packages/*
        env:
          GH_TOKEN: ${{ github.token }}
