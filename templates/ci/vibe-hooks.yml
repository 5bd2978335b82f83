# Copy to .github/workflows/vibe-hooks.yml, and set the repository variable VIBE_HOOKS_SOURCE to
# what pip should install: git+URL@REV, or the path or URL of a wheel.
name: vibe-hooks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  SOURCE: ${{ vars.VIBE_HOOKS_SOURCE }}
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
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # scores and gates need the whole history
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install
        id: install
        run: python -P -m pip install "${SOURCE:?Set the repository variable VIBE_HOOKS_SOURCE}"

      - name: Look for a research project
        id: research
        run: |
          if [ -n "$(git ls-files -- ':(icase,glob)**/.vibe-science/**')" ]; then
            echo "found=true" >> "$GITHUB_OUTPUT"
          fi

      # Only faults that are new since this commit fail the job. Without one, all do.
      - name: Find the base
        env:
          BEFORE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          if git cat-file -e "$BEFORE^{commit}" 2> /dev/null; then
            echo "BASE=$BEFORE" >> "$GITHUB_ENV"
          fi

      - name: Claims
        if: ${{ !cancelled() && steps.research.outputs.found }}
        run: |
          vibe-hooks claims check --format sarif > "$RUNNER_TEMP/claims.sarif" || [ $? -eq 1 ]
          vibe-hooks claims check ${BASE:+--base "$BASE"} --format github

      - name: Gates
        if: ${{ !cancelled() && steps.research.outputs.found }}
        run: |
          vibe-hooks gates --format sarif > "$RUNNER_TEMP/gates.sarif" || [ $? -eq 1 ]
          if [ -z "$BASE" ]; then
            exec vibe-hooks gates --format github
          fi
          vibe-hooks gates --format github || [ $? -eq 1 ]
          # The verdict is the pre-push hook's, on a push to a remote that has only the base.
          git update-ref refs/remotes/vibe-hooks-base/base "$BASE"
          echo "HEAD $(git rev-parse HEAD) HEAD $(git merge-base "$BASE" HEAD)" |
            vibe-hooks hook pre-push vibe-hooks-base .

      # Code scanning is not on in every repository. The annotations above do not need it.
      - name: Upload the claim findings
        if: ${{ !cancelled() && steps.research.outputs.found }}
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/claims.sarif
          category: vibe-hooks-claims

      - name: Upload the gate findings
        if: ${{ !cancelled() && steps.research.outputs.found }}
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
