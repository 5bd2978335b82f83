"""The names under which other modules know `verdict` and `stated_effects`."""

from vibe_hooks.research.data.stated_effects import parse_effect, read_effects
from vibe_hooks.research.data.verdict import LEVELS, SIGNIFICANCE, Effect, judge

__all__ = ["LEVELS", "SIGNIFICANCE", "Effect", "judge", "parse_effect", "read_effects"]
