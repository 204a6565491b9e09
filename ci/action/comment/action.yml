name: opbench comment
description: >
  Keeps one comment on a pull request up to date with the gate's report. It runs on workflow_run, with
  the permissions actions: read and pull-requests: write, and needs no checkout.

runs:
  using: composite
  steps:
    - shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
      run: '"$GITHUB_ACTION_PATH/post"'
