from functools import cache
from typing import Any

from docutils import frontend
from docutils.parsers.rst import Parser

from tracker.lint.files.trees import MAX_BYTES


@cache
def settings() -> Any:
    """Return settings with which docutils prints nothing and reads no URL or file, not even its own."""
    values = frontend.get_default_settings(Parser)
    values.file_insertion_enabled = values.raw_enabled = False
    values.halt_level = values.report_level = 5
    values.warning_stream = False
    values.line_length_limit = MAX_BYTES
    return values
