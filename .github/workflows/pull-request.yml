# Times a pull request's kernels against those of its merge base.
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
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - name: Build the merge base
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" "$(git merge-base "origin/$GITHUB_BASE_REF" HEAD)"
          "$RUNNER_TEMP/base/ci/build"
      - name: Compare
        run: ci/bench compare "$RUNNER_TEMP/base/build/lib/opbench/libopbench_builtin.so" builtin quick --changed
      - name: Summarise
        if: ${{ !cancelled() }}
        run: build/bin/opbench report --explain 3 --html report.html --markdown - >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
