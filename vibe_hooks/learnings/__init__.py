"""Patterns that recur over sessions and repositories."""
