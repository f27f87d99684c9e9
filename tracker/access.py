"""Who may see an event. Pages and the API both ask here."""

from django.shortcuts import get_object_or_404

from tracker.models import Event, Person


def event_for(person: Person | None, slug: str) -> Event:
    """Returns the event. Raises Http404 if there is none, or if the person may not see it."""
    return get_object_or_404(Event.objects.visible_to(person), slug=slug)
