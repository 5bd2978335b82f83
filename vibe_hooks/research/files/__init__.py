"""A reader for each of a project's working files."""
