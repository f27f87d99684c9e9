"""Keeps the links between pull requests and tasks up to date."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from django.db import transaction
from django.db.models import Exists, F, OuterRef

from tracker.actions import job_queue
from tracker.actions.base import mark_changed
from tracker.actions.github.coverage import update_coverage
from tracker.actions.github.holds import update_holds
from tracker.actions.github.intake import SpamFilter, request_details, update_intake
from tracker.jobs.kinds import JobKind
from tracker.matching.pulls import Match, match_pulls, prefix_of
from tracker.models import Activity, Event, Intake, Job, Link, PullRequest, Repository, Ruling, Task
from tracker.models.pulls import Evidence, LinkQuerySet, PullQuerySet, Suggestion
from tracker.parsing.references import reverted_in_title
from tracker.parsing.titles import named_tasks

Evidenced = Mapping[Match, Sequence[str]]

RELINK_BATCH = 2000
_VERBS = {"open": Activity.Verb.REOPENED, "closed": Activity.Verb.CLOSED, "merged": Activity.Verb.MERGED}


@transaction.atomic
def note_missing_pull(repository: Repository, number: int) -> None:
    """Records that a number in a list is not a pull request. It may be an issue.

    A link that names a person stays, and that person can still release the task.
    """
    repository.events.lock()
    links = waiting_links(repository).filter(listed_number=number)
    links.filter(listed_person=None).delete()
    links.update(looked_up=True)
    mark_changed(repository.events.all())


def waiting_links(repository: Repository) -> LinkQuerySet:
    """Returns the listed links whose pull request has not been looked up in this repository yet."""
    return Link.objects.unconfirmed().filter(
        task__event__repositories=repository, listed_repository__iexact=repository.name, looked_up=False
    )


def relink(events: Sequence[Event], pulls: Sequence[PullRequest]) -> None:
    """Links these pull requests as their evidence, the imported lists and the rulings say.

    Hold the events' locks. The queries are the same for any number of events.
    """
    by_pk = {pull.pk: pull for pull in pulls}
    spam = SpamFilter(pulls)

    def is_spam(match: Match) -> bool:
        return spam.is_spam(match.event, by_pk[match.pull])

    stored = _with_matches(Link.objects.filter(task__event__in=events, pull__in=by_pk))
    linked_by_ruling, unlinked_by_ruling = _ruled(events, by_pk)
    stored_named = {match: link for link, match in stored.items() if link.listed_status is None}
    matches = match_pulls(events, pulls)
    final = _final(events, by_pk, stored_named)
    found = {**_kept_for_withdrawn(stored_named), **final, **matches.certain}
    named = {
        match: list(why)
        for match, why in found.items()
        if not (is_spam(match) or match in unlinked_by_ruling)
    }
    for match in linked_by_ruling:
        named[match] = [*named.get(match, ()), Evidence.CORRECTION]
    _save_named(named, stored_named)
    _make_final(matches.certain.keys() & named.keys() - final.keys(), matches.certain, by_pk)

    listed = {link: match for link, match in stored.items() if link.listed_status is not None}
    listed |= _attach_listed(events, pulls)
    to_delete = [link.pk for link, match in listed.items() if match in unlinked_by_ruling]
    Link.objects.filter(pk__in=to_delete).delete()
    to_flip = []
    for link, match in listed.items():
        should_hold = not is_spam(match)
        if link.holds != should_hold:
            to_flip.append(link.pk)
    Link.objects.filter(pk__in=to_flip).update(holds=~F("holds"))

    before = set(stored.values())
    after = named.keys() | (set(listed.values()) - unlinked_by_ruling)
    affected = before | after | set(listed.values())
    decided = after | unlinked_by_ruling
    suggested = {
        match: why for match, why in matches.suggested.items() if not (is_spam(match) or match in decided)
    }
    _save_suggestions(events, pulls, suggested)
    if affected:
        Activity.objects.bulk_create(_link_activity(before - unlinked_by_ruling, after, by_pk))
        linked_pulls = {by_pk[match.pull] for match in after}
        open_pulls = [pull for pull in linked_pulls if pull.state == PullRequest.State.OPEN]
        # The job finds out whether the last check is still valid.
        job_queue.request(JobKind.VALIDATE, [pull.pk for pull in open_pulls])
        request_details(open_pulls)
        event_pks = {match.event for match in affected}
        changed_events = [event for event in events if event.pk in event_pks]
        update_holds(changed_events, list({by_pk[match.pull] for match in affected}))
        update_coverage(changed_events)
        mark_changed(changed_events)
    _tell_other_events(events, {by_pk[match.pull].repository_id for match in before ^ after})
    # A claim alone is true of all that its author does, so it is not worth a request.
    worth_asking = {match.pull for match, evidence in suggested.items() if evidence != (Evidence.CLAIM,)}
    _request_endings(events, pulls, {match.pull for match in after} | worth_asking | matches.needing_title)
    _follow_claims(events, {match.event for match in affected if by_pk[match.pull].closed_at})
    _request_files(events, [by_pk[pk] for pk in matches.needing_files])
    update_intake(events, pulls, spam)


def relink_all(event: Event) -> None:
    """Links all pull requests again after tasks, prefix or repositories changed. Hold the event's lock."""
    relink_each(event, PullRequest.objects.filter(repository__events=event))


def relink_each(event: Event, pulls: PullQuerySet) -> None:
    """Links any number of pull requests again, in batches. Hold the event's lock."""
    in_order = pulls.prefetch_related("repository").order_by("pk")
    last_pk = 0
    while batch := list(in_order.filter(pk__gt=last_pk)[:RELINK_BATCH]):
        relink([event], batch)
        last_pk = batch[-1].pk


def events_with(events: Sequence[Event], pulls: Sequence[PullRequest]) -> list[Event]:
    """Returns those of the events that link one of these pull requests, or have taken it in."""
    links = Link.objects.filter(pull__in=pulls).values_list("task__event", flat=True)
    event_pks = set(links.union(Intake.objects.filter(pull__in=pulls).values_list("event", flat=True)))
    return [event for event in events if event.pk in event_pks]


def state_activity(event: int, task: int, pull: PullRequest) -> Activity:
    """Returns an unsaved log row that says the pull request was reopened, closed or merged."""
    at = pull.closed_at or pull.updated_at
    return Activity(
        event_id=event,
        task_id=task,
        verb=_VERBS[pull.state],
        person_id=pull.author_id,
        pull_id=pull.pk,
        at=at,
    )


def _with_matches(links: LinkQuerySet) -> dict[Link, Match]:
    with_events = links.annotate(event_pk=F("task__event"))
    return {link: Match(link.event_pk, link.task_id, link.pull_id or 0) for link in with_events}


def _ruled(events: Sequence[Event], pull_pks: Collection[int]) -> tuple[set[Match], set[Match]]:
    """Returns what organizers have linked, and what they have unlinked. The latest ruling counts."""
    rulings = Ruling.objects.in_force().filter(event__in=events, pull__in=pull_pks)
    rows = (
        rulings.exclude(kind=Ruling.Kind.IGNORE).order_by("pk").values_list("event", "task", "pull", "kind")
    )
    latest = {Match(event, task, pull): kind for event, task, pull, kind in rows}
    linked = {match for match, kind in latest.items() if kind == Ruling.Kind.LINK}
    return linked, latest.keys() - linked


def _final(
    events: Sequence[Event], pulls: Mapping[int, PullRequest], stored: Mapping[Match, Link]
) -> Evidenced:
    """Returns the links that are not weighed again, unless the event's start or its prefix has changed."""
    events_by_pk = {event.pk: event for event in events}
    final = {}
    for match, link in stored.items():
        event, pull = events_by_pk[match.event], pulls[match.pull]
        if not link.is_final or pull.state != PullRequest.State.MERGED or pull.created_at < event.since:
            continue
        if not named_tasks(pull.counted_title, prefix_of(event)):
            final[match] = [evidence for evidence in link.evidence if evidence != Evidence.CORRECTION]
    return final


def _make_final(matches: set[Match], evidence: Evidenced, pulls: Mapping[int, PullRequest]) -> None:
    wanted = set()
    for match in matches:
        pull = pulls[match.pull]
        has_all_facts = pull.changed_paths_of == pull.head_sha and not pull.is_title_unsure
        is_weighed = list(evidence[match]) != [Evidence.TITLE]
        if pull.state == PullRequest.State.MERGED and has_all_facts and is_weighed:
            wanted.add((match.task, match.pull))
    links = Link.objects.named().filter(pull__in={pull_pk for _task_pk, pull_pk in wanted})
    pks = [pk for pk, *pair in links.values_list("pk", "task", "pull") if tuple(pair) in wanted]
    Link.objects.filter(pk__in=pks).update(is_final=True)


def _kept_for_withdrawn(stored: Mapping[Match, Link]) -> Evidenced:
    """Returns the links by evidence whose tasks are withdrawn. Their names are not looked for any more."""
    weighed = {
        match: link.evidence
        for match, link in stored.items()
        if not {Evidence.TITLE, Evidence.KEYWORD, Evidence.CORRECTION}.intersection(link.evidence)
    }
    tasks = Task.objects.filter(pk__in={match.task for match in weighed})
    present = set(tasks.not_withdrawn().values_list("pk", flat=True))
    return {match: evidence for match, evidence in weighed.items() if match.task not in present}


def _save_suggestions(events: Sequence[Event], pulls: Sequence[PullRequest], wanted: Evidenced) -> None:
    rows = Suggestion.objects.filter(event__in=events, pull__in=pulls)
    stored = {Match(row.event_id, row.task_id or 0, row.pull_id): row.evidence for row in rows}
    if stored == {match: list(evidence) for match, evidence in wanted.items()}:
        return
    rows.delete()
    Suggestion.objects.bulk_create(
        Suggestion(
            event_id=match.event, task_id=match.task or None, pull_id=match.pull, evidence=list(evidence)
        )
        for match, evidence in sorted(wanted.items())
    )
    concerned = {match.event for match in (*stored, *wanted)}
    mark_changed(event for event in events if event.pk in concerned)


def _follow_claims(events: Sequence[Event], with_ended_pulls: set[int]) -> None:
    """Starts the repeating job that follows claims. It runs at once if a task may have become done."""
    event_pks = {event.pk for event in events if not event.is_sample}
    jobs = Job.objects.filter(kind=JobKind.LINKS, subject__in=event_pks)
    missing = event_pks - set(jobs.values_list("subject", flat=True))
    Job.objects.bulk_create([Job(kind=JobKind.LINKS, subject=pk) for pk in missing], ignore_conflicts=True)
    job_queue.request(JobKind.LINKS, event_pks & with_ended_pulls)


def _request_files(events: Sequence[Event], pulls: Sequence[PullRequest]) -> None:
    """Requests a job to read the files of those pull requests whose stored files are missing or old."""
    outdated = [
        pull for pull in pulls if pull.changed_paths is None or pull.changed_paths_of != pull.head_sha
    ]
    if outdated and not all(event.is_sample for event in events):
        PullRequest.objects.filter(pk__in=[pull.pk for pull in outdated]).update(needs_paths=True)
        job_queue.request(JobKind.FILES, {pull.repository_id for pull in outdated})


def _save_named(named: Evidenced, stored: Mapping[Match, Link]) -> None:
    """Creates and deletes links until exactly the ``named`` ones exist. Listed links are separate."""
    Link.objects.filter(pk__in=[link.pk for match, link in stored.items() if match not in named]).delete()
    new = sorted(named.keys() - stored.keys())
    Link.objects.bulk_create(
        Link(task_id=match.task, pull_id=match.pull, evidence=named[match]) for match in new
    )
    outdated = [
        Link(pk=link.pk, evidence=named[match])
        for match, link in stored.items()
        if match in named and link.evidence != named[match]
    ]
    Link.objects.bulk_update(outdated, ["evidence"], batch_size=500)
    if named:
        # If a list only said "in review", that person's real pull request replaces its row.
        real = Link.objects.named().filter(task=OuterRef("task"), pull__author=OuterRef("listed_person"))
        task_pks = {match.task for match in named}
        without_number = Link.objects.unconfirmed().filter(task__in=task_pks, listed_number=None)
        without_number.filter(Exists(real)).delete()


def _attach_listed(events: Sequence[Event], pulls: Sequence[PullRequest]) -> dict[Link, Match]:
    """Gives listed links the pull requests that they have been waiting for, and returns those links."""
    by_ref = {(pull.repository.name.lower(), pull.number): pull for pull in pulls}
    numbers = {pull.number for pull in pulls}
    without_pull = Link.objects.filter(task__event__in=events, pull=None, listed_number__in=numbers)
    attached = {}
    for link, match in _with_matches(without_pull).items():
        if pull := by_ref.get((link.listed_repository.lower(), link.listed_number or 0)):
            link.pull = pull
            attached[link] = match._replace(pull=pull.pk)
    Link.objects.bulk_update(attached, ["pull"], batch_size=500)
    return attached


def _tell_other_events(events: Sequence[Event], repository_pks: set[int]) -> None:
    """What they take in depends on our links. We do not hold their locks, so a job updates them."""
    others = Event.objects.filter(repositories__in=repository_pks, is_sample=False)
    others = others.exclude(pk__in=[event.pk for event in events])
    job_queue.request(JobKind.INTAKE, set(others.values_list("repositories", flat=True)))


def _request_endings(events: Sequence[Event], pulls: Sequence[PullRequest], linked: set[int]) -> None:
    """Requests a job to find out how each pull request ended, but only if it may count for an event."""

    def may_count(event: Event, pull: PullRequest) -> bool:
        if pull.pk in linked:
            return True
        if pull.created_at < event.since:
            return False
        may_be_revert = reverted_in_title(pull.title) and (pull.may_have_landed or not pull.counted_title)
        return bool(may_be_revert or named_tasks(pull.title, prefix_of(event)))

    real_events = [event for event in events if not event.is_sample]
    unsure = [pull for pull in pulls if pull.is_title_unsure or pull.may_have_landed]
    wanted = [pull.pk for pull in unsure if any(may_count(event, pull) for event in real_events)]
    job_queue.request(JobKind.ENDING, wanted)


def _link_activity(
    before: set[Match], after: set[Match], pulls: dict[int, PullRequest]
) -> Iterator[Activity]:
    """Yields an unsaved log row for each link that was added or removed."""
    for match in sorted(before ^ after):
        pull = pulls[match.pull]
        about = {"event_id": match.event, "task_id": match.task, "person_id": pull.author_id, "pull": pull}
        if match in before:
            yield Activity(verb=Activity.Verb.UNLINKED, at=pull.updated_at, **about)
            continue
        yield Activity(verb=Activity.Verb.OPENED, at=pull.created_at, **about)
        if pull.state != PullRequest.State.OPEN:
            yield state_activity(match.event, match.task, pull)
