"""What a reviewer's comment on a pull request means for its author."""

import re
from enum import StrEnum

from tracker.parsing.names import LOGIN
from tracker.parsing.text import plain

MAX_READ = 2000  # characters; a longer comment surely has something for the author


class Meaning(StrEnum):
    APPROVED = "approved"
    DISMISSED = "dismissed"  # It takes an approval back.
    CHANGES_REQUESTED = "changes_requested"  # It takes an approval back, and tells the author why.
    COMMENTED = "commented"  # It says something to the author.
    ASIDE = "aside"  # It is for someone else or for a bot, or it asks for nothing.


_FLAGS = re.IGNORECASE | re.MULTILINE
_BORS = r"(?:^|@)bors:?(?: (?:p=\d+|rollup\S*))* "
_CANCELS_APPROVAL = re.compile(
    rf"(?:^/(?:lgtm|approve) cancel|^/remove-(?:lgtm|approve)|{_BORS}r-)(?!\S)", _FLAGS
)
_APPROVES = re.compile(
    rf"^/(?:lgtm|approve|merge)(?: no-issue)?[ .!]*$|{_BORS}(?:r\+|r=|merge\b)|^@[\w-]*bot merge\b", _FLAGS
)
_WAITS_FOR_AUTHOR = re.compile(r"@[\w-]*bot author\b|^/(?:lgtm|approve) (?!cancel)\w", _FLAGS)
_HIDDEN_OR_QUOTED = re.compile(r"<!--.*?-->|^ *>.*?$", re.DOTALL | re.MULTILINE)
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_MENTION = re.compile(rf"(?<![A-Za-z0-9/])@({LOGIN}(?:/[\w-]+)?)")
_BOT_COMMAND = re.compile(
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
    """Return what the comment means for ``author``, the login of the person who opened the pull request."""
    text = _own_words(body)
    is_for_author = _is_for_author(text, author)
    if _CANCELS_APPROVAL.search(text):
        return Meaning.CHANGES_REQUESTED if is_for_author else Meaning.DISMISSED
    if _APPROVES.search(text):
        return Meaning.APPROVED
    return Meaning.COMMENTED if is_for_author else Meaning.ASIDE


def _own_words(body: str) -> str:
    """Return the start of the comment without quotes, HTML comments and indents. Code becomes one word."""
    text = plain(body[:MAX_READ]).replace("\r", "")
    text = _HIDDEN_OR_QUOTED.sub("", text)
    text = _CODE.sub(" code ", text)
    return _INDENT.sub("", text)


def _is_for_author(text: str, author: str) -> bool:
    if _WAITS_FOR_AUTHOR.search(text):
        return True
    prose = _BOT_COMMAND.sub("", text)
    prose = _SPOKEN_OF.sub("someone", prose)
    return any(_speaks_to(author, paragraph) for paragraph in prose.split("\n\n"))


def _speaks_to(author: str, paragraph: str) -> bool:
    """Return whether any sentence of the paragraph is for the author.

    After a sentence for someone else, the next ones are for that person too, until one mentions the author.
    """
    is_for_others = False
    for sentence in _SENTENCE_END.split(paragraph):
        sentence = _COURTESY.sub("", sentence)
        mentioned = [login.lower() for login in _MENTION.findall(sentence)]
        if author.lower() in mentioned:
            is_for_others = False
        elif _FOR_OTHERS.match(sentence):
            is_for_others = True
        has_words = re.search(r"\w", _MENTION.sub("", sentence))
        if has_words and not is_for_others and not _OWN_PLAN.match(sentence):
            return True
    return False
