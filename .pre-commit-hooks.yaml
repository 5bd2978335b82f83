- id: vibe-spiral
  name: vibe-hooks spiral
  description: Warns when your commits go in circles.
  entry: vibe-hooks hook post-commit
  language: python
  stages: [post-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
- id: vibe-claims
  name: vibe-hooks claims
  description: Warns of faults in the staged claim ledger.
  entry: vibe-hooks hook prepare-commit-msg
  language: python
  stages: [prepare-commit-msg]
  always_run: true
  minimum_pre_commit_version: "3.2.0"
- id: vibe-gates
  name: vibe-hooks gates
  description: Stops a push whose research gates fail.
  entry: vibe-hooks hook pre-push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
- id: vibe-report
  name: vibe-hooks report
  description: Reports on your last seven days.
  entry: vibe-hooks report
  language: python
  stages: [manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
