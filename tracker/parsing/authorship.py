"""Telling our own comments, and bots, from people."""

import re

_MARKER_START = "<!-- docathon:"
# GitHub calls many machine accounts users. A bare "bot" at the end is no sign: think of Talbot.
_BOT = re.compile(
    r".*(?:\[bot\]|[-_](?:ro)?bot|(?:merge|build|review|cla)bot)"
    r"|(?:hackathon|pytorch|rust|google|triage|zulip)bot|bors|bors-servo|homu|rust-highfive|rust-timer"
    r"|rust-log-analyzer|codecov(?:-commenter|-io)?|coveralls|claassistant|miss-islington|meeseeksmachine"
    r"|huggingfacedocbuilderdev|elasticmachine|openshift-ci",
    re.IGNORECASE,
)


def is_bot(login: str) -> bool:
    return bool(_BOT.fullmatch(login))


def marker(key: str) -> str:
    """Unseen on GitHub, and the start of everything that we post."""
    return f"{_MARKER_START}{key} -->"


def is_ours(body: str) -> bool:
    return body.startswith(_MARKER_START)
