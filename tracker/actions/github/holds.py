"""Which of the tasks that an open pull request names it holds, where its author has no claim."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import F, Q

from tracker.actions.base import touch_only
from tracker.matching.files import TaskFiles
from tracker.models import Event, Link, PullRequest, Ruling, Run


def update_holds(event: Event, pulls: Sequence[PullRequest] | None = None) -> None:
    """For all open pull requests, or those by the authors of these. Hold the event's lock.

    A pull request holds the tasks whose files it changes. Where files cannot tell, all of one author's
    pull requests together hold as many tasks as the claim limit: the oldest first, and in it the lowest.
    """
    links = Link.objects.named().filter(task__event=event, pull__state=PullRequest.State.OPEN)
    if pulls is not None:
        links = links.filter(Q(pull__in=pulls) | Q(pull__author__in={pull.author_id for pull in pulls}))
    links_of: dict[PullRequest, list[Link]] = defaultdict(list)
    in_order = links.order_by("pull__created_at", "pull__number", "task__sort_key")
    for link in in_order.select_related("task", "pull"):
        assert link.pull
        link.task.event = event
        links_of[link.pull].append(link)
    if not links_of:
        return
    paths_of = dict(Run.objects.filter(pull__in=links_of).values_list("pull", "paths"))
    ruled = set(event.rulings.in_force().filter(kind=Ruling.Kind.LINK).values_list("task", "pull"))

    unproven: Counter[int | None] = Counter()  # by author
    changed = []
    for pull, its_links in links_of.items():
        is_proposal = pull.repository_id == event.proposal_repository_id
        paths = [] if is_proposal else paths_of.get(pull.pk, [])
        touched = set(TaskFiles(link.task for link in its_links).touched(paths))
        for link in its_links:
            if link.task in touched or (link.task_id, pull.pk) in ruled:
                holds = True
            elif link.task.paths and paths:
                holds = False
            else:
                unproven[pull.author_id] += 1
                holds = not event.claim_limit or unproven[pull.author_id] <= event.claim_limit
            if link.holds != holds:
                changed.append(link)
    if changed:
        Link.objects.filter(pk__in=[link.pk for link in changed]).update(holds=~F("holds"))
        touch_only(event, tasks={link.task_id for link in changed})
