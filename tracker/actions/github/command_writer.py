"""Saves a claim comment, and claims or releases the tasks that it names."""

from collections.abc import Collection, Mapping
from datetime import datetime

from tracker import refusals
from tracker.actions.base import log
from tracker.actions.claims import add_claims, claim_by_the_rules, end_claims
from tracker.matching.comments import TaskNames
from tracker.models import Activity, Claim, Command, Event, Person, Task
from tracker.models.activity import READ_FROM_WORDS
from tracker.parsing.comments import Intent, Request
from tracker.parsing.ids import single_id, sort_key
from tracker.queries.task_states import task_states


class CommandWriter:
    """Hold the event's lock while it is used. If it has ``changed`` anything, call ``mark_changed``."""

    def __init__(self, event: Event, history_until: datetime) -> None:
        self.event = event
        self.history_until = history_until
        self.changed = False
        self._names = TaskNames(event)

    def remove(self, command: Command, at: datetime) -> None:
        self._apply(command, Request(), at, ())
        command.delete()
        self.changed = True

    def change(self, command: Command, request: Request, at: datetime, in_words: Collection[str]) -> None:
        """Saves the command with this request. ``in_words`` has the ids that were read from plain words."""
        if request != Request(command.intents, command.unclear):
            self._apply(command, request, at, in_words)
        command.save()
        self.changed = True

    def _apply(self, command: Command, request: Request, at: datetime, in_words: Collection[str]) -> None:
        """Gives the command this request, and applies the difference from its old one.

        A task that the same person names in a later comment is left alone.
        """
        before = self._names.by_id(command.intents)
        after = self._names.by_id(request.intents)
        earlier, later = self._other_comments(command)
        new_intents = {
            id_: intent for id_, intent in after.items() if before.get(id_) != intent and id_ not in later
        }
        # Removing a claim ends it. Removing a release claims nothing, because someone else may have the task.
        retracted = [
            id_
            for id_ in _ids_with(before, Intent.CLAIM)
            if id_ not in after and id_ not in later and earlier.get(id_) != Intent.CLAIM
        ]
        if retracted:
            end_claims(self.event, command.person, retracted, end=Claim.End.RETRACTED, at=at)
        command.refusals = {
            id_: code for id_, code in command.refusals.items() if id_ in after and id_ not in new_intents
        }
        new_in_words = {id_: intent for id_, intent in new_intents.items() if id_ in in_words}
        moot = self._already_so(command.person, new_in_words)
        reason = READ_FROM_WORDS if new_in_words else ""
        if to_release := _ids_with(new_intents, Intent.RELEASE):
            command.refusals |= self._release(command.person, to_release, at, reason)
        if to_claim := _ids_with(new_intents, Intent.CLAIM):
            command.refusals |= self._claim(command.person, to_claim, at, reason)
        # Plain words that change nothing, such as a holder's "I'm working on it", need no reply.
        command.refusals = {
            id_: code
            for id_, code in command.refusals.items()
            if not (id_ in moot and code == refusals.NOT_HELD.code)
        }
        command.accepted = {id_: intent for id_, intent in after.items() if id_ not in command.refusals}
        told = {*command.from_words, *(new_in_words.keys() - moot)}
        command.from_words = [id_ for id_ in command.accepted if id_ in told and id_ in in_words]
        command.intents = request.intents
        command.unclear = request.unclear

    def _already_so(self, person: Person, intents: Mapping[str, str]) -> set[str]:
        """Returns the ids that the person claims and already has, or releases and does not have."""
        if not intents:
            return set()
        held = set(person.claims.live().filter(task__event=self.event).values_list("task__number", flat=True))
        return {id_ for id_, intent in intents.items() if (id_ in held) == (intent == Intent.CLAIM)}

    def _release(self, person: Person, ids: list[str], at: datetime, reason: str) -> dict[str, str]:
        """Releases the tasks, and returns the refusal code for each id that is refused."""
        ended = end_claims(self.event, person, ids, end=Claim.End.RELEASED, at=at, reason=reason)
        ended_keys = {task.sort_key for task in ended}
        codes = {id_: refusals.NOT_HELD.code for id_ in ids if sort_key(id_) not in ended_keys}
        numbers = [id_ for id_ in ids if single_id(id_)]
        for state in task_states(self.event, self.event.tasks.with_ids(*numbers)):
            if state.pulls_that_hold(person):
                typed_id = next(id_ for id_ in ids if sort_key(id_) == state.task.sort_key)
                codes[typed_id] = refusals.HELD_BY_PULL.code
        return codes

    def _claim(self, person: Person, ids: list[str], at: datetime, reason: str) -> dict[str, str]:
        """Claims the tasks, and returns the refusal code for each id that is refused.

        Comments from before the import skip the claim rules.
        """
        numbers = list(filter(single_id, ids))
        tasks = list(self.event.tasks.with_ids(*numbers))
        known = {task.sort_key for task in tasks}
        codes = {
            id_: refusals.TASK_UNKNOWN.code for id_ in ids if not single_id(id_) or sort_key(id_) not in known
        }
        if at < self.history_until:
            held = set(person.claims.live().values_list("task", flat=True))
            new = [task for task in tasks if task.pk not in held]
            add_claims(new, person, source=Claim.Source.COMMENT, at=at, exclusive=False, reason=reason)
            return codes
        outcome = claim_by_the_rules(
            self.event, person, numbers, source=Claim.Source.COMMENT, at=at, reason=reason
        )
        refused = outcome.refused
        if refused:
            codes |= {id_: refusal.code for id_, refusal in refused.items()}
            log(self._not_refused_before(person, list(refused)), Activity.Verb.REFUSED, person, at)
        return codes

    def _not_refused_before(self, person: Person, ids: list[str]) -> list[Task]:
        """Returns the tasks that were not refused to the person before, so repeats cannot fill the log."""
        earlier = person.activity.filter(event=self.event, verb=Activity.Verb.REFUSED)
        return list(self.event.tasks.with_ids(*ids).exclude(pk__in=earlier.values("task")))

    def _other_comments(self, command: Command) -> tuple[dict[str, str], dict[str, str]]:
        """Returns the person's latest intent for each task: before this comment, and after it."""
        earlier: dict[str, str] = {}
        later: dict[str, str] = {}
        others = Command.objects.filter(event=self.event, person=command.person).order_by("comment_id")
        for comment_id, intents in others.exclude(intents={}).values_list("comment_id", "intents"):
            if comment_id < command.comment_id:
                earlier.update(self._names.by_id(intents))
            elif comment_id > command.comment_id:
                later.update(self._names.by_id(intents))
        return earlier, later


def _ids_with(intents: Mapping[str, str], intent: Intent) -> list[str]:
    return [id_ for id_, asked in intents.items() if asked == intent]
