"""What a claim rests on (reviews, files, figures and pins), and its promotion."""
