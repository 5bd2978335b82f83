"""Sets up coding agents, as their adapters describe."""
