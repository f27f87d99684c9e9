"""Cleaning up text that people typed or pasted."""

import re
import unicodedata

MAX_TEXT = 1000  # characters of one title, track or header
HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufe0f\ufeff]")
_LETTER = re.compile(r"[^\W\d]")
_PIECE_LENGTH = 100


def plain(text: str) -> str:
    """Return the text with full-width digits and punctuation as ASCII, and without invisible characters."""
    if text.isascii():
        return text
    # In pieces, because the time to normalize a run of accents grows with the square of its length.
    pieces = []
    for start in range(0, len(text), _PIECE_LENGTH):
        pieces.append(unicodedata.normalize("NFKC", text[start : start + _PIECE_LENGTH]))
    return _INVISIBLE.sub("", "".join(pieces))


def without_controls(text: str) -> str:
    """Return the text without control characters. Tabs and line breaks stay."""
    return _CONTROL.sub("", text)


def single_spaced(text: str) -> str:
    """Return the words of the text with one space between them."""
    return " ".join(text.split())


def one_line(text: str) -> str:
    """Return the text on one line, with single spaces and without control characters."""
    # Some control characters count as white space. They must become spaces before the others are removed.
    return single_spaced(without_controls(single_spaced(text)))


def has_letter(text: str) -> bool:
    """Return whether the text holds a letter of any script. An underscore counts as one."""
    return bool(_LETTER.search(text))
