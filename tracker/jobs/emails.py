"""Sends notices by email."""

from django.core.mail import send_mail
from django.utils import translation
from django.utils.translation import gettext as _

from tracker.actions.notices import mark_delivered, set_needs_email, take_emails
from tracker.models import Event, Notice, Person
from tracker.queries.naming import notice_text
from tracker.site_config import site_url


def send_notices(person: Person) -> None:
    """Sends all the person's unsent notices in one email."""
    visible = Event.objects.visible_to(person)
    notices = [notice for notice in take_emails(person) if notice.task.event in visible]
    if not (notices and person.email):
        return
    with translation.override(person.language):
        ending = _("To stop these emails, remove your address under Notices on the site.")
        body = "\n\n".join([*map(_paragraph, notices), ending])
        subject = f"[{' '.join(notices[0].task.event.title.split())}] {notice_text(notices[0])}"
    try:
        send_mail(subject, body, None, [person.email])
    except OSError:
        set_needs_email(notices, is_needed=True)
        raise
    mark_delivered(notices)


def _paragraph(notice: Notice) -> str:
    task = notice.task
    link = site_url("task", task.event.slug, task.number)
    return f"{task.event.title}: {task.title}\n{notice_text(notice)}\n{link}".strip()
