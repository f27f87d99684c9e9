"""Cleaning up text that people typed or pasted."""

import re
import unicodedata

MAX_TEXT = 1000  # of one title, track or header
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")


def plain(text: str) -> str:
    """Full-width digits and marks as their ASCII twins, without invisible characters."""
    if text.isascii():
        return text
    # In pieces, because the time to normalize a run of accents grows with the square of its length.
    pieces = (unicodedata.normalize("NFKC", text[start : start + 100]) for start in range(0, len(text), 100))
    return re.sub("[\u200b-\u200f\u2060\ufe0f\ufeff]", "", "".join(pieces))


def without_controls(text: str) -> str:
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return " ".join(_CONTROL.sub("", " ".join(text.split())).split())
