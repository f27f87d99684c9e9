"""Rules that read one page and need no parser of their own."""
