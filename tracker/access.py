"""Finding the event that an address names, for pages and the API alike."""

from contextlib import suppress

from django.shortcuts import get_object_or_404

from tracker import rate_limits
from tracker.github.errors import GitHubError
from tracker.models import Event, Job, Person, Repository
from tracker.sync.client import github
from tracker.sync.repositories import read_repository


def event_for(person: Person | None, slug: str) -> Event:
    event = get_object_or_404(Event, slug=slug)
    if event.is_public:
        return event
    _ask_about_new_repositories(slug)
    return get_object_or_404(Event.objects.visible_to(person), slug=slug)


def _ask_about_new_repositories(slug: str) -> None:
    """They count as private, so a link that is shared at once would otherwise have to wait for the worker."""
    untried = Job.objects.filter(kind=Job.Kind.PULLS, problem="").values("subject")
    unread = list(Repository.objects.filter(events__slug=slug, github_id=None, pk__in=untried))
    # Seldom, because anyone can ask, and a GitHub that hangs must not take all the site's threads.
    if unread and rate_limits.allows(f"asking for {slug}", 1, seconds=60):
        with suppress(GitHubError):
            for repository in unread:
                read_repository(github(), repository)
