"""What the status cells of one row should say."""

import re
from collections.abc import Set
from dataclasses import replace
from enum import Enum, auto

from django.utils.translation import get_language

from tracker.models import Repository, Status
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
    BADGES = auto()  # images, as HackathonBot writes them
    PLAIN = auto()
    COMPACT = auto()  # plain, and it also rewrites the cells that are already correct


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
    """Returns the new content of cells, by column index. It keeps the names that someone typed by hand."""
    cells = _new_cells(row, state, here, style)
    if not typed_names:
        return cells
    for index in cells:
        for line in _BREAK.split(row.cells[index]):
            logins = _logins(line)
            lost = (logins & typed_names) - _logins(cells[index])
            if lost:
                kept = line.strip() if lost == logins else " ".join(f"@{login}" for login in sorted(lost))
                cells[index] = "<br>".join(filter(None, [cells[index], kept]))
    return cells


def shown_participants(state: TaskState) -> list[Participant]:
    """Returns the participants to show.

    Nobody is shown as further along than the task, whose status an organizer may have set.
    """
    if state.status in (Status.OPEN, Status.WITHDRAWN):
        return []
    return [
        replace(participant, status=min(participant.status, state.status))
        for participant in state.participants
    ]


def participant_line(
    participant: Participant, here: Repository, style: Style, *, with_pulls: bool = True, linked: bool = True
) -> str:
    name = mention(participant.person) if participant.person else ""
    status = mark(participant.status, style)
    words = [name, status] if style == Style.BADGES else [status, name]
    if with_pulls:
        for pull in participant.pulls:
            if style == Style.BADGES and linked:
                words.append(f"[#{pull.number}]({pull.url})")
            else:
                words.append(reference(pull.repository, pull.number, here))
    return " ".join(filter(None, words))


def mark(status: Status, style: Style) -> str:
    """Returns the badge, emoji or word for a status. An open task has none."""
    if status == Status.OPEN:
        return ""
    english, chinese, colour = _WORDS[status]
    if style == Style.BADGES:
        return f'<img src="https://img.shields.io/badge/状态-{chinese}-{colour}" />'
    return _EMOJI.get(status) or (chinese if get_language() == "zh-hans" else english)


def _new_cells(row: EditableRow, state: TaskState, here: Repository, style: Style) -> dict[int, str]:
    """Returns the cells to replace. A row that is already correct keeps the organizer's wording."""
    if row.task.is_struck:
        return {}
    columns = {kind: indexes[0] for kind, indexes in row.table.columns.items()}
    cells: dict[int, str] = {}
    if Column.FINISHER in columns:
        cells |= _finisher_cell(row, columns[Column.FINISHER], state)
    if style != Style.COMPACT and _is_current(row, state):
        return cells

    # Without a column for people, they go in the status column, or else in the column of pull requests.
    people_index = columns.get(Column.PEOPLE, columns.get(Column.STATUS, columns.get(Column.PULLS, 0)))
    pulls_index = columns.get(Column.PULLS, people_index)
    status_index = columns.get(Column.STATUS, people_index)
    participants = shown_participants(state)
    lines = [
        participant_line(
            participant, here, style, with_pulls=pulls_index == people_index, linked=not row.is_html
        )
        for participant in participants
    ]
    if style != Style.COMPACT:
        _reuse_correct_lines(lines, participants, row.cells[people_index])
    cells[people_index] = _keeping_notes(row.cells[people_index], lines or [mark(state.status, style)])
    if pulls_index != people_index:
        pulls = [pull for participant in participants for pull in participant.pulls]
        references = " ".join(reference(pull.repository, pull.number, here) for pull in pulls)
        cells[pulls_index] = _keeping_notes(row.cells[pulls_index], [references])
    if status_index != people_index:
        cells[status_index] = _keeping_notes(row.cells[status_index], [mark(state.status, style)])
    if Column.ID in columns:
        cells |= _id_cell(row, columns[Column.ID], state.status)
    return cells


def _finisher_cell(row: EditableRow, index: int, state: TaskState) -> dict[int, str]:
    """Returns the new "done by" cell, or nothing if the old one is correct or has other words in it."""
    people = list(state.shares)
    if not people and state.done_by:
        people = [state.done_by]
    names = [mention(person) for person in people]
    old = row.cells[index]
    if has_other_words(_text(old)) or old.lower().split() == [name.lower() for name in names]:
        return {}
    return {index: " ".join(names)}


def _id_cell(row: EditableRow, index: int, status: Status) -> dict[int, str]:
    """Returns the id cell with the status's emoji, or nothing if the table does not mark its ids."""
    used_emoji = set()
    for texts in row.table.texts:
        if match := _MARKED_ID.match(texts[index]):
            used_emoji.add(match[1])
    if not used_emoji:
        return {}
    if status == Status.IN_REVIEW and row.cells[index].startswith("🟢"):
        return {}
    emoji = _EMOJI.get(status, "")
    if status == Status.OPEN and "🔵" in used_emoji:
        emoji = "🔵"
    return {index: emoji + _MARKED_ID.sub("", row.cells[index])}


def _reuse_correct_lines(lines: list[str], participants: list[Participant], old_cell: str) -> None:
    """Replaces a participant's new line with their old one, if the old one says the same."""
    for old in _BREAK.split(old_cell):
        listed = [_listed_summary(progress) for progress in progress_of(read_status_groups(_text(old)))]
        for index, participant in enumerate(participants):
            if listed == [_summary(participant)] and _is_status_line(old):
                lines[index] = old.strip()


def _summary(participant: Participant) -> tuple[object, ...]:
    """Returns the login, the status and the pull request numbers, to compare with ``_listed_summary``."""
    login = participant.person.handle.lower() if participant.person else ""
    return login, participant.status.slug, *sorted(pull.number for pull in participant.pulls)


def _listed_summary(progress: ListedProgress) -> tuple[object, ...]:
    return progress.login.lower(), progress.status, *sorted(pull.number for pull in progress.pulls)


def _is_current(row: EditableRow, state: TaskState) -> bool:
    """Returns whether the row already says what the task's state is."""
    listed = {_listed_summary(progress) for progress in row.task.work}
    actual = {_summary(participant) for participant in shown_participants(state)}
    if not actual and state.status not in (Status.OPEN, Status.WITHDRAWN):
        return False  # The task has a status, but no participant's line shows it.
    return listed == actual and row.task.withdrawn == (state.status == Status.WITHDRAWN)


def _keeping_notes(old_cell: str, lines: list[str]) -> str:
    """Returns a cell with the new lines, followed by the organizer's own notes from the old cell."""
    notes = []
    for old_line in _BREAK.split(old_cell):
        line = old_line.strip()
        if line in lines or "local:" in line:
            continue
        text = _text(line)
        if has_other_words(text):
            # From an outdated status line, keep only the note.
            notes.append(inert(other_words(text)) if _is_status_line(line) else line)
    return "<br>".join(filter(None, [*lines, *notes]))


def _is_status_line(line: str) -> bool:
    text = _text(line)
    return not has_other_words(text) or any(
        entry.logins and entry.status for entry in read_status_groups(text)
    )


def _logins(cell: str) -> set[str]:
    return {login.lower() for entry in read_status_groups(_text(cell)) for login in entry.logins}


def _text(cell: str) -> str:
    return cell_text(markdown.parse(cell))
