"""The tracking issue's body, with its rows and its summary brought up to date."""

import re
from collections import Counter
from contextlib import suppress

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tracker.models import Person, Status, TrackingIssue
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.reader import (
    BLOCK_END,
    BLOCK_START,
    OUR_BLOCK,
    RepeatedId,
    read_task_list,
    stamp_after,
    stamp_of,
)
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.parsing.task_lists.table_edits import EditableRow, edit_rows
from tracker.parsing.writing import inert
from tracker.publishing.cells import Style, mark, participant_line, shown_participants, status_cells
from tracker.publishing.checklists import Checklist
from tracker.publishing.wording import mention, paragraphs, site_link
from tracker.queries import statistics
from tracker.queries.issue_rows import TICK, open_offers, rows_by_task
from tracker.queries.naming import shows_numbers
from tracker.queries.task_states import TaskState, task_states

MAX_CHARACTERS = 65_000  # less than GitHub's limit, because the organizer needs room to edit
_GITHUB_LIMIT = 65_536
# HackathonBot keeps two sections in the issue: a summary table, and the number of tasks for each person.
_BOT_SECTION = r"^(## {heading}[ \t]*\r?\n)(?:[|>].*\n|[ \t]*\r?\n)*?(?=#####\s*$)"
_BOT_BOARD = re.compile(_BOT_SECTION.format(heading="看板信息"), re.MULTILINE)
_BOT_COUNTS = re.compile(_BOT_SECTION.format(heading="统计信息"), re.MULTILINE)


class TooLong(Exception):
    """The issue's body would be longer than GitHub allows, even in the compact style."""


class Board:
    def __init__(self, issue: TrackingIssue) -> None:
        self.issue = issue
        self.states = task_states(issue.event)
        self._offers = open_offers(issue)

    def updated(self, body: str) -> str:
        """Returns the body in the most detailed style that fits.

        All styles name the same people and pull requests.
        """
        uses_badges = "img.shields.io/badge/状态-" in body or _BOT_BOARD.search(body)
        for style in (Style.BADGES if uses_badges else Style.PLAIN, Style.COMPACT):
            text = self._in_style(body, style)
            if len(text) <= MAX_CHARACTERS:
                return text
        if len(text) > _GITHUB_LIMIT:
            raise TooLong
        return text

    def as_comment(self, most: int) -> str:
        """Returns the board in at most ``most`` characters, for when the issue cannot be edited."""
        parts = [
            "### " + _("Progress"),
            _("The statuses are kept up to date in this comment, not in the issue's description."),
            self._summary(),
            site_link(_("The whole board"), "board", self.issue.event.slug),
            self._listing(set(), read_task_list(self.issue.body)),
            self._finished_per_person(),
        ]
        text = paragraphs(parts)
        if len(text) <= most:
            return text
        whole_lines = text[: most - 3].rpartition("\n")[0]
        return whole_lines + "\n\n…"

    def _finished_per_person(self) -> str:
        counts = self._counts()
        if not counts:
            return ""
        return _("Tasks finished per person: %(counts)s") % {"counts": counts}

    def _with_rows(self, body: str, listed: TaskList, style: Style) -> tuple[str, set[int]]:
        """Returns the body with its rows up to date, and the primary keys of the tasks that a row shows."""
        states = {state.task: state for state in self.states}
        rows = rows_by_task(list(states), listed.tasks, listed.tasks)
        # A tick that waits for an organizer stays as it is, and so does the rest of its row.
        rows = {task: row for task, row in rows.items() if TICK not in self._offers.get(task, ())}
        if listed.places:
            places = dict(zip(map(id, listed.tasks), listed.places, strict=True))
            placed_rows = [(row, places[id(row)], states[task]) for task, row in rows.items()]
            return Checklist(self.issue, self._offers).updated(body, placed_rows)

        counts = Counter(map(_name_of, listed.tasks))
        tasks = {_name_of(row): task for task, row in rows.items() if counts[_name_of(row)] == 1}
        placed = set()

        def cells(row: EditableRow) -> dict[int, str]:
            if not (task := tasks.get(_name_of(row.task))):
                return {}
            placed.add(task.pk)
            return status_cells(
                row, states[task], self.issue.repository, style, self._offers.get(task, set())
            )

        return edit_rows(body, cells), placed

    def _in_style(self, original: str, style: Style) -> str:
        newline = "\r\n" if "\r\n" in original else "\n"
        listed = TaskList()
        with suppress(RepeatedId):
            listed = read_task_list(original)
        body, placed = self._with_rows(original, listed, style)
        body, has_summary = _BOT_BOARD.subn(
            lambda old: old[1] + self._bot_board(old[0]).replace("\n", newline), body, 1
        )
        body, has_counts = _BOT_COUNTS.subn(
            lambda old: f"{old[1]}> 排名不分先后 {self._counts()} {newline}", body, 1
        )
        parts = [] if has_summary else ["### " + _("Progress"), self._summary()]
        if not has_counts:
            parts.append(self._finished_per_person())
        parts.append(self._listing(placed, listed))
        if any(parts) or style == Style.COMPACT:
            parts.append(site_link(_("The whole board"), "board", self.issue.event.slug))
        inside = paragraphs(parts)

        def with_block(stamp: str) -> str:
            block = f"{BLOCK_START}\n\n{inside}\n\n{stamp}{BLOCK_END}".replace("\n", newline)
            text, has_block = OUR_BLOCK.subn(lambda old: block, body, 1)
            return text + 2 * newline + block if inside and not has_block else text

        if with_block(stamp_of(original)) == original:
            return original
        return with_block(stamp_after(original))

    def _summary(self) -> str:
        stages = [pgettext("task status", "Claimed"), _("Submitted"), pgettext("task status", "Done")]
        rows = [[_("Track"), _("Tasks"), *stages], ["---", "--:", "--:", "--:", "--:"]]
        for track in statistics.tracks(self.states):
            rates = (f"{count} ({percent}%)" for count, percent in track.rates)
            rows.append([inert(track.name) or _("All tasks"), str(track.total), *rates])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _bot_board(self, old: str) -> str:
        """Returns the summary table in HackathonBot's format."""
        old_names = [line.split("|")[1].strip() for line in old.splitlines() if line.startswith("|")][2:]
        text = "| 任务方向 | 任务数量 | 提交作品 / 任务认领 | 提交率 | 完成 | 完成率 |\n"
        text += "| :----: | :----: | :----:  | :----: | :----: | :----: |\n"
        for track in statistics.tracks(self.states):
            claimed, submitted, done = (count for count, _percent in track.rates)
            name = inert(track.name) or (old_names[0] if len(old_names) == 1 else "全部")
            rates = [round(100 * count / track.total, 2) for count in (submitted, done)]
            text += f"|  {name}  |  {track.total}  | {submitted} / {claimed} | {rates[0]}% |"
            text += f"  {done}  | {rates[1]}% |\n"
        return text

    def _counts(self) -> str:
        """Returns how many tasks each person has finished, such as "@ann (2) @bob (1)"."""
        counts: Counter[Person] = Counter()
        for state in self.states:
            if state.status == Status.DONE and state.done_by:
                for person in state.shares or [state.done_by]:
                    counts[person] += 1
        return " ".join(f"{mention(person)} ({count})" for person, count in counts.items())

    def _listing(self, placed: set[int], listed: TaskList) -> str:
        """Returns a line for each task that no row shows. It omits open tasks that the issue numbers."""
        others = [
            state for state in self.states if state.task.pk not in placed and state.status != Status.WITHDRAWN
        ]
        numbered = {sort_key(row.id) for row in listed.tasks if row.id}
        shown = (
            state for state in others if state.status != Status.OPEN or state.task.sort_key not in numbered
        )
        return "\n".join(map(self._line, shown))

    def _line(self, state: TaskState) -> str:
        lines = (
            participant_line(participant, self.issue.repository, Style.PLAIN)
            for participant in shown_participants(state)
        )
        status = ", ".join(lines) or mark(state.status, Style.PLAIN)
        number = f"No.{state.task.number} " if shows_numbers(self.issue.event) else ""
        return f"- {number}{inert(state.task.title[:100])} {status}".rstrip()


def _name_of(row: ListedTask) -> object:
    """Returns what tells a row of a table from the others."""
    return sort_key(row.id) if row.id else (row.title, row.url, row.paths)
