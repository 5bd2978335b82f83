"""What git and coding agents run."""
