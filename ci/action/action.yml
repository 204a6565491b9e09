name: opbench
description: Times a pull request against its base, or a branch against its history, and fails if anything got slower.

inputs:
  program:
    description: The benchmark program or Python script to gate. By default, opbench.toml names what to gate.
  lib:
    description: The operator library to gate, in place of a program.
  build:
    description: The shell command that builds that program or library. It runs for the base too.
  base:
    description: >
      The commit to compare with. By default it is the base of the pull request or merge queue. Without
      a base, a run on schedule, push or workflow_dispatch is a night.
  options:
    description: Further words for `opbench run`, quoted as in a shell. A suite comes first.
  strict:
    description: With "false", a case that could not be compared does not fail the job.
    default: "true"
  history:
    description: How the names of a night's artifacts start. Each nightly job of a repository needs its own.
    default: opbench-history
  accept:
    description: A pattern of findings to accept before a night. By default it is the workflow's input of that name.
    default: ${{ github.event.inputs.accept }}
  reason:
    description: Why they are accepted. By default it is the workflow's input of that name.
    default: ${{ github.event.inputs.reason }}
  start_afresh:
    description: With "true", a night goes on though its history is gone. By default it is the workflow's input of that name.
    default: ${{ github.event.inputs.start_afresh }}

outputs:
  report:
    description: The path of the HTML report.
    value: ${{ steps.gate.outputs.report }}
  site:
    description: The folder with the site of the whole history. Only a night has one.
    value: ${{ steps.gate.outputs.site }}

runs:
  using: composite
  steps:
    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/opbench-ccache
        key: opbench-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
        restore-keys: opbench-${{ runner.os }}-${{ runner.arch }}-
    - id: gate
      shell: bash
      env:
        INPUT_PROGRAM: ${{ inputs.program }}
        INPUT_LIB: ${{ inputs.lib }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_ACCEPT: ${{ inputs.accept }}
        INPUT_REASON: ${{ inputs.reason }}
        INPUT_START_AFRESH: ${{ inputs.start_afresh }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        JOB_INDEX: ${{ strategy.job-index }}
        JOB_TOKEN: ${{ github.token }}
      run: '"$GITHUB_ACTION_PATH/gate"'
    # A red night is history too, and what a cancelled night accepted still holds.
    - id: save
      if: always() && steps.gate.outputs.history
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.history }}-${{ github.run_attempt }}
        path: ${{ steps.gate.outputs.history }}
        include-hidden-files: true
        if-no-files-found: error
    - if: always() && steps.gate.outputs.reports
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.gate.outputs.artifact }}
        path: ${{ steps.gate.outputs.reports }}
        overwrite: true
    - if: always() && steps.save.outcome == 'success'
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        HISTORY: ${{ inputs.history }}
      run: '"$GITHUB_ACTION_PATH/../github-history" trim'
