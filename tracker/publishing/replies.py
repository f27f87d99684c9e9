"""The text of our comments on issues: replies to claim comments, and notices."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from tracker import refusals
from tracker.matching.names import name_to_show, uses_numbers
from tracker.models import Command, Event, Notice
from tracker.parsing.comments import Intent
from tracker.parsing.ids import single_id, sort_key, written_ids
from tracker.parsing.writing import inert
from tracker.publishing.wording import mention
from tracker.queries.task_states import free_tasks, task_states

_MOST_NAMED = 30
_MOST_TITLES = 10
_LONGEST_TITLE = 100
_TRY_ANOTHER = (refusals.TASK_TAKEN, refusals.TASK_DONE, refusals.TASK_WITHDRAWN, refusals.TASK_UNKNOWN)


def reply_to(event: Event, command: Command) -> str:
    refused = defaultdict(list)
    for id_, code in command.refusals.items():
        refused[code].append(id_)
    names = _holder_names(event, command, refused.get(refusals.TASK_TAKEN.code, []))
    claimed = [id_ for id_, intent in command.accepted.items() if intent == Intent.CLAIM]
    released = [id_ for id_ in command.from_words if id_ not in claimed]
    sentences = []
    if claimed:
        sentences.append(_("%(tasks)s: claimed for you.") % {"tasks": _tasks(event, claimed)})
    if released:
        sentences.append(_("%(tasks)s: released.") % {"tasks": _tasks(event, released)})
    if command.from_words:
        sentences.append(_how_to_undo(command))
    for code, ids in refused.items():
        reason = refusals.sentence_for(code, limit=event.claim_limit, names=names)
        sentences.append(_("%(tasks)s: %(reason)s") % {"tasks": _tasks(event, ids), "reason": reason})
    if command.unclear:
        sentences.append(_question(event, command))
    if any(refusal.code in refused for refusal in _TRY_ANOTHER):
        free = free_tasks(event)
        if free:
            listed = _ids(free) if uses_numbers(event) else _tasks(event, free)
            sentences.append(_("Still available: %(ids)s.") % {"ids": listed})
    return mention(command.person) + " " + _joined(sentences or [_("Noted.")])


def notice_for(notices: Sequence[Notice]) -> str:
    """Returns one comment for notices that have the same kind and the same person."""
    first = notices[0]
    ids = _ids([notice.task.number for notice in notices])
    text = str(Notice.Kind(first.kind).label) % {"id": ids}
    advice = ""
    if first.kind == Notice.Kind.REMINDER:
        advice = _("To keep your claim, write any comment in this issue.")
    return f"{mention(first.person)} {_joined([text, advice])}".strip()


def _how_to_undo(command: Command) -> str:
    claimed = [id_ for id_ in command.from_words if command.accepted[id_] == Intent.CLAIM]
    undo = (
        _command(command, Intent.RELEASE, claimed)
        if claimed
        else _command(command, Intent.CLAIM, command.from_words)
    )
    return _("I read this from the words of the comment. If that is wrong, write %(command)s.") % {
        "command": undo
    }


def _question(event: Event, command: Command) -> str:
    if command.candidates and not command.is_late:
        first, intent = next(iter(command.candidates.items()))
        ids = [id_ for id_, other in command.candidates.items() if other == intent]
        is_choice = command.is_one_of or intent == Intent.RELEASE
        values = {
            "tasks": _tasks(event, ids),
            "command": _command(command, intent, [first] if is_choice else ids),
        }
        if is_choice and len(ids) > 1:
            values["tasks"] = _tasks(event, ids, with_ids=True)
            return (
                _("Which do you mean: %(tasks)s? Nothing has changed yet. Write a line such as %(command)s.")
                % values
            )
        return _("Do you mean %(tasks)s? Nothing has changed yet. If so, write %(command)s.") % values
    if command.task_id:
        return _("Nothing has changed yet. Write `/claim` to take this task, or `/unclaim` to give it up.")
    if uses_numbers(event):
        return _("Which tasks do you mean? Write a line such as `/claim 1, 3-5` or `/unclaim 1`.")
    return _("Which task do you mean? Write `/claim` or `/unclaim`, and then its name as it is in the list.")


def _command(command: Command, intent: str, ids: list[str]) -> str:
    """Returns the line that claims or releases these tasks, as code."""
    verb = "/claim" if intent == Intent.CLAIM else "/unclaim"
    if command.task and ids == [command.task.number]:
        return f"`{verb}`"
    return f"`{verb} {written_ids(ids).replace('、', ', ')}`"


def _tasks(event: Event, ids: list[str], *, with_ids: bool = False) -> str:
    """Returns the tasks as people know them: by their numbers, or else by their titles."""
    if uses_numbers(event):
        return _("No.%(ids)s") % {"ids": _ids(ids)}
    shown = ids[:_MOST_TITLES]
    tasks = {task.sort_key: task for task in event.tasks.with_ids(*filter(single_id, shown))}
    titles = []
    for id_ in shown:
        task = tasks.get(sort_key(id_))
        title = f"“{inert((name_to_show(task) if task else id_)[:_LONGEST_TITLE])}”"
        titles.append(f"{title} ({id_})" if task and with_ids else title)
    return _separator().join(titles) + ("…" if len(ids) > len(shown) else "")


def _separator() -> str:
    return "、" if get_language() == "zh-hans" else ", "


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
    written = written_ids(ids[:_MOST_NAMED]).replace("、", _separator())
    text = inert(written[:500])
    if len(ids) > _MOST_NAMED:
        text += "…"
    return text
