"""Feeds a repository's commits to the signals."""
