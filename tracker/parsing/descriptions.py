"""What a pull request's title and description say about its work, apart from the names of tasks."""

import re
from collections.abc import Iterator
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from tracker.parsing.text import plain

MAX_DESCRIPTION = 8000  # characters that are stored
_KEPT_FROM_THE_END = 2000  # "Fixes #1" is often the last line.
_SHORT_DESCRIPTION = 120
_NEARBY = 200  # characters
_HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)

_TYPO = (
    r"\b(?:typos?|typograph|misspel|spelling|gramm[ae]|gram[aá]tic|punctuation|errata|ortogr[aá]f|orthograph"
    r"|coquille|tippfehler|digitação|опечат)|错别字|错字|笔误|拼写|标点|誤字|타이포|오타"
)
_TYPO_WORD = re.compile(_TYPO, re.IGNORECASE)
_SMALL = re.compile(
    rf"{_TYPO}|\b(?:(?:broken|dead|stale|outdated|wrong|bad|fix\w*|updat\w+|correct\w*|repair\w*|mend\w*)"
    r" (?:\w+ ){0,2}(?:links?|urls?|anchors?)|links? (?:fix|broken)\w*|minor|small|tiny|nits?|tweak\w*"
    r"|wording|reword\w*|whitespace|formatter|prettier|lint(?:er|ing)|codespell|bump\w*|sync with \S+ @"
    r"|retoques?|pequeñ[oa]s?|menor(?:es)?|enlaces?"
    r"|bugs?|bugfix|hotfix|crash\w*|segfault|regression in|leaks?|deadlock|overflows?|flaky|speed up"
    r"|deprecate)\b|死链|失效链接|崩溃"
    r"|^\W*(?:enh|perf|tst|tests?|ci|cln|typ|depr|regr)(?:\([^()]*\))?[:\]]|^(?-i:ENH|PERF|TST|CI)\b",
    re.IGNORECASE,
)
_EDIT = re.compile(
    r"\b(?:fix\w*|mend\w*|repair\w*|corre[cçgjz]\w*|corrig\w*|arregl\w*|clarif\w*|remov\w+|delet\w+|drop"
    r"|replac\w+|renam\w+|mention\w*|notes?|tips?|links?|warn about|formatting|clean\w*|polish\w*|adjust\w*"
    r"|proofread\w*|refine\w*|support|missing(?! (?:doc|page|transl))|исправ\w*)\b|修复|修正|更正|修改|删除",
    re.IGNORECASE,
)
# GitHub's editor proposes "Update tea.md", which is mostly a small edit. "Update the tea card" says more.
_UPDATE = re.compile(
    r"\b(?:updat\w+|improv\w+|edit\w*|chang\w+|review\w*|revis\w+|actualiz\w+|atualiz\w+|mejor\w+)\b|更新|优化",
    re.IGNORECASE,
)
_KIND_OF_WORK = re.compile(r"card|docstring|format\b|standard|template|layout|validation", re.IGNORECASE)
_TRANSLATION = r"\b(?:tra[ns]{2}lat|tradu|übersetz|перев[ео]д|çevir|tłumacz)|翻译|翻譯|翻訳|번역|ترجم"
_WHOLE_WORK = re.compile(rf"{_TRANSLATION}|\b(?:rewr[io]t|rework|standardi|document\b)", re.IGNORECASE)
_DOES_A_TASK = re.compile(
    r"(?<![a-z])(?:standard|layout|template|format\b|convert|migrat|complet|finish|done\b|draft|docstring"
    r"|locali[sz]|(?:updat|new\b|refactor|revamp|overhaul|moderni)[^,;]{0,30}\b(?:card|docs?)\b"
    r"|(?:updat\w+|new|add\w*|writ\w+|creat\w+) (?:\w+[ -]){0,2}(?:card|docs?|documentation|page)"
    r" (?:for|of)\b|card update)|(?:补充|新增|添加|增加|完善).{0,20}文档",
    re.IGNORECASE,
)
# With only these words beside a name, a title says that this is the page: "[PT] Add the tea page".
_FILLER = re.compile(
    r"\w{1,2}|\w+(?:ese|ish|ian|ean)|french|german|dutch|greek|arabic|hindi|bengali|thai|add(?:s|ed|ing)?|new"
    r"|creat\w+|writ\w+|the|and|for|docs?|documentation|page|card|model|file|mdx|rst|parts?|sections?|chap\w*"
    r"|api|reference|guide|version|issue|feat|docathon|wip|first|full|whole",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r" and | & |[,;+]|并")
_REVERT = re.compile(r"(?:^|[\]】:])\s{0,5}(?:revert|roll ?back|undo\b|回滚)", re.IGNORECASE)
_ABOUT_DOCS = re.compile(
    rf"{_TRANSLATION}|\b(?:docs?\b|docstring|document|numpydoc|rustdoc|example|explanation|card\b)|文档"
    r"|\b(?-i:[A-Z]{2}[01][0-9])\b",  # the code of a docstring check, such as PR01
    re.IGNORECASE,
)

_LATER = re.compile(
    r"(?<![\w.`/])(?:to[ -]?dos?|remain\w*|next|follow[ -]?ups?|later|future|pending|left|skip\w*|still|yet"
    r"|except|exclud\w+|(?<!pr )(?<!request )(?<!this )will|plan\w* to|going to|out of scope|upcoming"
    r"|(?:another|separate|second|other) (?:pr|pull)\w*|separately|afterwards|not|cannot|untouched|unchanged"
    r"|pendientes?|faltan?|luego|después|próxim\w+)\b|['’]ll\b|n['’]t\b|待办|待完成|后续|剩余|下一|尚未|未完成",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\b(?:like|unlike|similar\w*|same (?:\w+ ){0,2}as|as (?:in|for|with|was)|based on|follow(?:s|ed)?"
    r"|following(?= the |\W*$)(?!\W*:)|inspired|modell?ed|copied|see|cf|compared?|match(?:es|ing)"
    r"|related|depends on|such as|instead of|after)\b(?![._(])|参考|参照|类似",
    re.IGNORECASE,
)
_DONE_BEFORE = re.compile(r"\balready\b|\bas (?:a|an|the|my) (?:model|template|guide|reference)\b", re.I)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|。|,? but ")
_BULLET = re.compile(r"(?:[-*+]|[0-9]{1,3}[.)]) +(?:\[(?P<box>[ xX])\] *)?|-i +|\| *")


class Change(IntEnum):
    """How much a pull request says that it does."""

    SMALL = 0  # a typo, a link or a bug
    EDIT = 1  # It may be a task, or only a correction to the task's page.
    WORK = 2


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
    text = _HTML_COMMENT.sub(" ", body).strip()
    if len(text) <= MAX_DESCRIPTION:
        return text
    start = text[: MAX_DESCRIPTION - _KEPT_FROM_THE_END].rpartition(" ")[0]
    end = text[-_KEPT_FROM_THE_END:].partition(" ")[2]
    return f"{start}\n{end}"


def is_revert(title: str) -> bool:
    return bool(_REVERT.search(title))


def is_about_docs(title: str) -> bool:
    return bool(_ABOUT_DOCS.search(title))


def change_in(title: str, body: str, subject: str) -> Change:
    """Return how much the pull request says that it does.

    ``subject`` is what the task and its event are called. In "Fix all typos", a typo is the work itself.
    """
    subject = subject.casefold()

    def says(pattern: re.Pattern[str], text: str) -> bool:
        words = (match[0].casefold().split()[-1].removesuffix("s") for match in pattern.finditer(text))
        return any(not re.search(rf"(?<![a-z]){re.escape(word)}", subject) for word in words)

    first_clause = _CLAUSE_END.split(title)[0]
    if _WHOLE_WORK.search(first_clause):
        title = first_clause  # "Translate the guide and fix a typo"
    else:
        prose = " ".join(line for line in body.splitlines() if not line.lstrip().startswith(("- [", "#")))
        if len(prose) < _SHORT_DESCRIPTION and says(_TYPO_WORD, prose):
            return Change.SMALL
    if says(_SMALL, title):
        return Change.SMALL
    if says(_EDIT, title) or (says(_UPDATE, title) and not _KIND_OF_WORK.search(title)):
        return Change.EDIT
    return Change.WORK


def announces_a_task(title: str, body: str, subject: str) -> bool:
    """Return whether the words say that a whole page is done. The names of tasks must be cut from the title.

    There are endless ways to describe a small edit, but only a few to say this.
    """
    if _WHOLE_WORK.search(title) or _DOES_A_TASK.search(title) or re.match(_TRANSLATION, body, re.IGNORECASE):
        return True
    words = {word for word in re.findall(r"[^\W\d_]+", title.casefold()) if not _FILLER.fullmatch(word)}
    return words <= set(re.findall(r"\w+", subject.casefold()))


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
            lead_in = _role_of_what_follows(_SENTENCE_END.split(line)[-1])
            yield from _sentences(line, Role.PROSE)
        else:
            yield from _sentences(line, lead_in or heading or Role.PROSE)


def role_of_name(passage: Passage, start: int, end: int) -> Role:
    """Return the role of the name at this place. The words around it can change the passage's role."""
    if passage.role not in (Role.LISTED, Role.PROSE):
        return passage.role
    before, after = passage.text[:start][-_NEARBY:], passage.text[end : end + _NEARBY]
    if _LATER.search(before) or _LATER.search(after):
        return Role.LATER
    if _COMPARISON.search(before[-40:]) or _DONE_BEFORE.search(before + after):
        return Role.ASIDE
    starts_its_line = not re.search(r"\w", before)
    is_alone = starts_its_line and not re.search(r"[a-z]", after)
    if is_alone or (starts_its_line and passage.role == Role.LISTED):
        return Role.LISTED
    return Role.PROSE


def _role_of_what_follows(line: str) -> Role | None:
    if _LATER.search(line):
        return Role.LISTED_FOR_LATER
    is_about_the_issue = re.search(r"issue|#[0-9]", line, re.IGNORECASE)
    if (_COMPARISON.search(line) and not is_about_the_issue) or _DONE_BEFORE.search(line):
        return Role.ASIDE
    return None


def _sentences(line: str, role: Role) -> Iterator[Passage]:
    return (Passage(sentence, role) for sentence in _SENTENCE_END.split(line))
