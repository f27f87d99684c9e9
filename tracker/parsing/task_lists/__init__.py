"""Reading task lists from Markdown, and the rules for rows and cells that spreadsheets use too.

Start at ``reader.py``. What it returns is defined in ``results.py``.
"""
