"""The `claims` commands."""
