"""Spirals and scores as pure functions of commits."""
