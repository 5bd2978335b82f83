"""The trust-level model and its statistics."""
