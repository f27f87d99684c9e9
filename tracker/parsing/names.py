"""What logins, repositories and file paths look like, and which logins belong to bots."""

import re

LOGIN = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}"
REPOSITORY = rf"{LOGIN}/(?!\.\.?(?![\w.-]))[A-Za-z0-9_.-]{{1,100}}"

PATH = re.compile(
    r"(?<![\w./:-])(?:(?:[\w.-]+/)+[\w.-]+\.[A-Za-z]{1,5}|[\w.-]+\.(?:rst|mdx?|txt|ipynb|po))\b"
)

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
