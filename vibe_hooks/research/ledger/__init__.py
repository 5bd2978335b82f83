"""The claim ledger: one model, read from and written to its four forms."""
