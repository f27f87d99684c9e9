"""Writing a tick, names and pull requests into a row of a list, in the style of its other rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tracker.parsing.names import LOGIN, REPOSITORY
from tracker.parsing.task_lists.checklists import status_groups
from tracker.parsing.task_lists.items import Item, item_from_markdown
from tracker.parsing.task_lists.progress import progress_of
from tracker.parsing.task_lists.results import ListedProgress, PullRef, RowPlace
from tracker.parsing.text import MAX_TEXT

_ROW = re.compile(r"(?P<bullet>[ \t]*+(?:[-*+]|\(?[0-9]{1,9}[.)])[ \t]++)(?P<text>.*)", re.DOTALL)
_BOX = re.compile(r"\[([ xX])\](?=\s)")
_NAME = (
    rf"\[@?(?P<linked>{LOGIN})\]\(https?://github\.com/(?P=linked)/?\)|(?<![A-Za-z0-9/\[])@(?P<login>{LOGIN})"
)
_ADDRESS = rf"https?://[^/\s]+/{REPOSITORY}/pull/[0-9]{{1,9}}[^\s)]*"
_PULL = rf"\[[^\[\]]*\]\({_ADDRESS}\)|{_ADDRESS}|(?<![\w/\[])(?:{REPOSITORY})?#[0-9]{{1,9}}\b"
# Code, struck text and other links are matched so that nothing within them is changed.
_TOKEN = re.compile(
    rf"(?P<name>{_NAME})|(?P<pull>{_PULL})|`[^`]*`|~~[^~]*~~|<!--.*?-->|\]\([^()]*\)|https?://\S+",
    re.IGNORECASE,
)
_PULL_NUMBER = re.compile(r"(?:/pull/|#)([0-9]+)")
_GAP = "\ue005"  # marks where something was removed
_GAPS = rf"{_GAP}(?:(?:[ ,、&–—-]|and |by )*+{_GAP})*+"
_TIDYING = (
    (re.compile(rf" ?[(（] ?{_GAPS} ?[)）]"), _GAP),
    (re.compile(rf"(?<=[(（]){_GAPS}[ ,、]*"), ""),
    (re.compile(rf"(?: [-–—]| by)(?= {_GAPS}$)"), ""),
    (re.compile(rf"(?<=\s){_GAPS}[,、] ?"), ""),
    (re.compile(rf"[,、]? ?{_GAPS}"), ""),
)
_EMPTY_BRACKETS = re.compile(r"\( ?\)$")
_DONE_MARK = " ✅"


@dataclass(frozen=True)
class Wanted:
    """What a row should say."""

    is_done: bool
    people: Mapping[str, Sequence[PullRef]]  # by login, which is empty for work by nobody known
    old_pulls: frozenset[int] = frozenset()  # numbers to remove; any other number in the row stays
    struck: frozenset[str] = frozenset()  # logins in lower case to strike through, and not to remove


@dataclass(frozen=True)
class RowStyle:
    site: str  # GitHub's address
    home: str  # the repository in which a bare "#12" is
    tick: str = "x"
    opening: str = ""  # what comes before the first name: a bracket, a dash or "by"
    name: str = "@{login}"
    pull: str = "{ref}"
    has_pulls_inside: bool = False  # as in "(@ann #12)"

    def learned_from(self, lines: Iterable[str]) -> "RowStyle":
        """Return the style that most of these lines use. An example row counts like any other."""
        seen: dict[str, Counter[object]] = {}
        for line in lines:
            if row := _ROW.match(line[:MAX_TEXT]):
                for name, value in _habits(row["text"]):
                    seen.setdefault(name, Counter())[value] += 1
        return replace(self, **{name: counts.most_common(1)[0][0] for name, counts in seen.items()})  # type: ignore[arg-type]

    def names(self, logins: Sequence[str]) -> str:
        return (", " if self.opening == "(" else " ").join(self.name.format(login=name) for name in logins)

    def pulls(self, pulls: Sequence[PullRef]) -> str:
        written = []
        for pull in pulls:
            address = f"{self.site}/{pull.repository or self.home}/pull/{pull.number}"
            written.append(self.pull.format(ref=f"{pull.repository}#{pull.number}", address=address))
        return " ".join(written)

    def entry(self, logins: Sequence[str], pulls: Sequence[PullRef]) -> str:
        """Returns people with their pull requests, such as "(@ann) #12"."""
        names, numbers = self.names(logins), self.pulls(pulls)
        if names and self.opening == "(":
            if self.has_pulls_inside:
                return "(" + f"{names} {numbers}".strip() + ")"
            names = f"({names})"
        elif names:
            names = self.opening + names
        return f"{names} {numbers}".strip()


def edited_row(line: str, place: RowPlace, wanted: Wanted, style: RowStyle) -> str | None:
    """Return the line with what is wanted, or None if it cannot be made to read so."""
    row = _ROW.match(line)
    if not row or len(line) > MAX_TEXT:
        return None
    text = row["text"].rstrip()
    old = item_from_markdown(text)
    ending = row["text"][len(text) :]
    inexact = None
    for new_text in _attempts(text, old, place, wanted, style):
        new = item_from_markdown(new_text)
        work = progress_of(status_groups(new, place))
        if (new.title, new.url) != (old.title, old.url) or not _has_the_same_parts(work, wanted):
            continue
        if _pairs_them_rightly(work, wanted):
            return row["bullet"] + new_text + ending
        inexact = inexact or row["bullet"] + new_text + ending
    return inexact


def _attempts(text: str, old: Item, place: RowPlace, wanted: Wanted, style: RowStyle) -> Iterator[str]:
    """Yield ways to write the row, the smallest change first."""
    logins = {login.lower() for login in wanted.people}
    numbers = {pull.number for pulls in wanted.people.values() for pull in pulls}
    own_logins = {login.lower() for login in old.logins}
    own_numbers = {pull.number for group in old.groups for pull in group.pulls}
    text = _with_tick(text, wanted.is_done, style)
    yield text
    text = _without(text, own_logins - logins, own_numbers & wanted.old_pulls, wanted.struck)
    yield _with_missing(text, place, wanted, style)
    bare = _without(text, own_logins, own_numbers & numbers, frozenset())
    yield _with_entries(bare, wanted, style)
    # A title may end in a word such as "from", which makes a bare mention after it a part of the title.
    yield _with_entries(bare, wanted, replace(style, opening="("))
    if place.above:
        above = _tokens(place.above, "name")
        yield " ".join([bare, *(f"~~{name[0]}~~" for name in above)])


def _has_the_same_parts(work: Sequence[ListedProgress], wanted: Wanted) -> bool:
    shown = {pull.number for progress in work for pull in progress.pulls}
    numbers = {pull.number for pulls in wanted.people.values() for pull in pulls}
    logins = {progress.login.lower() for progress in work} - {""}
    if logins != {login.lower() for login in wanted.people} - {""}:
        return False
    is_done = any(progress.status == "done" for progress in work)
    return is_done == wanted.is_done and numbers <= shown and not shown & wanted.old_pulls


def _pairs_them_rightly(work: Sequence[ListedProgress], wanted: Wanted) -> bool:
    """Return whether each person is shown with their own pull requests, and with nobody else's."""
    numbers = {login.lower(): {pull.number for pull in pulls} for login, pulls in wanted.people.items()}
    everyones = set().union(*numbers.values()) - numbers.get("", set())
    for progress in work:
        shown = {pull.number for pull in progress.pulls}
        if shown & everyones != numbers.get(progress.login.lower(), set()) & everyones:
            return False
    return True


def _with_tick(text: str, is_done: bool, style: RowStyle) -> str:
    if box := _BOX.match(text):
        if is_done == (box[1] != " "):
            return text
        return f"[{style.tick if is_done else ' '}]{text[box.end() :]}"
    if not is_done:
        return text.replace(_DONE_MARK, "")
    work = progress_of(item_from_markdown(text).groups)
    return text if any(progress.status == "done" for progress in work) else text + _DONE_MARK


def _without(text: str, logins: set[str], numbers: set[int], struck: frozenset[str]) -> str:
    """Return the text without these names and pull requests, and without the brackets that held them."""

    def replacement(token: re.Match[str]) -> str:
        if token["name"] and _login(token) in logins:
            return f"~~{token[0]}~~" if _login(token) in struck else _GAP
        if token["pull"] and int(_PULL_NUMBER.findall(token[0])[-1]) in numbers:
            return _GAP
        return token[0]

    text = _TOKEN.sub(replacement, text)
    for pattern, tidied in _TIDYING:
        text = pattern.sub(tidied, text)
    return text.rstrip()


def _with_missing(text: str, place: RowPlace, wanted: Wanted, style: RowStyle) -> str:
    """Return the text with the names and pull requests that it lacks, next to those that it has."""
    item = item_from_markdown(text)
    work = progress_of(status_groups(item, place))
    shown = {progress.login.lower() for progress in work}
    shown_numbers = {pull.number for progress in work for pull in progress.pulls}
    logins = [login for login in wanted.people if login and login.lower() not in shown]
    all_pulls = dict.fromkeys(pull for pulls in wanted.people.values() for pull in pulls)
    pulls = [pull for pull in all_pulls if pull.number not in shown_numbers]
    own = {login.lower() for login in item.logins}
    names = [token for token in _tokens(text, "name") if _login(token) in own]
    if not names:
        return _appended(text, style.entry(logins, pulls))
    end = names[-1].end()
    is_in_brackets = text.count("(", 0, end) > text.count(")", 0, end)
    if logins:
        added = (", " if is_in_brackets else " ") + style.names(logins)
        text, end = text[:end] + added + text[end:], end + len(added)
    if not pulls:
        return text
    if later := [token for token in _tokens(text, "pull") if token.start() >= end and shown_numbers]:
        end = later[-1].end()
    elif is_in_brackets and not style.has_pulls_inside:
        end = text.find(")", end) + 1 or end
    return f"{text[:end]} {style.pulls(pulls)}{text[end:]}"


def _with_entries(text: str, wanted: Wanted, style: RowStyle) -> str:
    """Return the text with everyone. Those without a pull request come last, or they would share one."""
    logins_by_pulls: dict[tuple[PullRef, ...], list[str]] = {}
    for login, pulls in sorted(wanted.people.items(), key=lambda entry: not entry[1]):
        logins_by_pulls.setdefault(tuple(pulls), []).extend([login] if login else [])
    return _appended(text, " ".join(style.entry(logins, pulls) for pulls, logins in logins_by_pulls.items()))


def _appended(text: str, entry: str) -> str:
    if not entry:
        return text
    done_mark = _DONE_MARK if text.endswith(_DONE_MARK) else ""
    text = text.removesuffix(_DONE_MARK)
    if entry.startswith("(") and (empty := _EMPTY_BRACKETS.search(text)) and text[empty.start() - 1] == " ":
        text = text[: empty.start() - 1]
    return f"{text} {entry}{done_mark}"


def _habits(text: str) -> Iterator[tuple[str, object]]:
    """Yield what one row shows of the list's style, as fields of ``RowStyle``."""
    box = _BOX.match(text)
    if box and box[1] != " ":
        yield "tick", box[1]
    names, pulls = _tokens(text, "name"), _tokens(text, "pull")
    if text.rstrip().endswith(" ()"):
        yield "opening", "("
    if not (names or pulls):
        return
    item = item_from_markdown(text)
    if names and item.logins and (box or " " not in item.title or pulls):
        first = names[0]
        before = text[: first.start()]
        yield "opening", next((sign for sign in ("(", "- ", "– ", "— ", "by ") if before.endswith(sign)), "")
        at = "@" if "@" in first[0] else ""
        yield "name", f"[{at}{{login}}](https://github.com/{{login}})" if first["linked"] else "@{login}"
        if pulls and before.endswith("("):
            yield "has_pulls_inside", ")" not in text[first.end() : pulls[-1].start()]
    if pulls and any(group.pulls for group in item.groups):
        forms = {"[": "[{ref}]({address})", "http": "{address}"}
        yield "pull", next((form for start, form in forms.items() if pulls[-1][0].startswith(start)), "{ref}")


def _tokens(text: str, kind: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text) if token[kind]]


def _login(token: re.Match[str]) -> str:
    return (token["linked"] or token["login"]).lower()
