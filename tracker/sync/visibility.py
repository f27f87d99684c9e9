"""Finding the event that an address names, for pages and the API alike."""

from contextlib import suppress

from django.shortcuts import get_object_or_404

from tracker.github.errors import GitHubError
from tracker.models import Event, Job, Person, Repository
from tracker.sync.client import github
from tracker.sync.pulls import read_repository


def event_for(person: Person | None, slug: str) -> Event:
    events = Event.objects.visible_to(person).filter(slug=slug).select_related("issue__repository")
    events = events.defer("issue__body", "issue__comment_pages", "issue__last_heard")
    with suppress(Event.DoesNotExist):
        return events.get()
    _ask_about_new_repositories(slug)
    return get_object_or_404(events)


def _ask_about_new_repositories(slug: str) -> None:
    """They count as private, so a link that is shared at once would otherwise have to wait for the worker."""
    untried = Job.objects.filter(kind=Job.Kind.PULLS, problem="").values("subject")
    with suppress(GitHubError):
        for repository in Repository.objects.filter(events__slug=slug, github_id=None, pk__in=untried):
            read_repository(github(), repository)
