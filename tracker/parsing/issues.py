"""What an issue's labels and text say about its task: its difficulty, its track and its files."""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote

from tracker.parsing.difficulty import level_of
from tracker.parsing.names import PATH
from tracker.parsing.text import HTML_COMMENT

MOST_FILES = 50

_SEPARATOR = r"\s*[:/=：-]\s*"
_LEVEL_WORD = (
    "easy|simple|trivial|beginners?|medium|moderate|intermediate|hard|difficult|advanced|expert"
    "|简单|中等|困难|入门|[⭐★🌟]+"
)
# "high" and "2" are a difficulty only after a word that says so. Alone, they could be a priority.
_DIFFICULTY = re.compile(
    rf"(?:difficulty|level|effort|complexity|难度)(?:{_SEPARATOR}|\s+)(?P<named>.+)"
    rf"|(?:(?:e|d|exp|docs?|docathon){_SEPARATOR})?\W*?"
    rf"(?P<bare>{_LEVEL_WORD})(?:[ -](?:difficulty|level))?\W*",
    re.IGNORECASE,
)
_FOR_NEWCOMERS = re.compile(r"good[ -]first[ -]issue|first[ -]timers?[ -]only", re.IGNORECASE)
_TRACK = re.compile(
    rf"(?:track|area|topic|module|component|section|category|lang|language|sig|a){_SEPARATOR}(.+)", re.I
)
_NO_TRACK = re.compile(
    r"triage|wanted|welcome|stale|needs|priority|status|lifecycle|kind|type|size|progress|assigned|claimed"
    r"|actionable|oncall|hacktober|docathon|sprint|^(?:bug|docs?|documentation|enhancement|feature|p[0-9])$",
    re.IGNORECASE,
)

_EVENT = r"(?:doc-?a-?thon|hackathon|sprint|marathon|黑客松|活动)"
_ANNOUNCING = (
    r"(?:announc(?:ing|ement)|welcome|kick-?off|how to (?:take part|participate|join)|read (?:this )?first"
    r"|start here|rules|leaderboard|tracking issue|tracker|umbrella|meta|is (?:here|live|on)|join|公告|总览)"
)
_ANNOUNCEMENT_LABEL = re.compile(r"(?:.*[:/ -])?(?:announcements?|meta|tracking|tracker|umbrella|epic)", re.I)
_STARTS_AS_ANNOUNCEMENT = re.compile(
    r"\W*(?:announc(?:ing|ement)\b|tracking issue|(?:meta|umbrella|tracker|公告)\s*[\]:：】])", re.IGNORECASE
)
# In "[Docathon] Fix torch.abs" and "Docathon 2025: fix torch.abs", the event's name is only a tag.
_TAG = re.compile(rf"\A\W*?(?:[\[【(][^\]】)]*{_EVENT}[^\]】)]*[\]】)]|[^:]*{_EVENT}[^:]*:)(?=.*\w)", re.I)
_WORDS_IN_A_NAME = 3  # besides the year: "PyTorch Docathon H1 2025"

_BLOB = re.compile(r"https?://[^/\s]+/([\w.-]+/[\w.-]+)/(?:blob|edit)/[^/\s]+/([^\s#?)>\]\"'`]+)")
_FENCE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_FILE_IN_CODE = re.compile(r"`([\w-]+\.py)`")
_NOT_THE_TASKS = re.compile(r"(?:^|/)(?:contributing|code_of_conduct)\.|^[\w-]+\.(?:com|org|io|dev)/", re.I)


def difficulty_in(labels: Sequence[str]) -> str:
    """Return "easy", "medium" or "hard", or an empty string if no label says which."""
    for label in labels:
        if level := _level_in(label):
            return level
    return "easy" if any(_FOR_NEWCOMERS.search(label) for label in labels) else ""


def track_in(labels: Sequence[str], event_label: str) -> str:
    """Return the name in a label such as "module: nn". Or else the first label that can only be a subject."""
    others = [label for label in labels if label.casefold() != event_label.casefold()]
    for label in others:
        if match := _TRACK.fullmatch(label):
            return match[1]
    for label in others:
        if not (difficulty_in([label]) or _NO_TRACK.search(label)):
            return label
    return ""


def is_announcement(title: str, body: str, labels: Sequence[str], event_label: str) -> bool:
    """Return whether the issue announces the event, and so is no task. With a difficulty, it is a task."""
    others = [label for label in labels if label.casefold() != event_label.casefold()]
    if any(_level_in(label) for label in others):
        return False
    if any(map(_ANNOUNCEMENT_LABEL.fullmatch, others)) or _STARTS_AS_ANNOUNCEMENT.match(title):
        return True
    title = title[:300]
    if not re.search(_EVENT, title, re.IGNORECASE):
        return False
    if re.search(rf"(?<![a-z_.]){_ANNOUNCING}(?![a-z_]|\.\w)", title, re.IGNORECASE):
        return True
    if _TAG.match(title):
        return False
    label = f"(?:{re.escape(event_label)}|{re.escape(quote(event_label))})"
    names_the_label = re.search(rf"/assigntome|{label}`? label|label(?:s/|%3A|led |ed |:)\W?{label}", body)
    return bool(names_the_label) or len(re.findall(r"\b[^\W\d]\w+", title)) <= _WORDS_IN_A_NAME


def files_in(title: str, body: str, repository: str) -> tuple[str, ...]:
    """Return the files that the title names, or else those that the body names or links to."""
    if in_title := PATH.findall(title):
        return tuple(dict.fromkeys(in_title))
    text = _FENCE.sub(" ", without_html_comments(body))
    paths = [unquote(path).rstrip(".,;") for name, path in _BLOB.findall(text) if _same(name, repository)]
    # The text of a link is often the end of its path, and the link may lead to another repository.
    text = re.sub(r"\[[^\[\]\n]*\]\(http", " (http", text)
    paths += [path.removeprefix("./") for path in PATH.findall(text) + _FILE_IN_CODE.findall(text)]
    unique = [path for path in dict.fromkeys(paths) if not _NOT_THE_TASKS.search(path)][:MOST_FILES]
    return tuple(path for path in unique if not any(other.endswith(f"/{path}") for other in unique))


def without_html_comments(body: str) -> str:
    """Return the text without the hidden hints of an issue template."""
    return HTML_COMMENT.sub("", body)


def _level_in(label: str) -> str:
    match = _DIFFICULTY.fullmatch(label.strip())
    if not match:
        return ""
    word = match["named"] or match["bare"]
    return "hard" if word == "困难" else level_of(word)


def _same(name: str, other: str) -> bool:
    return name.casefold() == other.casefold()
