"""What the status cells of one row should say."""

import re
from collections.abc import Set
from dataclasses import replace
from enum import Enum, auto

from django.utils.translation import get_language

from tracker.models import Repository, Status
from tracker.models.pulls import PullMention
from tracker.parsing import markdown
from tracker.parsing.task_lists.columns import Column
from tracker.parsing.task_lists.progress import progress_of
from tracker.parsing.task_lists.results import ListedProgress
from tracker.parsing.task_lists.status_cells import (
    cell_text,
    has_other_words,
    other_words,
    read_status_groups,
)
from tracker.parsing.task_lists.table_edits import EditableRow
from tracker.parsing.writing import inert
from tracker.publishing.wording import mention, reference
from tracker.queries.task_states import Participant, TaskState


class Style(Enum):
    BADGES = auto()  # HackathonBot's
    PLAIN = auto()
    COMPACT = auto()  # plain, even where a cell is right as it is


# These words are a format, which an import reads back. They are not translations.
_WORDS = {
    Status.CLAIMED: ("claimed", "报名", "2ECC71"),
    Status.PROPOSAL_OPEN: ("proposal open", "提交RFC", "F1C40F"),
    Status.PROPOSAL_ACCEPTED: ("proposal accepted", "完成设计文档", "3498DB"),
    Status.IN_REVIEW: ("in review", "提交PR", "F39C12"),
    Status.PARTLY_DONE: ("partly done", "部分完成", "FFC0CB"),
    Status.DONE: ("done", "完成任务", "9B59B6"),
    Status.WITHDRAWN: ("withdrawn", "已删除", "999999"),
}
_EMOJI = {Status.CLAIMED: "🙋", Status.IN_REVIEW: "🚧", Status.DONE: "✅"}
_MARKED_ID = re.compile(r"^([✅🚧🙋🔵🟢])\s*")
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)


def status_cells(
    row: EditableRow, state: TaskState, here: Repository, style: Style, typed_names: Set[str]
) -> dict[int, str]:
    """New content by position. It keeps the ``typed_names``, which someone wrote into the row by hand."""
    cells = _new_cells(row, state, here, style)
    for index in cells if typed_names else ():
        for line in _BREAK.split(row.cells[index]):
            logins = _logins(line)
            if lost := logins & typed_names - _logins(cells[index]):
                kept = line.strip() if lost == logins else " ".join(f"@{login}" for login in sorted(lost))
                cells[index] = "<br>".join(filter(None, [cells[index], kept]))
    return cells


def _logins(source: str) -> set[str]:
    return {login.lower() for entry in read_status_groups(_text(source)) for login in entry.logins}


def _new_cells(row: EditableRow, state: TaskState, here: Repository, style: Style) -> dict[int, str]:
    """A row that already says the right thing keeps the organizer's way of saying it."""
    columns = {kind: indexes[0] for kind, indexes in row.table.columns.items()}
    if row.task.is_struck:
        return {}
    cells = {}
    if (index := columns.get(Column.FINISHER)) is not None:
        finishers = [mention(person) for person in state.shares or filter(None, [state.done_by])]
        if not has_other_words(_text(row.cells[index])) and row.cells[index].lower().split() != [
            name.lower() for name in finishers
        ]:
            cells[index] = " ".join(finishers)
    if style in (Style.BADGES, Style.PLAIN) and _is_current(row, state):
        return cells
    people = columns.get(Column.PEOPLE, columns.get(Column.STATUS, columns.get(Column.PULLS, 0)))
    has_pulls = columns.get(Column.PULLS, people) != people
    shown = shown_work(state)
    lines = [work_line(work, here, style, with_pulls=not has_pulls, linked=not row.is_html) for work in shown]
    for old in _BREAK.split(row.cells[people]) if style in (Style.BADGES, Style.PLAIN) else ():
        listed = [_listed_facts(work) for work in progress_of(read_status_groups(_text(old)))]
        for index, work in enumerate(shown):
            if listed == [_facts(work)] and _is_status_line(old):
                lines[index] = old.strip()
    cells[people] = _beside_remarks(row.cells[people], lines or [mark(state.status, style)])
    if has_pulls:
        pulls = " ".join(
            reference(pull.repository, pull.number, here) for work in shown for pull in work.pulls
        )
        cells[columns[Column.PULLS]] = _beside_remarks(row.cells[columns[Column.PULLS]], [pulls])
    if columns.get(Column.STATUS, people) != people:
        index = columns[Column.STATUS]
        cells[index] = _beside_remarks(row.cells[index], [mark(state.status, style)])
    if (index := columns.get(Column.ID)) is not None:
        used = {found[1] for text in row.table.texts if (found := _MARKED_ID.match(text[index]))}
        emoji = _EMOJI.get(state.status, "🔵" * ("🔵" in used and state.status == Status.OPEN))
        if used and not (state.status == Status.IN_REVIEW and row.cells[index].startswith("🟢")):
            cells[index] = emoji + _MARKED_ID.sub("", row.cells[index])
    return cells


def shown_work(state: TaskState) -> list[Participant]:
    """Nobody is shown as further than the task, whose status an organizer may have set."""
    if state.status in (Status.OPEN, Status.WITHDRAWN):
        return []
    return [replace(work, status=min(work.status, state.status)) for work in state.participants]


def work_line(
    work: Participant, here: Repository, style: Style, *, with_pulls: bool = True, linked: bool = True
) -> str:
    def written(pull: PullMention) -> str:
        if style == Style.BADGES and linked:
            return f"[#{pull.number}]({pull.url})"
        return reference(pull.repository, pull.number, here)

    who, status = mention(work.person) if work.person else "", mark(work.status, style)
    words = [who, status] if style == Style.BADGES else [status, who]
    return " ".join(filter(None, [*words, *map(written, work.pulls if with_pulls else ())]))


def mark(status: Status, style: Style) -> str:
    if status == Status.OPEN:
        return ""
    english, chinese, colour = _WORDS[status]
    if style == Style.BADGES:
        return f'<img src="https://img.shields.io/badge/状态-{chinese}-{colour}" />'
    return _EMOJI.get(status) or (chinese if get_language() == "zh-hans" else english)


def _facts(work: Participant) -> tuple[object, ...]:
    return (
        work.person.handle.lower() if work.person else "",
        work.status.slug,
        *sorted(p.number for p in work.pulls),
    )


def _listed_facts(work: ListedProgress) -> tuple[object, ...]:
    return work.login.lower(), work.status, *sorted(pull.number for pull in work.pulls)


def _is_current(row: EditableRow, state: TaskState) -> bool:
    listed, ours = set(map(_listed_facts, row.task.work)), set(map(_facts, shown_work(state)))
    is_told = bool(ours) or state.status in (Status.OPEN, Status.WITHDRAWN)
    return is_told and listed == ours and row.task.withdrawn == (state.status == Status.WITHDRAWN)


def _beside_remarks(old: str, lines: list[str]) -> str:
    """Whatever else the cell says is the organizer's own. Of a status that is out of date, its note stays."""
    remarks = []
    for line in (line.strip() for line in _BREAK.split(old)):
        if line not in lines and "local:" not in line and has_other_words(text := _text(line)):
            remarks.append(inert(other_words(text)) if _is_status_line(line) else line)
    return "<br>".join(filter(None, [*lines, *remarks]))


def _is_status_line(line: str) -> bool:
    text = _text(line)
    return not has_other_words(text) or any(
        entry.logins and entry.status for entry in read_status_groups(text)
    )


def _text(source: str) -> str:
    return cell_text(markdown.parse(source))
