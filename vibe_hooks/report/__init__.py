"""A report's figures, computed once for every format."""
