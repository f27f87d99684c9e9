"""Stores what was read from GitHub, and records what was written to it."""
