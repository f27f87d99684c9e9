import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.support.factories import make_local
from tracker.models import Invitation, Person

pytestmark = pytest.mark.django_db


def sign_up(name, path="/accounts/signup/"):
    client = Client()
    client.post(path, {"username": name, "password1": "a long password", "password2": "a long password"})
    client.get("/")
    return Person.objects.filter(login=name).exists()


@pytest.fixture
def link(client, settings):
    settings.SITE_URL = "https://tea.example.org"
    client.force_login(make_local("root", is_administrator=True).user)
    return re.search(r"/accounts/signup/\?invitation=[\w-]+", client.post("/people/", {"places": 2}).text)[0]


def test_without_a_public_address_anyone_makes_an_account():
    assert sign_up("ann")


def test_with_one_only_as_many_as_were_invited(link):
    assert [sign_up("eve"), sign_up("eve", "/accounts/signup/?invitation=guess")] == [False, False]
    assert [sign_up(name, link) for name in ("ann", "bob", "cat")] == [True, True, False]
    assert "no uses left" in Client().get(link).text


def test_an_invitation_expires(link, time_machine):
    time_machine.move_to(timezone.now() + timedelta(days=8))
    assert not sign_up("ann", link)


def test_an_invitation_can_be_revoked(link, client):
    client.post(f"/people/invitations/{Invitation.objects.get().pk}/revoke/")
    assert not sign_up("ann", link)
