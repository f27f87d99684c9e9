"""The tracking issue's body, with its status cells and its summary brought up to date."""

import re
from collections import Counter

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tracker.models import Person, Status, TrackingIssue
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.reader import BLOCK_END, BLOCK_START, OUR_BLOCK, read_task_list
from tracker.parsing.task_lists.table_edits import EditableRow, edit_rows
from tracker.parsing.writing import inert
from tracker.publishing.cells import Style, mark, participant_line, shown_participants, status_cells
from tracker.publishing.wording import mention, paragraphs, site_link
from tracker.queries import statistics
from tracker.queries.task_states import TaskState, task_states
from tracker.queries.typed_names import names_without_claims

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
        self._by_key = {state.task.sort_key: state for state in self.states}
        titles = [state.task.as_listed.get("title", state.task.title) for state in self.states]
        counts = Counter(titles)
        self._typed_names = names_without_claims(issue)
        self._by_title = {
            title: state for title, state in zip(titles, self.states, strict=True) if counts[title] == 1
        }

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
            self._listing(set(), self.issue.body),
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

    def _in_style(self, body: str, style: Style) -> str:
        placed: set[int] = set()  # the tasks that have a status cell

        def cells(row: EditableRow) -> dict[int, str]:
            if row.task.id:
                state = self._by_key.get(sort_key(row.task.id))
            else:
                state = self._by_title.get(row.task.title)
            if not state:
                return {}
            placed.add(state.task.pk)
            typed_names = self._typed_names.get(state.task, set())
            return status_cells(row, state, self.issue.repository, style, typed_names)

        newline = "\r\n" if "\r\n" in body else "\n"
        body = edit_rows(body, cells)
        body, has_summary = _BOT_BOARD.subn(
            lambda old: old[1] + self._bot_board(old[0]).replace("\n", newline), body, 1
        )
        body, has_counts = _BOT_COUNTS.subn(
            lambda old: f"{old[1]}> 排名不分先后 {self._counts()} {newline}", body, 1
        )
        parts = [] if has_summary else ["### " + _("Progress"), self._summary()]
        if not has_counts:
            parts.append(self._finished_per_person())
        parts.append(self._listing(placed, body))
        if any(parts) or style == Style.COMPACT:
            parts.append(site_link(_("The whole board"), "board", self.issue.event.slug))
        inside = paragraphs(parts)
        block = f"{BLOCK_START}\n\n{inside}\n\n{BLOCK_END}".replace("\n", newline)
        body, has_block = OUR_BLOCK.subn(lambda old: block, body, 1)
        if inside and not has_block:
            body += 2 * newline + block
        return body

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

    def _listing(self, placed: set[int], body: str) -> str:
        """Returns a line for each task without a status cell. It omits open tasks that the issue numbers."""
        others = [
            state for state in self.states if state.task.pk not in placed and state.status != Status.WITHDRAWN
        ]
        numbered = {sort_key(row.id) for row in read_task_list(body).tasks if row.id} if others else set()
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
        return f"- No.{state.task.number} {inert(state.task.title[:100])} {status}".rstrip()
