- id: vibe-spiral
  name: vibe-hooks spiral
  description: Warns when your commits show that one fix keeps failing. Never blocks.
  entry: vibe-hooks hook post-commit
  language: python
  stages: [post-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
- id: vibe-claims
  name: vibe-hooks claims
  description: Warns of what a commit newly gets wrong in the claim ledger. Never blocks.
  entry: vibe-hooks hook prepare-commit-msg
  language: python
  stages: [prepare-commit-msg]
  always_run: true
  minimum_pre_commit_version: "3.2.0"
- id: vibe-gates
  name: vibe-hooks gates
  description: Stops a push that newly fails a research gate or a rule of the claim ledger.
  entry: vibe-hooks hook pre-push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
- id: vibe-report
  name: vibe-hooks report
  description: Shows the week's time lost to spirals, and the lines that lasted.
  entry: vibe-hooks report
  language: python
  stages: [manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
