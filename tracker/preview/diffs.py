from collections.abc import Collection
from difflib import SequenceMatcher

CONTEXT = 3
MAX_ROWS = 2000
MAX_LINE = 5000

# "same", "added", "removed" or "gap"; both line numbers; the text
Row = tuple[str, int | None, int | None, str]


def diff_rows(old: str, new: str, lines: Collection[int]) -> list[Row]:
    """Return the rows of a diff. It shows the changes and these lines of the new text, with their context."""
    before, after = _split_lines(old), _split_lines(new)
    rows: list[Row] = []
    for tag, old_start, old_end, start, end in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "equal":
            rows += [("same", old_start + at - start + 1, at + 1, after[at]) for at in range(start, end)]
        else:
            rows += [("removed", at + 1, None, before[at]) for at in range(old_start, old_end)]
            rows += [("added", None, at + 1, after[at]) for at in range(start, end)]
    marked = (index for index, (kind, _, line, _) in enumerate(rows) if kind != "same" or line in lines)
    shown = {near for index in marked for near in range(index - CONTEXT, index + CONTEXT + 1)}
    kept: list[Row] = []
    for index, (kind, old_line, line, text) in enumerate(rows):
        if index in shown and len(kept) < MAX_ROWS:
            kept.append((kind, old_line, line, text[:MAX_LINE]))
        elif not kept or kept[-1][0] != "gap":
            kept.append(("gap", None, None, ""))
    return kept


def _split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
