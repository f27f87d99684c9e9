"""Those who sign in: making administrators, and leaving."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions import Refused, require_administrator, touch_every_event
from tracker.actions.claims import end_claims
from tracker.actions.people import person_of
from tracker.models import Activity, Claim, Person


@transaction.atomic
def first_administrator() -> User:
    user = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    person_of(user := user or User.objects.create_superuser("admin"))
    return user


@transaction.atomic
def set_administrator(*, actor: Person, person: Person, is_administrator: bool) -> None:
    require_administrator(actor)
    if person == actor:
        raise Refused("own_role", _("Ask another administrator to change your own role."))
    User.objects.filter(person=person).update(is_superuser=is_administrator)


@transaction.atomic
def delete_account(*, person: Person) -> None:
    """What GitHub shows of someone stays on the boards, under their login. A local name goes too."""
    touch_every_event()
    if person.is_administrator and User.objects.filter(is_superuser=True).count() == 1:
        raise Refused("own_role", _("You are the only administrator. Make someone else one first."))
    claims = person.claims.live().select_related("task__event")
    for claim in claims if person.is_local else claims.filter(source=Claim.Source.SITE):
        end_claims(claim.task.event, person, [claim.task.number], end=Claim.End.RELEASED, at=timezone.now())
    for rows in (person.tokens, person.notices, person.drafts, person.memberships, person.assignments):
        rows.all().delete()
    person.activity.filter(verb=Activity.Verb.FLAGGED).delete()
    User.objects.filter(person=person).delete()
    anonymous = {"login": f"deleted-{person.pk}"} if person.is_local else {}
    Person.objects.filter(pk=person.pk).update(email="", language="", **anonymous)
