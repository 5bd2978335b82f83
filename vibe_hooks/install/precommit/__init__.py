"""Has pre-commit or prek run the hooks, through entries in their config."""
