"""What logins, repositories and file paths look like, and which logins belong to bots."""

import re

LOGIN = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}"
REPOSITORY = rf"{LOGIN}/(?!\.\.?(?![\w.-]))[A-Za-z0-9_.-]{{1,100}}"

PATH = re.compile(
    r"(?<![\w./:-])(?:(?:[\w.-]+/)+[\w.-]+\.[A-Za-z]{1,5}|[\w.-]+\.(?:rst|mdx?|txt|ipynb|po))\b"
)

# GitHub reports many bots as ordinary users. Ending in "bot" is not enough, because of names like Talbot.
_BOT = re.compile(
    r".*(?:\[bot\]|[-_](?:ro)?bot|(?:merge|build|review|cla)bot)"
    r"|(?:hackathon|pytorch|rust|google|triage|zulip)bot|bors|bors-servo|homu|rust-highfive|rust-timer"
    r"|rust-log-analyzer|codecov(?:-commenter|-io)?|coveralls|claassistant|miss-islington|meeseeksmachine"
    r"|huggingfacedocbuilderdev|elasticmachine|openshift-ci",
    re.IGNORECASE,
)


def is_bot(login: str) -> bool:
    """Return whether the login looks like a bot's, or belongs to a well-known bot."""
    return bool(_BOT.fullmatch(login))
