"""One folder for each coding agent: only it knows the payloads, the settings and the log."""
