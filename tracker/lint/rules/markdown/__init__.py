"""Rules that read one Markdown page."""
