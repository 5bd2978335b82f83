"""Runs that are recorded as they happen, and repeated."""
