"""What a reviewer's comment on a pull request means for its author."""

import re
from enum import StrEnum

from tracker.parsing.cells import LOGIN
from tracker.parsing.ids import plain

MAX_READ = 2000  # characters; a longer comment surely has something for the author


class Meaning(StrEnum):
    APPROVED = "approved"
    DISMISSED = "dismissed"  # It takes an approval back.
    COMMENTED = "commented"  # It says something to the author.
    ASIDE = "aside"  # It is for someone else or for a bot, or it asks for nothing.


_FLAGS = re.IGNORECASE | re.MULTILINE
_TAKING_BACK = re.compile(r"^(?:/(?:lgtm|approve) cancel|/remove-(?:lgtm|approve)|@?bors:? r-)(?!\S)", _FLAGS)
_APPROVING = re.compile(
    r"^(?:/(?:lgtm|approve)(?!\S)|@?bors:? (?:r\+|r=|merge\b)|@[\w-]*bot merge\b|/merge(?!\S))", _FLAGS
)
_NOT_SAID = re.compile(r"<!--.*?-->|^ *>.*?$", re.DOTALL | re.MULTILINE)
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_MENTION = re.compile(rf"(?<![A-Za-z0-9/])@({LOGIN}(?:/[\w-]+)?)")
_COMMAND = re.compile(r"^(?:/[a-z][\w-]*(?: .*)?|bors:? .*|(?:re)?test this please|recheck)$", _FLAGS)
_LEAD_IN = r"(?:(?:cc|ping|fyi|ptal|r\?|hi|hey|hello|thanks|请|麻烦|辛苦)\W*)*"
_FOR_OTHERS = re.compile(rf"\W*{_LEAD_IN}@", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\br\?)\s|[。\n]|\b(?=(?:cc|ping|fyi|ptal)\W+@)", re.IGNORECASE)
_COURTESY = re.compile(
    r"\b(?:lgtm|looks good(?: to me)?|(?:many )?thank(?:s| you)(?: a lot| so much)?"
    r"(?: for (?:the|this|your) (?:pr|contribution|work|fix))?|nice|great(?: work| job)?)\b"
    r"|[感多谢]谢(?:贡献)?|辛苦了?",
    re.IGNORECASE,
)


def meaning_of(body: str, author: str) -> Meaning:
    """``author`` is the login of whoever opened the pull request."""
    text = _CODE.sub(" code ", _NOT_SAID.sub("", plain(body[:MAX_READ]).replace("\r", "")))
    text = re.sub(r"(?m)^[ \t]+", "", text)
    if _TAKING_BACK.search(text):
        return Meaning.DISMISSED
    if _APPROVING.search(text):
        return Meaning.APPROVED
    paragraphs = _COMMAND.sub("", text).split("\n\n")
    is_for_author = any(_speaks_to(author, paragraph) for paragraph in paragraphs)
    return Meaning.COMMENTED if is_for_author else Meaning.ASIDE


def _speaks_to(author: str, paragraph: str) -> bool:
    """Once a paragraph turns to someone else, the rest of it is theirs, unless it names the author."""
    if author.lower() in map(str.lower, _MENTION.findall(paragraph)):
        return bool(re.search(r"\w", _COURTESY.sub("", _MENTION.sub("", paragraph))))
    for sentence in _SENTENCE_END.split(paragraph):
        ends_with_name = _MENTION.search(sentence) and not re.search(r"\w", _MENTION.split(sentence)[-1])
        if _FOR_OTHERS.match(sentence) or ends_with_name:
            return False
        if re.search(r"\w", _COURTESY.sub("", sentence)):
            return True
    return False
