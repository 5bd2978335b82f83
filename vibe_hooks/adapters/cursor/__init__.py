"""Cursor, from its documentation alone."""
