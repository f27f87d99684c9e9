import pytest

from tests.support.factories import make_event, make_local, make_person, people_on
from tracker.actions.people import first_administrator, issue_token
from tracker.actions.sign_in import sign_in_path
from tracker.models import ApiToken, Membership

pytestmark = pytest.mark.django_db

ROLES = ["visitor", "stranger", "contributor", "reviewer", "organizer", "administrator"]
# What each address needs at least. Those that read need an invitation in a private event.
ADDRESSES = [
    ("get", "/events/tea/", "visitor"),
    ("get", "/events/tea/pulse/", "visitor"),
    ("get", "/events/tea/queue/", "visitor"),
    ("get", "/events/tea/tasks/1/", "visitor"),
    ("post", "/events/tea/claim/", "stranger"),
    ("post", "/events/tea/tasks/1/release/", "stranger"),
    ("get", "/events/tea/settings/", "organizer"),
    ("post", "/events/tea/settings/team/", "organizer"),
    ("get", "/events/tea/import/", "organizer"),
    ("post", "/events/tea/settings/repositories/", "administrator"),
    ("get", "/events/tea/delete/", "administrator"),
    ("get", "/events/new/", "administrator"),
    ("get", "/people/", "administrator"),
    ("post", "/sample/delete/", "administrator"),
]


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("role", ROLES)
def test_who_may_do_what(client, role, private):
    event = make_event(repositories=["o/r"], title="Secret tea")
    event.repositories.update(private=private)
    if role != "visitor":
        person = make_local("pat", is_administrator=role == "administrator")
        client.force_login(person.user)
        if role in Membership.Role.values:
            Membership.objects.create(event=event, person=person, role=role)
    may_see = not private or ROLES.index(role) >= ROLES.index("contributor")
    assert ("Secret tea" in client.get("/").text) == may_see
    for method, path, least in ADDRESSES:
        response = getattr(client, method)(path)
        let_in = response.status_code in (200, 302) and "/login/" not in response.get("Location", "")
        assert let_in == (may_see and ROLES.index(role) >= ROLES.index(least)), path
        assert may_see or "Secret tea" not in response.text


def test_an_organizer_invites_someone_who_has_not_signed_in_yet(client):
    event, olga = make_event(repositories=["o/r"]), make_person("olga")
    event.repositories.update(private=True)
    Membership.objects.create(event=event, person=olga, role="organizer")
    client.force_login(olga.user)
    client.post("/events/tea/settings/team/", {"name": "@Ann", "role": "contributor"})
    for person, status in [(make_local("ann"), 404), (make_person("ann"), 200)]:
        client.force_login(person.user)
        assert client.get("/events/tea/").status_code == status


def test_the_administrators_link_works_once(client):
    link = sign_in_path(first_administrator())
    assert client.get(link[:-2] + "x/").status_code == 403
    assert "New event" in client.get(link, follow=True).text
    client.logout()
    assert client.get(link).status_code == 403
    assert client.get(sign_in_path(first_administrator())).status_code == 302


def test_a_local_account_signs_up_and_in(client):
    event = make_event()
    password = "steep for four minutes"
    client.post("/accounts/signup/", {"username": "ann", "password1": password, "password2": password})
    client.post("/accounts/logout/")
    assert "not correct" in client.post("/accounts/login/", {"login": "ann", "password": "wrong"}).text
    client.post("/accounts/login/", {"login": "ann", "password": password})
    client.post("/events/tea/claim/", {"tasks": "1"})
    assert people_on(event) == {"1": ["local:ann"]}


def test_claims_through_the_api(client):
    event = make_event(repositories=["o/r"])
    ann, bob = issue_token("ann"), issue_token("bob")
    assert not ApiToken.objects.filter(digest=ann).exists()

    def post(token, tasks):
        headers = {"Authorization": f"Bearer {token}"}
        return client.post("/api/v1/events/tea/claims", {"tasks": tasks}, "application/json", headers=headers)

    assert post(ann, "1、3-4").json()["claimed"] == ["1", "3", "4"]
    taken = post(bob, "1")
    assert (taken.status_code, taken.json()["refused"][0]["message"]) == (409, "Held by ann.")
    assert [post(bob, "9-2").status_code, post("guess", "2").status_code] == [409, 401]
    event.repositories.update(private=True)
    assert post(bob, "2").status_code == 404
