"""Decides which tasks an open pull request holds when its author has no claim on them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import F, Q

from tracker.actions.base import mark_changed
from tracker.matching.files import TaskFiles
from tracker.models import Event, Link, PullRequest, Ruling, Run
from tracker.models.pulls import Evidence


def update_holds(events: Sequence[Event], pulls: Sequence[PullRequest] | None = None) -> None:
    """Sets ``Link.holds`` for open pull requests. Hold the events' locks.

    With ``pulls``, it looks only at the pull requests of their authors.

    A pull request holds the tasks whose files it changes. If the files give no answer, one author's pull
    requests together hold at most as many tasks as the claim limit. The oldest pull request comes first,
    and within it the lowest id.
    """
    events_by_pk = {event.pk: event for event in events}
    links = Link.objects.named().filter(task__event__in=events, pull__state=PullRequest.State.OPEN)
    if pulls is not None:
        links = links.filter(Q(pull__in=pulls) | Q(pull__author__in={pull.author_id for pull in pulls}))
    links_of: dict[tuple[Event, PullRequest], list[Link]] = defaultdict(list)
    in_order = links.order_by("pull__created_at", "pull__number", "task__sort_key")
    for link in in_order.select_related("task", "pull"):
        assert link.pull
        link.task.event = events_by_pk[link.task.event_id]
        links_of[link.task.event, link.pull].append(link)
    if not links_of:
        return
    linked_pulls = {pull for _event, pull in links_of}
    paths_of = dict(Run.objects.filter(pull__in=linked_pulls).values_list("pull", "paths"))
    rulings = Ruling.objects.in_force().filter(kind=Ruling.Kind.LINK, pull__in=linked_pulls)
    linked_by_organizer = set(rulings.values_list("task", "pull"))
    held_without_proof: Counter[tuple[Event, int | None]] = Counter()  # by event and author
    changed = []
    for (event, pull), pull_links in links_of.items():
        is_proposal = pull.repository_id == event.proposal_repository_id
        paths = [] if is_proposal else paths_of.get(pull.pk, [])
        is_new = pull.created_at >= event.reads_names_since
        files = TaskFiles((link.task for link in pull_links), with_translations=is_new)
        with_changed_files = set(files.with_changed_files(paths))
        for link in pull_links:
            changes_files = link.task in with_changed_files or Evidence.FILES in link.evidence
            if changes_files or (link.task_id, pull.pk) in linked_by_organizer:
                holds = True
            elif link.task.paths and paths and Evidence.KEYWORD not in link.evidence:
                holds = False
            else:
                held_without_proof[event, pull.author_id] += 1
                count = held_without_proof[event, pull.author_id]
                holds = not event.claim_limit or count <= event.claim_limit
            if link.holds != holds:
                changed.append(link)
    if changed:
        Link.objects.filter(pk__in=[link.pk for link in changed]).update(holds=~F("holds"))
        mark_changed({link.task.event for link in changed})
