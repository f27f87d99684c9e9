"""Writing text for GitHub and for files: the marker on our own comments, and escaping for users' text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from tracker.parsing.text import single_spaced

Rows = Sequence[Sequence[object]]

# A spreadsheet would run such a cell. We write an apostrophe before it, and remove that on import.
FORMULA = re.compile(r"'*[=+\-@]")
_MARKER_START = "<!-- docathon:"
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")
# What GitHub turns into a mention, a link or an emoji. A zero-width space after it prevents that.
_AUTOLINK_START = re.compile(r"[@#]|:(?=//|[\w+-]+:)|\b(?:gh(?=-\d)|www(?=\.))", re.IGNORECASE)


def marker(key: str) -> str:
    """Return the hidden HTML comment that starts everything we post on GitHub."""
    return f"{_MARKER_START}{key} -->"


def is_ours(body: str) -> bool:
    """Return whether a comment starts with one of our markers."""
    return body.startswith(_MARKER_START)


def inert(text: str) -> str:
    """Return the text as one line that GitHub shows as it is, with no formatting, mention or link."""
    escaped = _escape_markdown(single_spaced(text))
    return _AUTOLINK_START.sub("\\g<0>\u200b", escaped)


def written_shares(percents: Mapping[str, int]) -> str:
    """Return a cell for a list's ``shares`` column, such as ``@ann 60%, @bob 40%``."""
    # A login with a colon is a local account, which means nothing on another site.
    shares = [f"@{login} {percent}%" for login, percent in percents.items() if ":" not in login]
    return ", ".join(shares)


def csv_text(rows: Rows) -> str:
    """Return the rows as CSV in which no cell runs as a formula."""
    file = io.StringIO()
    writer = csv.writer(file)
    for row in rows:
        writer.writerow([_escape_formula(cell) for cell in row])
    return file.getvalue()


def markdown_table(rows: Rows) -> str:
    """Return the rows as a Markdown table. The first row is the header."""
    header, *body = rows
    lines = [_markdown_row(header), _markdown_row(["---"] * len(header))]
    lines += [_markdown_row(row) for row in body]
    return "".join(lines)


def _markdown_row(row: Sequence[object]) -> str:
    cells = [_escape_markdown(str(cell)).replace("\n", "<br>") for cell in row]
    return f"| {' | '.join(cells)} |\n"


def _escape_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)


def _escape_formula(cell: object) -> object:
    if FORMULA.match(str(cell)):
        return f"'{cell}"
    return cell
