# The hooks of this project itself. They use the tools in .venv: see CONTRIBUTING.md.
default_install_hook_types: [pre-commit, post-commit]
default_stages: [pre-commit]
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^vibe_hooks/
        pass_filenames: false
      - id: vibe-spiral
        name: vibe-hooks spiral
        entry: .venv/bin/vibe-hooks hook post-commit
        language: system
        stages: [post-commit]
        always_run: true
        pass_filenames: false
