"""The text of our comments on issues: replies to claim comments, and notices."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from django.utils import timezone
from django.utils.translation import gettext as _

from tracker import refusals
from tracker.matching.comments import TaskNames
from tracker.matching.names import name_to_show, uses_numbers
from tracker.models import Command, Event, Notice, Task
from tracker.parsing.comments import Intent, Request
from tracker.parsing.ids import single_id, sort_key, written_ids
from tracker.parsing.writing import inert
from tracker.publishing.task_names import NamesOnGitHub
from tracker.publishing.wording import mention
from tracker.queries.naming import LONGEST_TITLE, MOST_TITLES, quoted, separator, short_list
from tracker.queries.task_states import cached_task_states, free_tasks, task_states

_MOST_NAMED = 30
_TRY_ANOTHER = (refusals.TASK_TAKEN, refusals.TASK_DONE, refusals.TASK_WITHDRAWN, refusals.TASK_UNKNOWN)


def reply_to(event: Event, command: Command) -> str:
    wording = _Wording(event, command.task)
    refused = defaultdict(list)
    for id_, code in command.refusals.items():
        refused[code].append(id_)
    names = _holder_names(event, command, wording.shown(refused.get(refusals.TASK_TAKEN.code, [])))
    claimed = [id_ for id_, intent in command.accepted.items() if intent == Intent.CLAIM]
    released = [id_ for id_ in command.from_words if id_ not in claimed]
    sentences = []
    if claimed:
        sentences.append(_("%(tasks)s: claimed for you.") % {"tasks": wording.tasks(claimed)})
    if released:
        sentences.append(_("%(tasks)s: released.") % {"tasks": wording.tasks(released)})
    if command.from_words:
        sentences.append(_how_to_undo(command, wording))
    for code, ids in refused.items():
        reason = refusals.sentence_for(code, limit=event.claim_limit, names=names)
        sentences.append(_("%(tasks)s: %(reason)s") % {"tasks": wording.tasks(ids), "reason": reason})
    if command.unclear:
        sentences.append(_question(command, wording))
    if any(refusal.code in refused for refusal in _TRY_ANOTHER) and (free := wording.free_tasks()):
        sentences.append(_("Still available: %(ids)s.") % {"ids": free})
    return mention(command.person) + " " + _joined(sentences or [_("Noted.")])


def notice_for(notices: Sequence[Notice]) -> str:
    """Returns one comment for notices that have the same kind and the same person."""
    first = notices[0]
    wording = _Wording(first.task.event, first.task)
    text = first.text_about(wording.tasks([notice.task.number for notice in notices], is_bare=True))
    advice = ""
    if first.kind == Notice.Kind.REMINDER:
        advice = _("To keep your claim, write any comment in this issue.")
    return f"{mention(first.person)} {_joined([text, advice])}".strip()


class _Wording:
    """Names tasks as people know them, on the issue of ``own_task`` or else on the tracking issue."""

    def __init__(self, event: Event, own_task: Task | None) -> None:
        self.uses_numbers = uses_numbers(event)
        self._event = event
        self._own_id = own_task.number if own_task else ""
        own_issue = getattr(own_task, "issue", None) if not self.uses_numbers else None
        self._names = NamesOnGitHub(event, own_issue.repository if own_issue else None)
        self._reader = TaskNames(event)

    def shown(self, ids: list[str]) -> list[str]:
        """Returns the ids without those of tasks that the readers may not see."""
        return [id_ for id_ in ids if not (task := self._task(id_)) or self._names.may_name(task)]

    def tasks(self, ids: list[str], *, is_bare: bool = False) -> str:
        if self.uses_numbers:
            return _ids(ids) if is_bare else _("No.%(ids)s") % {"ids": _ids(ids)}
        return short_list(list(dict.fromkeys(map(self._name, ids))))

    def choices(self, ids: list[str], *, with_spelling: bool = False) -> str:
        """Returns tasks to choose from: each title with its issue, or with what to type if that differs."""
        if self.uses_numbers:
            return self.tasks(ids)
        choices = []
        for id_ in ids[: MOST_TITLES + 1]:
            task = self._task(id_)
            title = name_to_show(task) if task else id_
            ref = self._names.ref(task) if task else ""
            spelling = self._spelling(id_) if with_spelling and not ref else title
            aside = ref or ("" if spelling == title else inert(spelling))
            choices.append(inert(quoted(title)) + (f" ({aside})" if aside else ""))
        return short_list(choices)

    def free_tasks(self) -> str:
        hidden = {task.number for task in self._tasks.values() if not self._names.may_name(task)}
        free = free_tasks(self._event, besides=hidden)
        return _ids(free) if self.uses_numbers else self.choices(free)

    def command(self, intent: str, ids: list[str]) -> str:
        """Returns the line that claims or releases these tasks, as code."""
        verb = "/claim" if intent == Intent.CLAIM else "/unclaim"
        if ids == [self._own_id]:
            return f"`{verb}`"
        tasks = [self._task(id_) for id_ in ids]
        if all(task and task.issue_state for task in tasks):
            return _("%(command)s on %(issues)s") % {"command": f"`{verb}`", "issues": self.tasks(ids)}
        if not self.uses_numbers and len(ids) <= MOST_TITLES:
            names = ", ".join(map(self._spelling, ids))
            if self._is_read_as(names, ids):
                return f"`{verb} {names}`"
        return f"`{verb} {written_ids(ids).replace('、', ', ')}`"

    def _name(self, id_: str) -> str:
        task = self._task(id_)
        if task and not self._names.may_name(task):
            return _("a task in another repository")
        return (self._names.ref(task) if task else "") or inert(quoted(name_to_show(task) if task else id_))

    def _spelling(self, id_: str) -> str:
        """Returns what names this task alone in a command: its title, or else a path, or else its id."""
        task = self._task(id_)
        for name in (name_to_show(task), *task.known_paths[:1]) if task else ():
            fits_in_code = len(name) <= LONGEST_TITLE and "`" not in name and name.isprintable()
            if fits_in_code and self._is_read_as(name, [id_]):
                return name
        return id_

    def _is_read_as(self, names: str, ids: list[str]) -> bool:
        request, reading = self._reader.read(f"/claim {names}", "", is_by_maintainer=False, own_task="")
        return self._reader.joined(request, reading) == Request(dict.fromkeys(ids, Intent.CLAIM))

    def _task(self, id_: str) -> Task | None:
        return self._tasks.get(sort_key(id_)) if single_id(id_) else None

    @cached_property
    def _tasks(self) -> dict[str, Task]:
        """Returns the tasks by their sort keys. Numbers need none of them."""
        states = [] if self.uses_numbers else cached_task_states(self._event)
        return {state.task.sort_key: state.task for state in states}


def _how_to_undo(command: Command, wording: _Wording) -> str:
    claimed = [id_ for id_ in command.from_words if command.accepted[id_] == Intent.CLAIM]
    undo = wording.command(Intent.RELEASE if claimed else Intent.CLAIM, claimed or command.from_words)
    return _("I read this from the words of the comment. If that is wrong, write %(command)s.") % {
        "command": undo
    }


def _question(command: Command, wording: _Wording) -> str:
    candidates = wording.shown(list(command.candidates))
    if candidates and not command.is_late:
        intent = command.candidates[candidates[0]]
        ids = [id_ for id_ in candidates if command.candidates[id_] == intent]
        is_choice = len(ids) > 1 and (command.is_one_of or intent == Intent.RELEASE)
        values = {
            "tasks": wording.choices(ids, with_spelling=is_choice),
            "command": wording.command(intent, ids[:1] if is_choice else ids),
        }
        if is_choice:
            return (
                _("Which do you mean: %(tasks)s? Nothing has changed yet. Write a line such as %(command)s.")
                % values
            )
        return _("Do you mean %(tasks)s? Nothing has changed yet. If so, write %(command)s.") % values
    if command.task_id:
        return _("Nothing has changed yet. Write `/claim` to take this task, or `/unclaim` to give it up.")
    if wording.uses_numbers:
        return _("Which tasks do you mean? Write a line such as `/claim 1, 3-5` or `/unclaim 1`.")
    return _("Which task do you mean? Write `/claim` or `/unclaim`, and then its name as it is in the list.")


def _holder_names(event: Event, command: Command, task_ids: list[str]) -> str:
    """Returns the names of up to five other people who hold these tasks."""
    handles = set()
    for state in task_states(event, event.tasks.with_ids(*task_ids)):
        for holder in state.holders_besides(command.person, timezone.now()):
            if holder.person:
                handles.add(holder.person.handle)
    return inert(", ".join(sorted(handles)[:5])) or _("someone else")


def _joined(sentences: list[str]) -> str:
    """Joins the sentences. Chinese has no space after a full stop."""
    return " ".join(sentences).replace("。 ", "。")


def _ids(ids: list[str]) -> str:
    """Returns the ids as a short list. It is escaped, because an unknown id can be any typed text."""
    written = written_ids(ids[:_MOST_NAMED]).replace("、", separator())
    text = inert(written[:500])
    if len(ids) > _MOST_NAMED:
        text += "…"
    return text
