"""What the status cells of one row should say."""

import re
from dataclasses import replace
from enum import Enum, auto

from django.utils.translation import get_language

from tracker.models import Repository, Status
from tracker.models.work import PullMention, Standing, Work
from tracker.parsing import markdown
from tracker.parsing.cells import cell_text, read_entries
from tracker.parsing.columns import Column
from tracker.parsing.table_edits import SourceRow
from tracker.publishing.wording import mention, reference


class Style(Enum):
    BADGES = auto()  # HackathonBot's
    PLAIN = auto()
    COMPACT = auto()  # plain, even where a cell is right as it is
    MARKS = auto()  # the task's status alone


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
_MARKED_ID = re.compile(r"^[✅🚧🙋🔵]\s*")
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)


def status_cells(row: SourceRow, standing: Standing, here: Repository, style: Style) -> dict[int, str]:
    """A row that already says the right thing keeps the organizer's way of saying it."""
    columns = {kind: indexes[0] for kind, indexes in row.table.columns.items()}
    cells = {}
    if Column.FINISHER in columns and standing.done_by and not row.cells[columns[Column.FINISHER]]:
        cells[columns[Column.FINISHER]] = mention(standing.done_by)
    if row.task.is_struck or (style in (Style.BADGES, Style.PLAIN) and _is_current(row, standing)):
        return {} if row.task.is_struck else cells
    people = columns.get(Column.PEOPLE, columns.get(Column.STATUS, columns.get(Column.PULLS, 0)))
    has_pulls = columns.get(Column.PULLS, people) != people
    shown = shown_work(standing) if style != Style.MARKS else []
    lines = [work_line(work, here, style, with_pulls=not has_pulls, linked=not row.is_html) for work in shown]
    cells[people] = _beside_remarks(row.cells[people], lines or [mark(standing.status, style)])
    if has_pulls:
        pulls = " ".join(
            reference(pull.repository, pull.number, here) for work in shown for pull in work.pulls
        )
        cells[columns[Column.PULLS]] = _beside_remarks(row.cells[columns[Column.PULLS]], [pulls])
    if columns.get(Column.STATUS, people) != people:
        index = columns[Column.STATUS]
        cells[index] = _beside_remarks(row.cells[index], [mark(standing.status, style)])
    if Column.ID in columns and any(_MARKED_ID.match(text[columns[Column.ID]]) for text in row.table.texts):
        cells[columns[Column.ID]] = _EMOJI.get(standing.status, "") + _MARKED_ID.sub(
            "", row.cells[columns[Column.ID]]
        )
    return cells


def shown_work(standing: Standing) -> list[Work]:
    """Nobody is shown as further than the task, whose status an organizer may have set."""
    if standing.status in (Status.OPEN, Status.WITHDRAWN):
        return []
    return [replace(work, status=min(work.status, standing.status)) for work in standing.work]


def work_line(
    work: Work, here: Repository, style: Style, *, with_pulls: bool = True, linked: bool = True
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


def _is_current(row: SourceRow, standing: Standing) -> bool:
    listed = {
        (work.login.lower(), work.status, *sorted(pull.number for pull in work.pulls))
        for work in row.task.work
    }
    ours = {
        (
            work.person.handle.lower() if work.person else "",
            work.status.slug,
            *sorted(p.number for p in work.pulls),
        )
        for work in shown_work(standing)
    }
    is_told = bool(ours) or standing.status in (Status.OPEN, Status.WITHDRAWN)
    return is_told and listed == ours and row.task.withdrawn == (standing.status == Status.WITHDRAWN)


def _beside_remarks(old: str, lines: list[str]) -> str:
    """A line of the cell that names no person, status or pull request is the organizer's own."""
    remarks = (
        line.strip() for line in _BREAK.split(old) if not read_entries(cell_text(markdown.parse(line)))
    )
    return "<br>".join(filter(None, [*lines, *remarks]))
