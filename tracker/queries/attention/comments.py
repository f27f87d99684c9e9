"""Items about claim comments that were not read, were not understood, or name an unknown task."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tracker import refusals
from tracker.matching.names import name_to_show
from tracker.models import Activity, Claim, Command, Event, Person
from tracker.models.people import name_of
from tracker.parsing.comments import Intent
from tracker.parsing.ids import sort_key, written_ids
from tracker.parsing.prose.reading import asks_to_release
from tracker.queries.attention.items import AttentionItem, AttentionKind, Button
from tracker.queries.naming import named, shows_numbers
from tracker.queries.task_states import TaskState, cached_task_states

_MOST_COMMENTS = 5  # of one person
_MOST_TITLES = 10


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
    yield from _open_questions(event, commands)
    shown: Counter[int] = Counter()  # by person
    for command in reversed(_since_last_success(commands)):
        if shown[command.person_id] >= _MOST_COMMENTS or command.candidates:
            continue
        unknown = [name for name, code in command.refusals.items() if code == refusals.TASK_UNKNOWN.code]
        ids = written_ids(name for name in unknown if sort_key(name) not in task_keys)
        if ids:
            kind = AttentionKind.UNKNOWN
            text = _("%(name)s tried to claim No.%(ids)s, which this event does not have.")
        elif command.unclear and command.words:
            kind = AttentionKind.UNCLEAR
            text = _("%(name)s wrote “%(words)s”, which names no task of this event.")
        elif command.unclear or unknown:
            kind = AttentionKind.UNCLEAR
            text = _("A claim comment by %(name)s could not be understood.")
        else:
            continue
        shown[command.person_id] += 1
        text %= {"name": command.person.handle, "ids": ids, "words": command.words}
        yield _item(event, command, kind, text, _buttons_for_unclear(event, command))


def _buttons_for_unclear(event: Event, command: Command) -> list[Button]:
    """Someone who wants to give up a task can give up only one that they hold."""
    person = command.person
    if not asks_to_release(command.words):
        return [Button("assign", _("Assign"), command.task.number if command.task else "", person)]
    held = [
        state.task
        for state in cached_task_states(event)
        if (own := state.participant_for(person)) and own.has_claim and not state.status.is_settled
    ]
    return [
        Button("release", _("Release %(tasks)s") % {"tasks": named(event, [task])}, task.number, person)
        for task in held[:_MOST_TITLES]
    ]


def _open_questions(event: Event, commands: list[Command]) -> Iterator[AttentionItem]:
    """Yields an item for each comment that may ask for tasks, until that is settled."""
    asking = {command.person_id for command in commands if command.candidates}
    if not asking:
        return
    states = {state.task.number: state for state in cached_task_states(event)}
    claims = defaultdict(list)
    for claim in Claim.objects.filter(task__event=event, person__in=asking):
        claims[claim.person_id, claim.task_id].append(claim)
    named_later: dict[int, set[str]] = defaultdict(set)  # by person
    shown: Counter[int] = Counter()
    for command in reversed(commands):
        person_pk = command.person_id
        intent = next(iter(command.candidates.values()), "")
        asked = [
            states[id_] for id_, other in command.candidates.items() if other == intent and id_ in states
        ]
        unsettled = [
            state
            for state in asked
            if state.task.number not in named_later[person_pk]
            and not _is_settled(command, intent, state, claims[person_pk, state.task.pk])
        ]
        named_later[person_pk].update(command.intents, command.candidates)
        waiting = [state for state in unsettled if not state.status.is_settled]
        is_choice = len(asked) > 1 and (
            command.is_one_of or (intent == Intent.RELEASE and not command.is_late)
        )
        is_shown = command.is_late or shown[person_pk] < _MOST_COMMENTS
        if waiting and is_shown and not (is_choice and len(unsettled) < len(asked)):
            shown[person_pk] += 1
            yield _question(event, command, intent, waiting)


def _is_settled(command: Command, intent: str, state: TaskState, claims: list[Claim]) -> bool:
    """Returns whether the person has since got the task, or lost it. ``claims`` are theirs on the task."""
    if intent == Intent.CLAIM:
        has_had_it = any(not claim.ended_at or claim.ended_at >= command.updated_at for claim in claims)
        return has_had_it or bool(state.participant_for(command.person))
    return all(
        claim.ended_at or (claim.since > command.updated_at and claim.source != Claim.Source.LIST)
        for claim in claims
    )


def _question(event: Event, command: Command, intent: str, states: list[TaskState]) -> AttentionItem:
    tasks = [state.task for state in states]
    titles = ", ".join(f"{name_to_show(task)} (No.{task.number})" for task in tasks[:_MOST_TITLES])
    if not shows_numbers(event):
        titles = named(event, tasks)
    elif len(tasks) > _MOST_TITLES:
        titles += "…"
    ids = written_ids(task.number for task in tasks)
    if intent == Intent.RELEASE:
        text = _("“%(words)s” may mean that %(name)s gives up: %(tasks)s")
        button = Button("release", pgettext("by an organizer", "Release"), ids, command.person)
    else:
        text = _("“%(words)s” may be a claim by %(name)s: %(tasks)s")
        button = Button(
            "assign", _("Assign"), "" if command.is_one_of and len(tasks) > 1 else ids, command.person
        )
    text %= {"words": command.words, "name": command.person.handle, "tasks": titles}
    return _item(event, command, AttentionKind.UNCLEAR, text, [button], is_offer=command.is_late)


def _item(
    event: Event,
    command: Command,
    kind: AttentionKind,
    text: str,
    buttons: list[Button],
    *,
    is_offer: bool = False,
) -> AttentionItem:
    """An offer has a key of its own, because an organizer may have ignored the comment as unclear before."""
    holder = command.task or event
    url = f"{holder.issue.url}#issuecomment-{command.comment_id}" if hasattr(holder, "issue") else ""
    subject = f"{'offer' if is_offer else 'comment'} {command.comment_id}"
    return AttentionItem(kind, subject, text, command.updated_at, buttons, url=url)


def _commands_of_people_with_failures(event: Event) -> list[Command]:
    """Returns all claim comments of the people who have an unclear or refused one, oldest first."""
    unblocked = event.commands.exclude(person__in=Person.objects.blocked_from(event))
    failed = unblocked.exclude(unclear=False, refusals={}, candidates={})
    commands = event.commands.filter(person__in=set(failed.values_list("person", flat=True)))
    return list(commands.select_related("person", "task__issue__repository").order_by("comment_id"))


def _since_last_success(commands: list[Command]) -> list[Command]:
    """Returns each person's comments after their last one that was understood and not refused."""
    last_success = {}  # the comment's id, by person
    for command in commands:
        if command.intents and not command.unclear and not command.refusals:
            last_success[command.person_id] = command.comment_id
    return [command for command in commands if command.comment_id > last_success.get(command.person_id, -1)]
