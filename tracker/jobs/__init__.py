"""Work in the background: its kinds, the worker, and one pass in the foreground."""
