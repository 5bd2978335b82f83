"""opencode has no command hooks: `templates/opencode/` holds a plugin that starts ours."""

from vibe_hooks.adapters.setups import Setup

SETUP = Setup("opencode", ())
