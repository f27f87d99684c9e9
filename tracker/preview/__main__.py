"""Reads a request as JSON from standard input, and writes the previews and the pictures that they show."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from tracker.git import Git
from tracker.lint.files.trees import MAX_BYTES, Commit
from tracker.lint.limits import OutOfTime, limit_memory, time_limit
from tracker.preview.diffs import diff_rows
from tracker.preview.rendering import render
from tracker.preview.sanitising import Sanitiser

SECONDS = 20
SECONDS_PER_PAGE = 4
MAX_HTML = 1_000_000


def main() -> None:
    request = json.load(sys.stdin)
    limit_memory(request["memory"])
    git = Git.offline(Path(request["repo"]))
    blobs: dict[str, bytes] = {}
    before, after = Commit(git, request["start"], blobs), Commit(git, request["head"], blobs)
    sanitiser = Sanitiser(after)
    pages: dict[str, list[int]] = request["pages"]
    former: dict[str, str] = {path: request["former_paths"].get(path, path) for path in pages}
    old = before.read(path for path in former.values() if path in before.files)
    new = after.read(path for path in pages if path in after.files)
    previews = [
        _preview(
            path, old.get(former[path]), new.get(path), lines, sanitiser, is_renamed=former[path] != path
        )
        for path, lines in pages.items()
    ]
    json.dump({"previews": previews, "pictures": sorted(sanitiser.pictures)}, sys.stdout)


def _preview(
    path: str,
    old: bytes | None,
    new: bytes | None,
    lines: list[int],
    sanitiser: Sanitiser,
    *,
    is_renamed: bool,
) -> dict[str, Any]:
    """Return the page's diff and its HTML. Either is empty if the page is too large, too slow or broken."""
    change = "renamed" if is_renamed else _kind_of_change(old, new)
    preview: dict[str, Any] = {"path": path, "change": change, "rows": [], "html": ""}
    if max(len(old or b""), len(new or b"")) > MAX_BYTES or time.process_time() > SECONDS:
        return preview
    try:
        with time_limit(SECONDS_PER_PAGE):
            old_text, text = _text(old or b""), _text(new or b"")
            preview["rows"] = diff_rows(old_text, text, lines)
            if change not in ("removed", "unchanged"):
                unsafe_html = render(path, text)
                old_html = render(path, old_text) if old_text else ""
                html = sanitiser.clean(unsafe_html, path, old_html)
                preview["html"] = html if len(html) <= MAX_HTML else ""
    except (Exception, OutOfTime):  # One page that fails must not cost the previews of the others.
        pass
    return preview


def _kind_of_change(old: bytes | None, new: bytes | None) -> str:
    if old is None:
        return "added"
    if new is None:
        return "removed"
    return "unchanged" if old == new else "modified"


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\0", "\ufffd")


main()
