"""The paper, wherever it lies: its files, its citations and its numbers."""
