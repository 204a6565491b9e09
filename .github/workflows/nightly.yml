# Runs the nightly suite in shards, merges them into the history, and fails by the verdict.
# Each job checks out every commit, since baselines and trailers follow the ancestry.
# With the repository variable OPBENCH_GPU_RUNNER, a runner of that label takes the GPU cases.
# With the variable OPBENCH_PAGES, the site of the history is published on GitHub Pages.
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
      start_afresh:
        description: If there is no history, set new baselines
        type: boolean

permissions:
  actions: read
  contents: read

env:
  GH_TOKEN: ${{ github.token }}
  START_AFRESH: ${{ inputs.start_afresh }}
  OPBENCH_DB: history/opbench.db
  OPBENCH_SITE: ${{ vars.OPBENCH_PAGES && 'site' || '' }}
  GPU_SHARDS: ${{ vars.OPBENCH_GPU_RUNNER && 1 || 0 }}

jobs:
  # Nights take turns, since two at once would each save a history without the other.
  history:
    runs-on: ubuntu-24.04
    outputs:
      # Failed shards that are run again keep the label, and a whole night gets a new one.
      label: nightly-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v6
        with: {fetch-depth: 0, filter: "blob:none"}
      - run: ci/github-history wait
      - run: ci/github-history fetch history
      - name: Accept
        if: inputs.accept
        env:
          PATTERN: ${{ inputs.accept }}
          REASON: ${{ inputs.reason }}
        run: ci/bench accept --reason="$REASON" --by="$GITHUB_ACTOR" -- "$PATTERN"
      # It is saved at once, so that it holds even if the night then fails.
      - uses: actions/upload-artifact@v7
        if: inputs.accept
        with:
          name: history-${{ github.run_attempt }}-accepted
          path: history

  shard:
    needs: history
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(vars.OPBENCH_GPU_RUNNER && '[1, 2, 3, 4, 5]' || '[1, 2, 3, 4]') }}
    runs-on: ${{ matrix.shard == 5 && vars.OPBENCH_GPU_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with: {fetch-depth: 0, filter: "blob:none"}
      - run: ci/github-history fetch history
      # The verdict is the merge job's to give. Each runner loads builds that the others archived.
      - name: Measure
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          LABEL: ${{ needs.history.outputs.label }}
        run: |
          ci/bench nightly --shard "$SHARD" --gpu-shards "$GPU_SHARDS" --label "$LABEL" \
            --budget 90m --trust-archive ${{ matrix.shard == 5 && '--require-gpu' || '' }} || (($? == 1))
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: history
          retention-days: 1
          overwrite: true

  merge:
    needs: [history, shard]
    if: ${{ !cancelled() && needs.history.result == 'success' }}
    runs-on: ubuntu-24.04
    permissions:
      actions: write
      contents: read
    outputs:
      site: ${{ steps.site.outcome }}
    steps:
      - uses: actions/checkout@v6
        with: {fetch-depth: 0, filter: "blob:none"}
      - run: ci/build
      - run: ci/github-history fetch history
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - name: Merge and judge
        env:
          LABEL: ${{ needs.history.outputs.label }}
        run: |
          # When this job alone is run again, the history has the shards already.
          mkdir -p shards
          mapfile -t found < <(find history shards -name opbench.db | sort)
          ci/nightly merge "${found[@]}" --label "$LABEL" --trust-archive
      # It fails if there is no report, and then nothing is saved.
      - name: Summarise
        id: summary
        if: ${{ !cancelled() }}
        run: |
          cat reports/report.md >>"$GITHUB_STEP_SUMMARY"
          build/bin/opbench prune
      # A red night is history too.
      - uses: actions/upload-artifact@v7
        id: save
        if: ${{ !cancelled() && steps.summary.outcome == 'success' }}
        with:
          name: history-${{ github.run_attempt }}
          path: history
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.summary.outcome == 'success' }}
        with:
          name: reports
          path: reports
          overwrite: true
      - if: ${{ !cancelled() && steps.save.outcome == 'success' }}
        run: ci/github-history trim shard-
      - uses: actions/upload-pages-artifact@v4
        id: site
        if: ${{ !cancelled() && steps.save.outcome == 'success' && vars.OPBENCH_PAGES }}
        with:
          path: site

  publish:
    needs: merge
    if: ${{ !cancelled() && needs.merge.outputs.site == 'success' }}
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
      pages: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
