# Builds one wheel on each platform, and runs the Python tests on it. The settings are in python/pyproject.toml.
name: wheels

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Lend Go to the manylinux container
        if: runner.os == 'Linux'
        run: echo "CIBW_CONTAINER_ENGINE=docker; create_args:--volume=$(go env GOROOT):/usr/local/go:ro" >> "$GITHUB_ENV"
      - run: pipx run cibuildwheel==4.4.0 python --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
