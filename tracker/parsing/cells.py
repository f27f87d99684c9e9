"""Who and what a task list's status cell shows: people, their statuses and their pull requests."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.ids import plain

LOGIN = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}"
REPOSITORY = rf"{LOGIN}/(?!\.\.?(?![\w.-]))[A-Za-z0-9_.-]{{1,100}}"

PATH = re.compile(
    r"(?<![\w./:-])(?:(?:[\w.-]+/)+[\w.-]+\.[A-Za-z]{1,5}|[\w.-]+\.(?:rst|mdx?|txt|ipynb|po))\b"
)

# Tried in order, so that "部分完成" and "not done" are not read as done.
_STATUS_WORDS = {
    "open": r"[未待](?:完成|开始|认领|领取|提交)|未合[入并]|可认领|空闲|🔵"
    r"|\bnot (?:yet )?\w+|\b(?:unclaimed|unassigned|todo|available|free)\b",
    "partly_done": r"部分完成|\bpart(?:ly|ially)[ _]done\b",
    "proposal_accepted": r"完成设计文档|RFC ?(?:已?合入|通过)|\bproposal[ _]accepted\b",
    "proposal_open": r"提交 ?RFC|提交设计文档|\bproposal[ _]open\b",
    "done": r"完成|已合[入并]|\b(?:done|merged|completed?|finished)\b|[✅✔☑]",
    "in_review": r"提交 ?PR|PR ?提交|已提交|审核中|待合入|\b(?:(?:in|under)[ _]review|submitted)\b|[🚧🟢]",
    "claimed": r"报名|已认领|进行中|\b(?:claimed|WIP|in[ _]progress)\b|🙋",
    "withdrawn": r"已删除|已取消|作废|\b(?:withdrawn|cancell?ed)\b",
}
_TOKEN = re.compile(
    "|".join(
        [
            rf"(?<![A-Za-z0-9/])@(?P<login>{LOGIN})(?![A-Za-z0-9_/-]|\.[A-Za-z])",
            rf"https?://[^/\s]+/(?P<linked>{REPOSITORY})/pull/(?P<linked_number>[0-9]{{1,9}})\S*",
            rf"https?://github\.com/(?P<owner>{LOGIN})(?:/[\w.-]+)?/?(?![^\s)])",
            r"https?://\S+",
            rf"(?P<repository>{REPOSITORY})?#(?P<number>[0-9]{{1,9}})\b",
            r"(?P<line_end>\n)",
            *(f"(?P<{status}>{words})" for status, words in _STATUS_WORDS.items()),
        ]
    ),
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"\b(?:and|by|in|with|prs?|assigned to|n/a|none|tbd)\b|认领人?|状态|任务|暂?无|-[0-9A-F]{6}\b",
    re.IGNORECASE,
)
_SHORTCODES = {
    ":white_check_mark:": "✅",
    ":heavy_check_mark:": "✅",
    ":construction:": "🚧",
    ":raising_hand:": "🙋",
}


@dataclass(frozen=True)
class PullRef:
    repository: str  # empty for a bare "#12"
    number: int


@dataclass
class Entry:
    """People who share a status and pull requests. A cell may show either without anyone."""

    logins: list[str] = field(default_factory=list)
    status: str = ""
    pulls: list[PullRef] = field(default_factory=list)


def cell_text(cell: HtmlElement) -> str:
    """The cell's text, with its badges and links spelt out."""
    text = markdown.text_of(cell, without=markdown.STRUCK, spell=_spell)
    return re.sub(r":\w+:", lambda code: _SHORTCODES.get(code[0], code[0]), plain(text))


def read_entries(text: str) -> list[Entry]:
    entries = [Entry()]
    line: list[re.Match[str]] = []
    for token in _TOKEN.finditer(f"{text}\n"):
        if token["line_end"]:
            _read_line(line, entries)
            line = []
        elif token.lastgroup:
            line.append(token)
    return [entry for entry in entries if entry != Entry()]


def has_other_words(text: str) -> bool:
    """Whether the text says more than who, which pull request and how far."""
    return bool(re.search(r"[^\W\d]", _FILLER.sub("", _TOKEN.sub("", text))))


def other_words(text: str) -> str:
    return " ".join(re.sub(r"状态-|-[0-9A-F]{6}\b|[(（]\W*[)）]", " ", _TOKEN.sub(" ", text)).split()).strip(
        "() "
    )


def _read_line(tokens: list[re.Match[str]], entries: list[Entry]) -> None:
    # A team is known by a link to its member's fork, when nobody is mentioned.
    person = "login" if any(token["login"] for token in tokens) else "owner"
    marks = [token for token in tokens if token[person] or token.lastgroup in _STATUS_WORDS]
    if any(token[person] for token in marks):
        entries.append(Entry())
    # Either "✅ @ann 🚧 @bob" or "@ann ✅ @bob 🚧".
    status_leads = bool(marks) and not marks[0][person]
    for token in tokens:
        entry = entries[-1]
        if token[person]:
            if entry.logins and (entry.pulls or (entry.status and not status_leads)):
                entries.append(entry := Entry())
            entry.logins.append(token[person])
        elif token.lastgroup in _STATUS_WORDS:
            if status_leads and entry.logins and any(m[person] and m.start() > token.start() for m in marks):
                entries.append(entry := Entry())
            # In "🟢 available", the word is right.
            if not entry.status or token["open"]:
                entry.status = token.lastgroup
        elif number := token["number"] or token["linked_number"]:
            pull = PullRef(token["repository"] or token["linked"] or "", int(number))
            if pull not in entry.pulls:
                entry.pulls.append(pull)


def _spell(element: HtmlElement) -> str | None:
    if element.tag == "img":
        badge = unquote(element.get("src", "")).partition("/badge/")[2].partition("?")[0]
        return f" {badge or element.get('alt', '')} "
    if element.tag == "a" and not element.text_content().lstrip().startswith("@"):
        return f" {element.get('href', '')} "
    if element.tag == "code" and not element.text_content().startswith("@"):
        return " "
    return None
