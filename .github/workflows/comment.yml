# Posts the report of pull-request.yml. It can write, so it checks out only the default branch.
name: comment

on:
  workflow_run:
    workflows: [pull request]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

jobs:
  comment:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: ./ci/action/comment
