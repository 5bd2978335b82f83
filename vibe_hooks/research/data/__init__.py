"""Checks of data, and of the numbers that come from it."""
