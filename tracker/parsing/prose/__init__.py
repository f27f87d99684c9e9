"""Reads claims and releases that are written in plain words. Start in ``reading.py``."""
