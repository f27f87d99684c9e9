import codecs
import shutil
from collections.abc import Iterable
from pathlib import Path

from tracker.lint.findings import Finding


def apply_fixes(file: Path, findings: Iterable[Finding]) -> int:
    """Apply the fixes that do not overlap, keeping the file's byte-order mark and line ends. Count them."""
    fixes = sorted({finding.fix for finding in findings if finding.fix}, reverse=True)
    if not fixes:
        return 0
    content = file.read_bytes()
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = content.removeprefix(mark).decode().split("\n")
    count, untouched = 0, len(lines) + 1
    for line, end_line, new in fixes:
        if end_line < untouched:
            ending = "\r" * lines[min(line, len(lines) - 1) - 1].endswith("\r")
            last = "\r" * lines[end_line - 1].endswith("\r")
            lines[line - 1 : end_line] = [*(text + ending for text in new[:-1]), new[-1] + last]
            count, untouched = count + 1, line
    # Written beside it first, so that a full disk cannot cost the page.
    draft = file.with_name(f".{file.name}.docathon")
    draft.unlink(missing_ok=True)
    draft.write_bytes(mark + "\n".join(lines).encode())
    shutil.copymode(file, draft)
    draft.replace(file)
    return count
