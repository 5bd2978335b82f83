"""Work sessions, kept in the journal."""
