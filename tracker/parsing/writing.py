"""Writing users' text so that it stays text, and reads back the same."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

Rows = Sequence[Sequence[object]]
# What a spreadsheet would run. An apostrophe before it keeps it text, and is taken off again on import.
FORMULA = re.compile(r"'*[=+\-@]")
_MARKER_START = "<!-- docathon:"
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")
_LIVE = re.compile(r"[@#]|:(?=//|[\w+-]+:)|\b(?:gh(?=-\d)|www(?=\.))", re.IGNORECASE)


def inert(text: str) -> str:
    """For a comment on GitHub: one line that marks nothing up, mentions nobody and links nothing."""
    return _LIVE.sub("\\g<0>\u200b", _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split())))


def written_shares(percents: Mapping[str, int]) -> str:
    """For a list's ``shares`` column. A local account means nothing on another site."""
    return ", ".join(f"@{login} {percent}%" for login, percent in percents.items() if ":" not in login)


def csv_text(rows: Rows) -> str:
    file = io.StringIO()
    csv.writer(file).writerows([f"'{c}" if FORMULA.match(str(c)) else c for c in row] for row in rows)
    return file.getvalue()


def markdown_table(rows: Rows) -> str:
    header, *body = ([_MARKDOWN.sub(r"\\\g<0>", str(c)).replace("\n", "<br>") for c in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))


def marker(key: str) -> str:
    """Unseen on GitHub, and the start of everything that we post."""
    return f"{_MARKER_START}{key} -->"


def is_ours(body: str) -> bool:
    return body.startswith(_MARKER_START)
