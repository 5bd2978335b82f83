"""Names that are moving to `paths.py`."""

from vibe_hooks.signals.paths import default_kind, extension, matcher

__all__ = ["default_kind", "extension", "matcher", "words_of"]


def words_of(text: str) -> frozenset[str]:
    return frozenset(text.split())
