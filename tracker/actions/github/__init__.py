"""Storing what was read from GitHub, and what was written to it."""
