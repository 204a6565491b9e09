name: opbench
description: Times a pull request against its base, and fails if anything got slower.

inputs:
  build:
    description: The shell command that builds the subject. It runs for the base too.
    required: true
  program:
    description: The Google Benchmark program or Python script to gate.
  lib:
    description: The operator library to gate, in place of a program.
  base:
    description: The commit to compare with. By default it is the base of the pull request.
  options:
    description: Further words for `opbench compare`, quoted as in a shell.
  strict:
    description: With "false", a case that could not be compared does not fail the job.
    default: "true"

outputs:
  report:
    description: The path of the HTML report.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/opbench-ccache
        key: opbench-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
        restore-keys: opbench-${{ runner.os }}-${{ runner.arch }}-
    - id: gate
      shell: bash
      env:
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_PROGRAM: ${{ inputs.program }}
        INPUT_LIB: ${{ inputs.lib }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_STRICT: ${{ inputs.strict }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
      run: '"$GITHUB_ACTION_PATH/gate"'
