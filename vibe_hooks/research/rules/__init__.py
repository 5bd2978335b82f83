"""The rules of the claim ledger and of the files around it."""
