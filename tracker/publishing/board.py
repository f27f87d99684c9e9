"""The tracking issue's body, with its status cells and its summary brought up to date."""

import re
from collections import Counter

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tracker.models import Status, TrackingIssue
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.reader import BLOCK_END, BLOCK_START, OUR_BLOCK, read_task_list
from tracker.parsing.task_lists.table_edits import EditableRow, edit_rows
from tracker.parsing.writing import inert
from tracker.publishing.cells import Style, mark, shown_work, status_cells, work_line
from tracker.publishing.wording import mention, site_link
from tracker.queries import statistics
from tracker.queries.task_states import TaskState, task_states
from tracker.queries.typed_names import names_without_work

MAX_CHARACTERS = 65_000  # GitHub takes 65,536, and the organizer needs room to edit.
_BOT_BOARD, _BOT_COUNTS = (
    re.compile(rf"^(## {heading}[ \t]*\r?\n)(?:[|>].*\n|[ \t]*\r?\n)*?(?=#####\s*$)", re.MULTILINE)
    for heading in ("看板信息", "统计信息")
)


class TooLong(Exception):
    pass


class Board:
    def __init__(self, issue: TrackingIssue) -> None:
        self.issue, self.states = issue, task_states(issue.event)
        self._by_key = {each.task.sort_key: each for each in self.states}
        titles = [each.task.as_listed.get("title", each.task.title) for each in self.states]
        counts = Counter(titles)
        self._typed_names = names_without_work(issue)
        self._by_title = {
            title: each for title, each in zip(titles, self.states, strict=True) if counts[title] == 1
        }

    def updated(self, body: str) -> str:
        """In the fullest style that fits. Every style names the same people and pull requests."""
        is_the_bots = "img.shields.io/badge/状态-" in body or _BOT_BOARD.search(body)
        for style in (Style.BADGES if is_the_bots else Style.PLAIN, Style.COMPACT):
            if len(text := self._in_style(body, style)) <= MAX_CHARACTERS:
                return text
        if len(text) > 65_536:
            raise TooLong
        return text

    def as_comment(self, most: int) -> str:
        """The board on its own, in at most ``most`` characters, for when the issue cannot be edited."""
        head = [
            "### " + _("Progress"),
            _("The statuses are kept up to date in this comment, not in the issue's description."),
            self._summary(),
            site_link(_("The whole board"), "board", self.issue.event.slug),
        ]
        text = "\n\n".join(
            filter(None, [*head, self._listing(set(), self.issue.body), self._finished_by_each()])
        )
        return text if len(text) <= most else text[: most - 3].rpartition("\n")[0] + "\n\n…"

    def _finished_by_each(self) -> str:
        return (counts := self._counts()) and _("Tasks finished per person: %(counts)s") % {"counts": counts}

    def _in_style(self, body: str, style: Style) -> str:
        placed: set[int | None] = set()

        def cells(row: EditableRow) -> dict[int, str]:
            found = (
                self._by_key.get(sort_key(row.task.id)) if row.task.id else self._by_title.get(row.task.title)
            )
            placed.add(found.task.pk if found else None)
            if not found:
                return {}
            return status_cells(
                row, found, self.issue.repository, style, self._typed_names.get(found.task, set())
            )

        newline = "\r\n" if "\r\n" in body else "\n"
        body = edit_rows(body, cells)
        body, has_summary = _BOT_BOARD.subn(
            lambda old: old[1] + self._bot_board(old[0]).replace("\n", newline), body, 1
        )
        body, has_counts = _BOT_COUNTS.subn(
            lambda old: f"{old[1]}> 排名不分先后 {self._counts()} {newline}", body, 1
        )
        parts = [] if has_summary else ["### " + _("Progress"), self._summary()]
        parts += ["" if has_counts else self._finished_by_each(), self._listing(placed, body)]
        if any(parts) or style == Style.COMPACT:
            parts.append(site_link(_("The whole board"), "board", self.issue.event.slug))
        inside = "\n\n".join(filter(None, parts))
        block = f"{BLOCK_START}\n\n{inside}\n\n{BLOCK_END}".replace("\n", newline)
        body, has_block = OUR_BLOCK.subn(lambda old: block, body, 1)
        return body if has_block or not inside else body + 2 * newline + block

    def _summary(self) -> str:
        stages = [pgettext("task status", "Claimed"), _("Submitted"), pgettext("task status", "Done")]
        rows = [[_("Track"), _("Tasks"), *stages], ["---", *["--:"] * 4]]
        for track in statistics.tracks(self.states):
            rates = (f"{count} ({percent}%)" for count, percent in track.rates)
            rows.append([inert(track.name) or _("All tasks"), str(track.total), *rates])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _bot_board(self, old: str) -> str:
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
        done = (each for each in self.states if each.status == Status.DONE and each.done_by)
        counts = Counter(person for each in done for person in each.shares or [each.done_by])
        return " ".join(f"{mention(person)} ({count})" for person, count in counts.items())

    def _listing(self, placed: set[int | None], body: str) -> str:
        """The tasks that have no status cell. An open one shows only if the issue gives it no number."""
        others = [
            each for each in self.states if each.task.pk not in placed and each.status != Status.WITHDRAWN
        ]
        numbered = {sort_key(row.id) for row in read_task_list(body).tasks if row.id} if others else set()
        shown = (each for each in others if each.status != Status.OPEN or each.task.sort_key not in numbered)
        return "\n".join(map(self._line, shown))

    def _line(self, state: TaskState) -> str:
        work = (work_line(each, self.issue.repository, Style.PLAIN) for each in shown_work(state))
        status = ", ".join(work) or mark(state.status, Style.PLAIN)
        return f"- No.{state.task.number} {inert(state.task.title[:100])} {status}".rstrip()
