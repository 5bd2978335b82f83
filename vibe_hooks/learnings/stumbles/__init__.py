"""Stumbles: commands that fail because something that they name is not there."""
