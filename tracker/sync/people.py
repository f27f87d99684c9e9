from django.db.models import Q

from tracker.actions.people import note_lookup
from tracker.github.client import Client
from tracker.models import Person
from tracker.site_config import has_credentials


def look_up_people(client: Client, event_pk: int) -> None:
    """Looks up the GitHub ids of an event's people, because a login can pass to someone else.

    Without a token, it looks up only the event's team.
    """
    involved = Q(memberships__event=event_pk)
    if has_credentials():
        involved |= Q(claims__task__event=event_pk, looked_up=False)
    for person in Person.objects.unresolved().filter(involved).distinct():
        note_lookup(person, client.account(person.login))
