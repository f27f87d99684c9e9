"""Why a pull request's description has a name: as its work, as work for later, or as an aside."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tracker.parsing.changes import SENTENCE_END, is_small_side_work
from tracker.parsing.text import HTML_COMMENT, plain

MAX_DESCRIPTION = 8000  # characters that are stored
_KEPT_FROM_THE_END = 2000  # "Fixes #1" is often the last line.
_NEARBY = 200  # characters

_LATER = re.compile(
    r"(?<![\w.`/])(?:to[ -]?dos?|remain\w*|next|follow[ -]?ups?|later|future|pending|left|skip\w*|still|yet"
    r"|except|exclud\w+|(?<!pr )(?<!request )(?<!this )will|plan\w* to|going to|out of scope|upcoming"
    r"|(?:another|separate|second|other) (?:pr|pull)\w*|separately|afterwards|not|cannot|untouched|unchanged"
    r"|pendientes?|faltan?|luego|después|próxim\w+)\b|['’]ll\b|n['’]t\b|待办|待完成|后续|剩余|下一|尚未|未完成",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\b(?:like|unlike|similar\w*|same (?:\w+ ){0,2}as|as (?:in|for|with|was)|based on|follow(?:s|ed)?"
    r"|following(?= the |\W*$)(?!\W*:)|inspired|modell?ed|copied|cf|compared?|match(?:es|ing)"
    r"|see(?! also (?:to|for|in|of|section))|for (?:example|instance)(?! of)"
    r"|e\.g|tested (?:on|with)|(?:sample|example) output"
    r"|related|depends on|such as|instead of|after)\b(?![._(])|参考|参照|类似",
    re.IGNORECASE,
)
_DONE_BEFORE = re.compile(r"\balready\b|\bas (?:a|an|the|my) (?:model|template|guide|reference)\b", re.I)
_WORK_VERB = re.compile(
    r"\b(?:add|fix|mend|link|updat|translat|document|cover|includ|rewr|did\b)", re.IGNORECASE
)
_REASON_FOR_WORK = re.compile(
    r"(\W{0,5}(?:add|fix|link|updat)\w{0,3} [^,]{0,200}?),? (?:which|because|since) ", re.IGNORECASE
)
_BULLET = re.compile(r"(?:[-*+]|[0-9]{1,3}[.)]) +(?:\[(?P<box>[ xX])\] *)?|-i +|\| *")


class Role(Enum):
    """Why a part of a text has the names that it has."""

    LISTED = auto()
    PROSE = auto()
    LISTED_FOR_LATER = auto()
    LATER = auto()
    ASIDE = auto()


class Passage(NamedTuple):
    text: str
    role: Role


def stored_description(body: str) -> str:
    """Return the description without its hidden comments. A long one loses its middle."""
    text = HTML_COMMENT.sub(" ", body).strip()
    if len(text) <= MAX_DESCRIPTION:
        return text
    start = text[: MAX_DESCRIPTION - _KEPT_FROM_THE_END].rpartition(" ")[0]
    end = text[-_KEPT_FROM_THE_END:].partition(" ")[2]
    return f"{start}\n{end}"


def passages(text: str) -> Iterator[Passage]:
    """Yield the parts of a title or a description, each with its role."""
    heading = lead_in = None  # the role that a heading, or a line such as "Still to do:", gives to its lines
    is_code = False
    for line in map(str.strip, plain(text).splitlines()):
        if line.startswith(("```", "~~~")) and line.count("```") < 2:
            is_code = not is_code
            continue
        if not line:
            continue
        bullet = _BULLET.match(line)
        if line.startswith(">"):
            yield Passage(line, Role.ASIDE)
        elif bullet or is_code:
            item = line[bullet.end() :] if bullet else line
            # Some templates have a box for the issue, and people leave it empty.
            is_unticked = bullet and bullet["box"] == " " and not re.search(r"#[0-9]|/issues/", item)
            role = Role.LISTED_FOR_LATER if is_unticked else lead_in or heading or Role.LISTED
            yield from _sentences(item, role)
        elif re.match(r"#{1,6} |\*\*[^*]+\*\*:?$", line):
            heading, lead_in = _role_of_what_follows(line), None
            yield from _sentences(line, Role.PROSE)
        elif line.rstrip("*").endswith(":"):
            lead_in = _role_of_what_follows(SENTENCE_END.split(line)[-1])
            yield from _sentences(line, Role.PROSE)
        else:
            yield from _sentences(line, lead_in or heading or Role.PROSE)


def role_of_name(passage: Passage, start: int, end: int) -> Role:
    """Return the role of the name at this place. The words around it can change the passage's role."""
    if passage.role not in (Role.LISTED, Role.PROSE):
        return passage.role
    before, after = passage.text[:start][-_NEARBY:], passage.text[end : end + _NEARBY]
    if end <= len(statement := _without_reason(passage.text)):
        after = statement[end : end + _NEARBY]
    if _LATER.search(before) or _LATER.search(after):
        return Role.LATER
    if _COMPARISON.search(before[-40:]) or _DONE_BEFORE.search(before + after):
        return Role.ASIDE
    if is_small_side_work(before, after):
        return Role.ASIDE
    starts_its_line = not re.search(r"\w", before)
    is_alone = starts_its_line and not re.search(r"[a-z]", after)
    if is_alone or (starts_its_line and passage.role == Role.LISTED):
        return Role.LISTED
    return Role.PROSE


def states_work(sentence: str) -> bool:
    return bool(_WORK_VERB.search(sentence))


def _without_reason(sentence: str) -> str:
    """Return "Adds tea" for "Adds tea, which was not there". That "not" leaves nothing for later."""
    match = _REASON_FOR_WORK.match(sentence)
    return match[1] if match else sentence


def _role_of_what_follows(line: str) -> Role | None:
    if _LATER.search(_without_reason(line)):
        return Role.LISTED_FOR_LATER
    is_about_the_issue = re.search(r"issue|#[0-9]", line, re.IGNORECASE)
    if (_COMPARISON.search(line) and not is_about_the_issue) or _DONE_BEFORE.search(line):
        return Role.ASIDE
    return None


def _sentences(line: str, role: Role) -> Iterator[Passage]:
    return (Passage(sentence, role) for sentence in SENTENCE_END.split(line))
