"""What a reviewer's comment on a pull request means for its author."""

import re
from enum import StrEnum

from tracker.parsing.names import LOGIN
from tracker.parsing.text import plain

MAX_READ = 2000  # characters; a longer comment surely has something for the author


class Meaning(StrEnum):
    APPROVED = "approved"
    DISMISSED = "dismissed"  # It takes an approval back.
    CHANGES_REQUESTED = "changes_requested"  # It does so, and says why.
    COMMENTED = "commented"  # It says something to the author.
    ASIDE = "aside"  # It is for someone else or for a bot, or it asks for nothing.


_FLAGS = re.IGNORECASE | re.MULTILINE
_BORS = r"(?:^|@)bors:?(?: (?:p=\d+|rollup\S*))* "
_TAKING_BACK = re.compile(rf"(?:^/(?:lgtm|approve) cancel|^/remove-(?:lgtm|approve)|{_BORS}r-)(?!\S)", _FLAGS)
_APPROVING = re.compile(
    rf"^/(?:lgtm|approve|merge)(?: no-issue)?[ .!]*$|{_BORS}(?:r\+|r=|merge\b)|^@[\w-]*bot merge\b", _FLAGS
)
_HANDING_OVER = re.compile(r"@[\w-]*bot author\b|^/(?:lgtm|approve) (?!cancel)\w", _FLAGS)
_NOT_SAID = re.compile(r"<!--.*?-->|^ *>.*?$", re.DOTALL | re.MULTILINE)
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_MENTION = re.compile(rf"(?<![A-Za-z0-9/])@({LOGIN}(?:/[\w-]+)?)")
_COMMAND = re.compile(
    r"^(?:/[a-z][\w-]*(?: .*)?|@?bors:? .*|r\? .*|(?:re)?test this please|recheck|CI: *http\S+"
    r"|for (?:approval|review)\W*)$",
    _FLAGS,
)
_LEAD_IN = r"(?:(?:cc|ping|fyi|ptal|r\?|hi|hey|hello|请|麻烦|辛苦)\W*)*"
_FOR_OTHERS = re.compile(rf"\W*{_LEAD_IN}@|.*@[\w/-]+\W*$", re.IGNORECASE)
# "As suggested by @ann" and "@ann is right" speak of her, and not to her.
_SPOKEN_OF = re.compile(r"\b(?:by|from|with) @[\w-]+|@[\w-]+(?:'s| is| was| has| said)\b", re.IGNORECASE)
_OWN_PLAN = re.compile(
    r"\W*(?:(?:I'll|I’ll|I will|will|let me|merging)\b|我[来会再])(?!.*(?:\byou|please|你|请))", re.I
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\br\?)\s|[。\n]|\b(?=(?:cc|ping|fyi|ptal)\W+@)", re.IGNORECASE)
_COURTESY = re.compile(
    r"\b(?:lgtm[a-z]*|looks good(?: to me)?|(?:many )?thank(?:s| you)(?: a lot| so much)?"
    r"(?: for (?:the|this|your) (?:pr|contribution|work|fix))?(?:,? (?-i:[A-Z][a-z]+)(?=\W*$))?"
    r"|nice|great(?: work| job)?)\b|[感多谢]谢(?:贡献)?|辛苦了?|:[\w+-]+:|\+1\b",
    re.IGNORECASE,
)


def meaning_of(body: str, author: str) -> Meaning:
    """``author`` is the login of whoever opened the pull request."""
    text = _CODE.sub(" code ", _NOT_SAID.sub("", plain(body[:MAX_READ]).replace("\r", "")))
    text = re.sub(r"(?m)^[ \t]+", "", text)
    paragraphs = _SPOKEN_OF.sub("someone", _COMMAND.sub("", text)).split("\n\n")
    is_for_author = _HANDING_OVER.search(text) or any(_speaks_to(author, each) for each in paragraphs)
    if _TAKING_BACK.search(text):
        return Meaning.CHANGES_REQUESTED if is_for_author else Meaning.DISMISSED
    if _APPROVING.search(text):
        return Meaning.APPROVED
    return Meaning.COMMENTED if is_for_author else Meaning.ASIDE


def _speaks_to(author: str, paragraph: str) -> bool:
    """Once a paragraph turns to someone else, the rest of it is theirs, until it names the author."""
    is_for_others = False
    for sentence in _SENTENCE_END.split(paragraph):
        sentence = _COURTESY.sub("", sentence)
        if author.lower() in map(str.lower, _MENTION.findall(sentence)):
            is_for_others = False
        elif _FOR_OTHERS.match(sentence):
            is_for_others = True
        has_words = re.search(r"\w", _MENTION.sub("", sentence))
        if has_words and not (is_for_others or _OWN_PLAN.match(sentence)):
            return True
    return False
