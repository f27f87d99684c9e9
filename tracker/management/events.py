from django.utils.translation import gettext as _

from tracker.actions import Refused
from tracker.models import Event


def event_named(slug: str) -> Event:
    if event := Event.objects.filter(slug=slug).first():
        return event
    slugs = ", ".join(Event.objects.order_by("slug").values_list("slug", flat=True)) or "-"
    message = _("There is no event “%(slug)s”. The events are: %(slugs)s")
    raise Refused("unknown_event", message % {"slug": slug, "slugs": slugs})
