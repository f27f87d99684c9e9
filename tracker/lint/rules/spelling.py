"""Finds similar words. Most runs need none, so rapidfuzz is imported only when it is used."""

import re
from collections.abc import Iterable


def closest(word: str, known: Iterable[str], *, least: float = 0.7) -> list[str]:
    """Return up to three known words that are similar, best first. ``least`` is a similarity up to 1."""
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
    """Return the known word that is one typo away, if there is exactly one.

    Another digit or a final underscore is not a typo: step-2 is not step-3, and pour_ is not pour.
    """
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    matches = process.extract(word, list(known), scorer=OSA.distance, limit=2, score_cutoff=1)
    if len(matches) != 1 or len(word) < 4:
        return None
    match: str = matches[0][0]
    return match if re.findall(r"\d|_$", match) == re.findall(r"\d|_$", word) else None
