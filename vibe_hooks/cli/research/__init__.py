"""The `research` commands."""
