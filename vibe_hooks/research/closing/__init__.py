"""Concluding a question: its artefacts, its write-up and what it adds to the knowledge base."""
