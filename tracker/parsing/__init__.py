"""Pure functions that read what people type: task ids, titles, comments, task lists and spreadsheets.

Of the modules in this folder, only ``markdown.py`` imports lxml and markdown-it, which are slow to load.
"""
