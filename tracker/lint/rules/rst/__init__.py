"""Rules that read one reStructuredText page."""
