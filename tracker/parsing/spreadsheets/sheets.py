"""A sheet as rows of text, whatever file it came from."""

from dataclasses import dataclass, field

MAX_ROWS = 100_000


@dataclass(frozen=True, slots=True)
class Extra:
    """What a workbook's cell holds besides its text."""

    link: str = ""
    standing: str | None = None  # the text that is not struck through, if any is
    fault: str = ""  # "formula" without a stored result, or "error"


@dataclass(frozen=True)
class Sheet:
    """Rows and columns count from 0."""

    name: str
    rows: list[list[str]]
    extras: dict[int, dict[int, Extra]] = field(default_factory=dict)  # by row and column
    merged_across: dict[int, range] = field(default_factory=dict)  # the columns, for rows of a single cell
    is_hidden: bool = False  # and so without rows


class BadRow(ValueError):
    def __init__(self, fault: str, row: str, value: str = "", other_row: str = "") -> None:
        self.fault, self.facts = fault, {"row": row, "value": value[:100], "other": other_row}


class Unreadable(ValueError):
    """``args[0]`` names the cause: encoding, workbook, json or size."""


def padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))
