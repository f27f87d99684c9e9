"""The text of comments on the tracking issue: replies to claim comments, and notices."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from tracker import refusals
from tracker.models import Command, Event, Notice
from tracker.parsing.comments import Intent
from tracker.parsing.ids import written_ids
from tracker.parsing.writing import inert
from tracker.publishing.wording import mention
from tracker.queries.task_states import free_tasks, task_states

_MOST_NAMED = 30
_TRY_ANOTHER = (refusals.TASK_TAKEN, refusals.TASK_DONE, refusals.TASK_WITHDRAWN, refusals.TASK_UNKNOWN)


def reply_to(event: Event, command: Command) -> str:
    refused = defaultdict(list)
    for id_, code in command.refusals.items():
        refused[code].append(id_)
    names = _holder_names(event, command, refused.get(refusals.TASK_TAKEN.code, []))
    claimed = [id_ for id_, intent in command.accepted.items() if intent == Intent.CLAIM]
    sentences = [_("No.%(ids)s: claimed for you.") % {"ids": _ids(claimed)}] if claimed else []
    for code, ids in refused.items():
        reason = refusals.sentence_for(code, limit=event.claim_limit, names=names)
        sentences.append(_("No.%(ids)s: %(reason)s") % {"ids": _ids(ids), "reason": reason})
    if command.unclear:
        sentences.append(_("Which tasks do you mean? Write a line such as `/claim 1, 3-5` or `/unclaim 1`."))
    if any(refusal.code in refused for refusal in _TRY_ANOTHER):
        free = free_tasks(event)
        if free:
            sentences.append(_("Still available: %(ids)s.") % {"ids": _ids(free)})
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
    separator = "、" if get_language() == "zh-hans" else ", "
    written = written_ids(ids[:_MOST_NAMED]).replace("、", separator)
    text = inert(written[:500])
    if len(ids) > _MOST_NAMED:
        text += "…"
    return text
