"""Setting up, checking and removing the hooks."""
