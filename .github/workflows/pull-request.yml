# Times a pull request's kernels against those of its base. comment.yml posts the report.
name: pull request

on:
  pull_request:
    paths: ["ops/**", "harness/opbench/**", "suites/**", "CMakeLists.txt"]

concurrency:
  group: pull-request-${{ github.ref }}
  cancel-in-progress: true

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - run: ci/build
      - uses: ./ci/action
        env:
          OPBENCH: build/bin/opbench
        with:
          build: ci/build
          lib: build/lib/opbench/libopbench_builtin.so
          options: quick --changed
