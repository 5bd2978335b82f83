"""Names that are moving to `paths.py`."""

from vibe_hooks.signals.paths import is_source

__all__ = ["is_source"]
