"""Reading task lists from CSV, JSON and XLSX files.

``text_files.py`` and ``xlsx.py`` make sheets from a file, and ``reader.py`` finds the tasks in the sheets.
"""
