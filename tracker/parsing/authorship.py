"""Telling our own comments, and bots, from people."""

import re

_MARKER_START = "<!-- docathon:"
_BOT = re.compile(r".*(?:\[bot\]|-bot)|hackathonbot", re.IGNORECASE)


def is_bot(login: str) -> bool:
    return bool(_BOT.fullmatch(login))


def marker(key: str) -> str:
    """Unseen on GitHub, and the start of everything that we post."""
    return f"{_MARKER_START}{key} -->"


def is_ours(body: str) -> bool:
    return body.startswith(_MARKER_START)
