"""Blind reviews with seeded faults: the packet, its key, and the scoring of the answers."""
