"""Markdown plans: which files they mean to change, and how the work compared."""
