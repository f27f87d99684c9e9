"""Reading a task's difficulty from stars or words."""

import re
from functools import lru_cache

_WORDS = {
    "medium": r"medium|moderate|intermediate|normal|中|一般|普通|^2$",
    "hard": r"hard|high|difficult\b|advanced|expert|难|高|挑战|^[3-5]$",
    "easy": r"easy|simple|beginner|trivial|low|易|简|低|初|入门|^1$",
}
# The Chinese words for "difficulty" contain the characters for "hard" and "easy".
_WORD_FOR_DIFFICULTY = re.compile("(?:难易|困难|难)程?度")
_STAR = re.compile(r"[⭐★🌟]|:star2?:")
_MULTIPLIED_STAR = re.compile(r"([0-9.]+)\s*[×x*]\s*\W+|\W+?\s*[×x*]\s*([0-9.]+)")  # "2×⭐" or "⭐×2"


@lru_cache
def level_of(difficulty: str) -> str:
    """Return "easy", "medium" or "hard", or an empty string if the text names no level."""
    text = _WORD_FOR_DIFFICULTY.sub("", difficulty).strip().lower()
    if not _STAR.search(text):
        return _first_level_named(text)
    stars = _count_stars(text)
    if stars <= 1:
        return "easy"
    if stars == 2:
        return "medium"
    return "hard"


def _count_stars(text: str) -> int:
    multiplied = _MULTIPLIED_STAR.fullmatch(text)
    if not multiplied:
        return len(_STAR.findall(text))
    factor = multiplied[1] or multiplied[2]
    whole_part = factor.partition(".")[0]
    # Two digits are enough to choose a level, and int() refuses a very long number.
    return int(whole_part[:2] or 0)


def _first_level_named(text: str) -> str:
    first_level, first_position = "", len(text)
    for level, words in _WORDS.items():
        match = re.search(words, text)
        if match and match.start() < first_position:
            first_level, first_position = level, match.start()
    return first_level
