"""Who may see an event. Pages and the API both ask here."""

from collections.abc import Callable

from django.http import Http404
from django.shortcuts import get_object_or_404

from tracker.models import Event, Person
from tracker.queries.cache import cached_is_public


def event_for(get_person: Callable[[], Person | None], slug: str) -> Event:
    """Returns the event. Raises Http404 if there is none, or if the person may not see it.

    Finding the person takes queries, so it is done only for a private event.
    """
    event = get_object_or_404(Event, slug=slug)
    if not (cached_is_public(event) or event.is_visible_to(get_person())):
        raise Http404
    return event
