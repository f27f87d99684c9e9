"""Comments on the tracking issue: answers to sign-ups, and reminders."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from tracker import refusals
from tracker.actions.claims import free_tasks
from tracker.models import Command, Event, Notice
from tracker.parsing.comments import Intent
from tracker.parsing.ids import written_ids
from tracker.parsing.writing import inert
from tracker.publishing.wording import mention
from tracker.queries.task_states import task_states

_MOST_NAMED = 30
_TRY_ANOTHER = (refusals.TASK_TAKEN, refusals.TASK_DONE, refusals.TASK_WITHDRAWN, refusals.TASK_UNKNOWN)


def reply_to(event: Event, command: Command) -> str:
    refused = defaultdict(list)
    for id_, code in command.refusals.items():
        refused[code].append(id_)
    taken = task_states(event, event.tasks.with_ids(*refused.get(refusals.TASK_TAKEN.code, ())))
    holders = {
        work.person.handle
        for each in taken
        for work in each.holders_besides(command.person, timezone.now())
        if work.person
    }
    facts = {"limit": event.claim_limit, "names": inert(", ".join(sorted(holders)[:5])) or _("someone else")}
    claimed = [id_ for id_, intent in command.accepted.items() if intent == Intent.CLAIM]
    sentences = [_("No.%(ids)s: claimed for you.") % {"ids": _ids(claimed)}] if claimed else []
    for code, ids in refused.items():
        reason = refusals.CLAIM_REFUSALS[code](**facts).message
        sentences.append(_("No.%(ids)s: %(reason)s") % {"ids": _ids(ids), "reason": reason})
    if command.unclear:
        sentences.append(_("Which tasks do you mean? Write a line such as `/claim 1, 3-5` or `/unclaim 1`."))
    if any(refusal.code in refused for refusal in _TRY_ANOTHER):
        free = free_tasks(event)
        sentences += [_("Still available: %(ids)s.") % {"ids": _ids(free)}] if free else []
    return mention(command.person) + " " + _joined(sentences or [_("Noted.")])


def notice_for(notices: Sequence[Notice]) -> str:
    """Of one kind, and for one person."""
    text = str(Notice.Kind(notices[0].kind).label) % {"id": _ids([notice.task.number for notice in notices])}
    how = (
        _("To keep your claim, write any comment in this issue.")
        if notices[0].kind == Notice.Kind.REMINDER
        else ""
    )
    return f"{mention(notices[0].person)} {_joined([text, how])}".strip()


def _joined(sentences: list[str]) -> str:
    return " ".join(sentences).replace("。 ", "。")


def _ids(ids: list[str]) -> str:
    """An unknown one may be any path that was typed."""
    written = written_ids(ids[:_MOST_NAMED]).replace("、", "、" if get_language() == "zh-hans" else ", ")
    return inert(written[:500]) + "…" * (len(ids) > _MOST_NAMED)
