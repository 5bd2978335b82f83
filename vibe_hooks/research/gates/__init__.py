"""The 32 gates, each judged from a project's files."""
