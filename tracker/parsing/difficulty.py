"""The level that a list means by its stars or words."""

import re
from functools import lru_cache

_LEVELS = ("easy", "medium", "hard")
_WORDS = {
    "medium": r"medium|moderate|intermediate|normal|中|一般|普通|^2$",
    "hard": r"hard|high|difficult\b|advanced|expert|难|高|挑战|^[3-5]$",
    "easy": r"easy|simple|beginner|trivial|low|易|简|低|初|入门|^1$",
}


@lru_cache
def level_of(difficulty: str) -> str:
    """The first that the text names, or else empty."""
    text = re.sub("(?:难易|困难|难)程?度", "", difficulty).strip().lower()
    if stars := len(re.findall(r"[⭐★🌟]|:star2?:", text)):
        times = re.fullmatch(r"([0-9.]+)\s*[×x*]\s*\W+|\W+?\s*[×x*]\s*([0-9.]+)", text)
        whole = (times[1] or times[2]).partition(".")[0][:2] if times else stars
        return _LEVELS[min(max(int(whole or 0), 1), 3) - 1]
    named = {level: found.start() for level, words in _WORDS.items() if (found := re.search(words, text))}
    return min(named, key=named.__getitem__, default="")
