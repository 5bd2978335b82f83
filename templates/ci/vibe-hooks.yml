# Copy to .github/workflows/vibe-hooks.yml, and fill in SOURCE.
name: vibe-hooks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # What pip installs: git+URL@REV, or the path or URL of a wheel. It stands in this file because
  # a pull request from a fork may get no repository variables.
  SOURCE: ""
  # From 0 to 1. At 0 the report informs and never fails the job.
  MIN_SCORE: "0"

jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # scores and gates need the whole history
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"

      - name: Install
        id: install
        run: python -P -m pip install "${SOURCE:?Fill in SOURCE in this workflow}"

      # The pre-push hook's verdict, on a push to a remote that has only the base. After a first or
      # a forced push there is no base, and every fault counts.
      - name: Claims and gates
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          git cat-file -e "$BASE^{commit}" 2> /dev/null || BASE=
          vibe-hooks gates --base "$BASE" --format sarif > "$RUNNER_TEMP/gates.sarif" || [ $? -eq 1 ]
          vibe-hooks gates --base "$BASE" --format github

      # Code scanning is not on in every repository. The annotations above do not need it.
      - name: Upload the findings
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/gates.sarif
          category: vibe-hooks-gates

      - name: Report
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        env:
          TARGET: ${{ github.event.pull_request.base.sha }}
        run: |
          vibe-hooks report ${TARGET:+"$TARGET..HEAD"} --all-authors --format markdown \
            --fail-under "$MIN_SCORE" >> "$GITHUB_STEP_SUMMARY"
