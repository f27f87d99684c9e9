"""A sheet as rows of text, whatever file it came from, and the errors of reading one."""

from dataclasses import dataclass, field

MAX_ROWS = 100_000
MAX_COLUMNS = 100


@dataclass(frozen=True, slots=True)
class CellDetails:
    """What a workbook's cell holds besides its text."""

    link: str = ""
    unstruck_text: str | None = None  # the text that is not struck through; None if nothing is struck
    problem: str = ""  # "formula" if a formula has no stored result, or "error"


@dataclass(frozen=True)
class Sheet:
    """Rows and columns count from 0."""

    name: str
    rows: list[list[str]]
    details: dict[int, dict[int, CellDetails]] = field(default_factory=dict)  # by row, and then by column
    # For each row whose only text is in one merged cell, the columns that this cell covers.
    merged_across: dict[int, range] = field(default_factory=dict)
    is_hidden: bool = False  # The rows of a hidden sheet are not read.


class BadRow(ValueError):
    """A row cannot be read. ``fault`` names the cause, and ``facts`` holds the values for the message."""

    def __init__(self, fault: str, row: str, value: str = "", other_row: str = "") -> None:
        self.fault = fault
        self.values = {"row": row, "value": value[:100], "other": other_row}


class Unreadable(ValueError):
    """The file cannot be read. ``args[0]`` names the cause: encoding, workbook, json or size."""


def padded(row: list[str], width: int) -> list[str]:
    """Return a copy of the row, with empty cells added up to ``width``."""
    return row + [""] * (width - len(row))


def count_filled(row: list[str]) -> int:
    """Return how many cells of the row are not empty."""
    return len(row) - row.count("")
