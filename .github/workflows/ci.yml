name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: ${{ matrix.session }}
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        session: [lint, tests, matrix]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: ./nox -s ${{ matrix.session }}
      - if: ${{ !cancelled() && hashFiles('reports/summary.md') }}
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && hashFiles('reports/summary.md') }}
        uses: actions/upload-artifact@v5
        with:
          name: report
          path: reports
