"""The gates, each judged from a project's files."""
