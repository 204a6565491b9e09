# Runs the nightly suite in shards, merges them into the history, and fails by the verdict.
# With the repository variable OPBENCH_GPU_RUNNER, a runner of that label takes the GPU cases.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: A pattern of findings to accept before measuring
      reason:
        description: Why they are accepted

# Two nights at once would each save a history without the other.
concurrency: nightly

permissions:
  actions: read
  contents: read

env:
  OPBENCH_DB: history/opbench.db
  GPU_SHARDS: ${{ vars.OPBENCH_GPU_RUNNER && 1 || 0 }}

jobs:
  # Every shard starts from what this job finds.
  history:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/cache/restore@v4
        with:
          path: history
          key: history-${{ github.run_id }}-
          restore-keys: history-
      - name: Fall back on the last copy, if the cache has lost it
        if: hashFiles('history/opbench.db') == '' && github.run_number > 1
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          last=$(gh api "repos/$GH_REPO/actions/artifacts?name=history" --jq '
            first(.artifacts[] | select((.expired | not) and .workflow_run.head_branch == env.GITHUB_REF_NAME
              and .workflow_run.head_repository_id == .workflow_run.repository_id) | .workflow_run.id)')
          if [[ -z $last ]] || ! gh run download "$last" --name history --dir history; then
            warning="The history is empty, though this is not the first night. Tonight sets new baselines and compares nothing."
            echo "::warning title=opbench::$warning"
            echo "$warning" >>"$GITHUB_STEP_SUMMARY"
          fi
      - uses: actions/checkout@v4
        if: inputs.accept
        with:
          path: source
      - name: Accept
        if: inputs.accept
        env:
          PATTERN: ${{ inputs.accept }}
          REASON: ${{ inputs.reason }}
        run: source/ci/bench accept --reason="$REASON" --by="$GITHUB_ACTOR" -- "$PATTERN"
      # Failed shards that are run again keep the label, and a whole night gets a new one.
      - run: mkdir -p history && echo "nightly-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT" >history/label
      - uses: actions/upload-artifact@v4
        with:
          name: start
          path: history
          retention-days: 3
          overwrite: true

  shard:
    needs: history
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(vars.OPBENCH_GPU_RUNNER && '[1, 2, 3, 4, 5]' || '[1, 2, 3, 4]') }}
    runs-on: ${{ matrix.shard == 5 && vars.OPBENCH_GPU_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: start
          path: history
      # The verdict is the merge job's to give. Each runner loads builds that the others archived.
      - name: Measure
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          ci/bench nightly --shard "$SHARD" --gpu-shards "$GPU_SHARDS" --label "$(cat history/label)" \
            --budget 90m --trust-archive ${{ matrix.shard == 5 && '--require-gpu' || '' }} || (($? == 1))
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: history
          retention-days: 3
          overwrite: true

  merge:
    needs: [history, shard]
    if: ${{ !cancelled() && needs.history.result == 'success' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: start
          path: history
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Merge and judge
        run: |
          mapfile -t found < <(find shards -name opbench.db | sort)
          ci/nightly merge "${found[@]}" --label "$(cat history/label)"
      - name: Summarise
        id: summary
        if: ${{ !cancelled() }}
        run: |
          cat reports/report.md >>"$GITHUB_STEP_SUMMARY"
          build/bin/opbench prune
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.summary.outcome == 'success' }}
        with:
          name: reports
          path: reports
          overwrite: true
      # A red night is history too.
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() && steps.summary.outcome == 'success' }}
        with:
          path: history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.summary.outcome == 'success' }}
        with:
          name: history
          path: history
          retention-days: 30
          overwrite: true
