"""Following the comments of a tracking issue: new, edited and deleted."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property

from django.db import transaction
from django.utils import timezone

from tracker.actions import lock, touch
from tracker.actions.claims import end_claims, grant, log
from tracker.actions.people import identify
from tracker.github.snapshots import CommentSnapshot
from tracker.models import Activity, Claim, Command, Event, Person, TrackingIssue
from tracker.parsing.comments import Intent, Request, read_comment
from tracker.parsing.ids import single_id


def store_comments(
    issue: TrackingIssue, comments: Sequence[CommentSnapshot], deleted: Iterable[int] = ()
) -> None:
    """Safe to repeat: only a difference from what a comment asked before has any effect."""
    requests = {
        comment.id: read_comment(comment.body) if comment.author and not comment.author.is_bot else Request()
        for comment in comments
    }
    people = identify(comment.author for comment in comments if requests[comment.id] != Request())
    with transaction.atomic():
        signups = _Signups(lock(issue.event), issue.imported_at)
        for command in signups.event.commands.filter(comment_id__in=list(deleted)):
            signups.change(command, Request(), timezone.now())
        known = {
            command.comment_id: command for command in signups.event.commands.filter(comment_id__in=requests)
        }
        for comment in sorted(comments, key=lambda comment: (comment.created_at, comment.id)):
            request = requests[comment.id]
            if old := known.get(comment.id):
                if comment.updated_at >= old.updated_at and request != Request(old.intents, old.unclear):
                    old.updated_at = comment.updated_at
                    signups.change(old, request, comment.updated_at)
            elif comment.author and request != Request():
                known[comment.id] = Command(
                    event=signups.event,
                    comment_id=comment.id,
                    person=people[comment.author.id],
                    created_at=comment.created_at,
                    updated_at=comment.updated_at,
                )
                # After the first reading, an old comment that turns up as a command was edited into one.
                at = comment.updated_at if issue.comment_pages else comment.created_at
                signups.change(known[comment.id], request, at)


def remember_pages(issue: TrackingIssue, pages: list[dict[str, object]]) -> None:
    TrackingIssue.objects.filter(pk=issue.pk).update(comment_pages=pages)


class _Signups:
    def __init__(self, event: Event, imported_at: datetime) -> None:
        self.event = event
        # GitHub's times are whole seconds, and the import's own second is not history.
        self.history_until = imported_at.replace(microsecond=0)

    def change(self, command: Command, request: Request, at: datetime) -> None:
        """Make the command ask for this, and act on what its author now asks for in all their comments."""
        person = command.person
        before, after = self._by_id(command.intents), self._by_id(request.intents)
        command.intents, command.unclear = request.intents, request.unclear
        command.save()
        last_word = self._last_word(person)
        changes: dict[str | None, list[str]] = {Intent.CLAIM: [], Intent.RELEASE: [], None: []}
        for id_ in after | before:
            intent = last_word.get(id_)
            # Taking back a release claims nothing: the task may be someone else's by now.
            if intent != before.get(id_) and (intent == after.get(id_) or before.get(id_) == Intent.CLAIM):
                changes[intent if id_ in after else None].append(id_)
        retracted = [id_ for id_ in changes[None] if before[id_] == Intent.CLAIM]
        for end, ids in ((Claim.End.RETRACTED, retracted), (Claim.End.RELEASED, changes[Intent.RELEASE])):
            if ids:
                end_claims(self.event, person, ids, end=end, at=at)
        command.refusals = {id_: code for id_, code in command.refusals.items() if id_ in after}
        if changes[Intent.CLAIM]:
            command.refusals |= self._claim(person, changes[Intent.CLAIM], at)
        if request == Request():
            command.delete()
        else:
            command.save(update_fields=["refusals"])

    def _claim(self, person: Person, ids: list[str], at: datetime) -> dict[str, str]:
        numbers = [id_ for id_ in ids if single_id(id_)]
        history = at < self.history_until
        refused = grant(
            self.event, person, numbers, source=Claim.Source.COMMENT, at=at, history=history
        ).refused
        if refused:
            log(list(self.event.tasks.with_ids(*refused)), Activity.Verb.REFUSED, person, at)
            touch(self.event)
        unknown_paths = dict.fromkeys(set(ids) - set(numbers), "task_unknown")
        return unknown_paths | {id_: refusal.code for id_, refusal in refused.items()}

    def _last_word(self, person: Person) -> dict[str, str]:
        asked = self.event.commands.filter(person=person).order_by("created_at", "comment_id")
        return {
            id_: intent
            for intents in asked.values_list("intents", flat=True)
            for id_, intent in self._by_id(intents).items()
        }

    def _by_id(self, intents: dict[str, Intent]) -> dict[str, str]:
        """A path stands for the one task that has it. Otherwise it stays a path."""
        return {
            name if single_id(name) else self._paths.get(name) or name: intent
            for name, intent in intents.items()
        }

    @cached_property
    def _paths(self) -> dict[str, str | None]:
        ids: dict[str, str | None] = {}
        for number, title, paths in self.event.tasks.filter(withdrawn=False).values_list(
            "number", "title", "paths"
        ):
            for path in {title, *paths}:
                ids[path] = None if path in ids else number
        return ids
