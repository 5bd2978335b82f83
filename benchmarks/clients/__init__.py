"""The real coding agents, run against a scripted model. See `__main__`."""
