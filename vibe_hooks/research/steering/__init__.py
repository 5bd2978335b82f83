"""Where a project stands, and what to do next."""
