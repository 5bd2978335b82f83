"""Claim ledgers, rules and gates of a research project."""
