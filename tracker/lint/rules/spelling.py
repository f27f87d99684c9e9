"""Near matches. Most runs need none, so rapidfuzz is loaded only when one is asked for."""

import re
from collections.abc import Iterable


def closest(word: str, known: Iterable[str], *, least: float = 0.7) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import Indel

    matches = process.extract(
        word,
        sorted(known),
        scorer=Indel.normalized_similarity,
        processor=str.lower,
        limit=3,
        score_cutoff=least,
    )
    return [match for match, _, _ in matches]


def misspelt(word: str, known: Iterable[str]) -> str | None:
    """The only word that one slip of a finger explains. step-2 is no slip for step-3, nor pour_ for pour."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    matches = process.extract(word, list(known), scorer=OSA.distance, limit=2, score_cutoff=1)
    if len(matches) != 1 or len(word) < 4:
        return None
    match: str = matches[0][0]
    return match if re.findall(r"\d|_$", match) == re.findall(r"\d|_$", word) else None
