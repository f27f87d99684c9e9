"""Reads from GitHub and writes to it.

GitHub is called outside any transaction; an action saves the result.
"""
