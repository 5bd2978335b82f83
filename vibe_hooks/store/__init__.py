"""What we keep on disk: the cache and the journal."""
