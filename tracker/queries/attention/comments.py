"""Items about claim comments that were not read, were not understood, or name an unknown task."""

from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from tracker import refusals
from tracker.models import Activity, Command, Event, Person
from tracker.models.people import name_of
from tracker.parsing.ids import sort_key, written_ids
from tracker.queries.attention.items import AttentionItem, AttentionKind, Button

_MOST_COMMENTS = 5  # of one person


def floods(event: Event) -> Iterator[AttentionItem]:
    """Yields one item for each person who wrote too many comments, unless they are blocked."""
    flooded = event.activity.filter(verb=Activity.Verb.FLOODED)
    flooded = flooded.exclude(person__in=Person.objects.blocked_from(event))
    latest = {activity.person: activity for activity in flooded.select_related("person").order_by("pk")}
    for person, activity in latest.items():
        text = _("%(name)s wrote too many claim comments in one hour, so some were not read.")
        text %= {"name": name_of(person)}
        button = Button("block", _("Block"), person=person)
        yield AttentionItem(AttentionKind.PEOPLE, str(activity.pk), text, activity.at, [button])


def failed_claim_comments(event: Event, task_keys: set[str]) -> Iterator[AttentionItem]:
    """Yields items for each person's latest comments that were unclear or named an unknown task."""
    commands = _commands_of_people_with_failures(event)
    issue_url = event.issue.url if commands else ""
    shown: Counter[int] = Counter()  # by person
    for command in reversed(_since_last_success(commands)):
        if shown[command.person_id] >= _MOST_COMMENTS:
            continue
        unknown = [name for name, code in command.refusals.items() if code == refusals.TASK_UNKNOWN.code]
        ids = written_ids(name for name in unknown if sort_key(name) not in task_keys)
        if ids:
            kind = AttentionKind.UNKNOWN
            text = _("%(name)s tried to claim No.%(ids)s, which this event does not have.")
        elif command.unclear or unknown:
            kind = AttentionKind.UNCLEAR
            text = _("A claim comment by %(name)s could not be understood.")
        else:
            continue
        shown[command.person_id] += 1
        text %= {"name": command.person.handle, "ids": ids}
        button = Button("assign", _("Assign"), person=command.person)
        url = f"{issue_url}#issuecomment-{command.comment_id}" if issue_url else ""
        yield AttentionItem(
            kind, f"comment {command.comment_id}", text, command.updated_at, [button], url=url
        )


def _commands_of_people_with_failures(event: Event) -> list[Command]:
    """Returns all claim comments of the people who have an unclear or refused one, oldest first."""
    unblocked = event.commands.exclude(person__in=Person.objects.blocked_from(event))
    person_pks = set(unblocked.exclude(unclear=False, refusals={}).values_list("person", flat=True))
    return list(event.commands.filter(person__in=person_pks).select_related("person").order_by("comment_id"))


def _since_last_success(commands: list[Command]) -> list[Command]:
    """Returns each person's comments after their last one that was understood and not refused."""
    last_success = {}  # the comment's id, by person
    for command in commands:
        if command.intents and not command.unclear and not command.refusals:
            last_success[command.person_id] = command.comment_id
    return [command for command in commands if command.comment_id > last_success.get(command.person_id, -1)]
