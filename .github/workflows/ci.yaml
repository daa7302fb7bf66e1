# The cluster suites need root and cgroup v1, and hosted runners have cgroup v2. So the hosted jobs never claim to
# have run them. They run only where the repository variable CLUSTER_RUNNER has the label of a runner that can.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  hosted:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: "Lint and unit tests, without the cluster suites", make: check}
          - {name: Demo on kind, make: demo DEMO=kind}
          - {name: Demo as plain processes, make: demo DEMO=processes}
          - {name: Release files, make: dist}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
      - name: Refresh the package lists, for promtool
        if: matrix.make == 'check'
        run: sudo apt-get update -qq
      - run: make ${{ matrix.make }}
      - name: Say what was not run
        if: matrix.make == 'check' && vars.CLUSTER_RUNNER == ''
        run: echo "::warning::The cluster suites were not run. Set CLUSTER_RUNNER, or run 'make test' where they can."

  cluster:
    name: Every test, with the cluster suites
    # The job runs as root on a machine that lasts, so it never takes the code of a pull request.
    if: vars.CLUSTER_RUNNER != '' && github.event_name == 'push'
    runs-on: ${{ vars.CLUSTER_RUNNER }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0 # The upgrade suite builds the previous release from the history.
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: failures
          path: e2e/suites/target/failures
          if-no-files-found: ignore
