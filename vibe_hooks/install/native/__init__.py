"""Has git itself run the hooks: from its config, or from hook files shared with other tools."""
