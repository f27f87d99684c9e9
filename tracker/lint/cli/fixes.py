"""``--fix``."""

import codecs
import shutil
from collections.abc import Iterable
from pathlib import Path

from tracker.lint.findings import Finding


def apply_fixes(file: Path, findings: Iterable[Finding]) -> int:
    """Apply the fixes that do not overlap, and return how many. Line ends and a byte-order mark are kept."""
    fixes = sorted({finding.fix for finding in findings if finding.fix}, reverse=True)
    if not fixes:
        return 0
    content = file.read_bytes()
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = content.removeprefix(mark).decode().split("\n")
    count = 0
    # Going up from the end keeps the line numbers of the remaining fixes right.
    first_edited = len(lines) + 1
    for line, end_line, new in fixes:
        if end_line >= first_edited:
            continue
        # The last line of a file has no line end to copy, so use the one before it.
        inner_end = _carriage_return(lines[min(line, len(lines) - 1) - 1])
        last_end = _carriage_return(lines[end_line - 1])
        lines[line - 1 : end_line] = [*(text + inner_end for text in new[:-1]), new[-1] + last_end]
        count += 1
        first_edited = line
    # Write a copy first, so that a full disk cannot destroy the page.
    draft = file.with_name(f".{file.name}.docathon")
    draft.unlink(missing_ok=True)
    draft.write_bytes(mark + "\n".join(lines).encode())
    shutil.copymode(file, draft)
    draft.replace(file)
    return count


def _carriage_return(line: str) -> str:
    return "\r" if line.endswith("\r") else ""
