from vibe_hooks.research.rules.table import SUMMARIES

RULES = SUMMARIES
