# A tag such as v0.1.0 builds every package and drafts a release. A manual run only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  HOMEPAGE: url="${{ github.server_url }}/${{ github.repository }}"
  CONTACT: author_email="${{ github.repository_owner }}@users.noreply.github.com"

jobs:
  wheel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: pip install build && python -m build
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: ls "dist/adaptivepaste-${GITHUB_REF_NAME#v}.tar.gz"
      - run: pip install dist/*.whl && packaging/smoke.sh adaptivepaste
      - uses: actions/upload-artifact@v7
        with:
          name: wheel
          path: dist/

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: npm install && npm run package
        working-directory: app/vscode
      - uses: actions/upload-artifact@v7
        with:
          name: extension
          path: app/vscode/*.vsix
          if-no-files-found: error

  # A .deb uses its distribution's Python, so one is built for each distribution that has Python 3.14.
  linux:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        image: ["debian:forky", "ubuntu:26.04"]
    container: ${{ matrix.image }}
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - run: apt-get update && apt-get install -y build-essential git python3-dev python3-venv
      - uses: actions/checkout@v7
      - name: Install the package's runtime dependencies, which Briefcase checks for
        run: |
          python3 - <<'EOF' | xargs apt-get install -y --no-install-recommends
          import pathlib, tomllib
          app = tomllib.loads(pathlib.Path("pyproject.toml").read_text())["tool"]["briefcase"]["app"]["adaptivepaste"]
          print(*app["linux"]["system"]["debian"]["system_runtime_requires"])
          EOF
      - run: /usr/bin/python3 -m venv .venv && .venv/bin/pip install '.[package]'
      - run: .venv/bin/python packaging/installer.py -C "$HOMEPAGE" -C "$CONTACT"
      - run: apt-get install -y ./dist/*.deb xauth xvfb
      - run: packaging/smoke.sh /usr/bin/adaptivepaste && xvfb-run /usr/bin/adaptivepaste doctor
      - uses: actions/upload-artifact@v7
        with:
          name: linux-${{ strategy.job-index }}
          path: dist/*.deb

  windows-and-macos:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: pip install '.[package]' && packaging/smoke.sh adaptivepaste
      - run: python packaging/installer.py -C "$HOMEPAGE" -C "$CONTACT"
      - if: runner.os == 'macOS'
        run: packaging/smoke.sh build/adaptivepaste/macos/app/AdaptivePaste.app/Contents/MacOS/AdaptivePaste
      # The macOS app is not published: signed ad hoc, it runs only on the computer that built it.
      - if: runner.os == 'Windows'
        uses: actions/upload-artifact@v7
        with:
          name: windows
          path: dist/*.msi
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [wheel, extension, linux, windows-and-macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
