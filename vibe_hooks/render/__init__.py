"""Turns figures and findings into text, pages and CI formats."""
