import pytest

from tests.support.factories import claim, import_text, make_event, make_local, make_person, people_on
from tracker.actions.accounts import first_administrator
from tracker.actions.people import bind, identify, person_of
from tracker.github.snapshots import Account
from tracker.models import Membership, Person
from tracker.refusals import Refused

pytestmark = pytest.mark.django_db


def test_a_listed_name_becomes_the_account_that_has_it():
    event = import_text("- [ ] tea @Ann").event
    ann = make_person("ann")
    assert list(Person.objects.all()) == [ann]
    assert ann.claims.get().task.event == event


def test_work_follows_the_id_when_a_login_changes_hands():
    event = make_event()
    claim(event, make_person("ann", github_id=1), "1")
    identify([Account(1, "anna")])
    newcomer = make_person("ann", github_id=2)
    assert people_on(event) == {"1": ["anna"]}
    assert claim(event, newcomer, "1").claimed == []


def test_a_local_name_never_passes_for_a_github_login():
    local = make_local("ann")
    event = import_text("- [ ] tea @ann\n- [ ] cup").event
    assert claim(event, local, "1-2").claimed == ["2"]
    make_person("ann")
    assert people_on(event) == {"1": ["ann"], "2": ["local:ann"]}


def test_an_administrator_binds_the_two_and_nothing_is_lost():
    event, local, on_github = make_event(claims="open"), make_local("annie"), make_person("ann")
    claim(event, local, "1-2")
    claim(event, on_github, "2-3")
    Membership.objects.create(event=event, person=local, role="organizer")
    Membership.objects.create(event=event, person=on_github, role="reviewer")
    with pytest.raises(Refused, match="administrator"):
        bind(actor=local, local=local, login="ann")

    bound = bind(actor=make_local("root", is_administrator=True), local=local, login="@ANN")
    assert people_on(event) == {"1": ["ann"], "2": ["ann"], "3": ["ann"]}
    assert (bound.pk, bound.user.username, bound.memberships.get().role) == (
        on_github.pk,
        "annie",
        "organizer",
    )


def test_a_login_is_bound_to_one_local_account():
    root = make_local("root", is_administrator=True)
    bind(actor=root, local=make_local("one"), login="ann")
    with pytest.raises(Refused, match="already bound"):
        bind(actor=root, local=make_local("two"), login="ann")


def test_a_second_binding_does_not_take_over_the_first_administrator():
    admin = person_of(first_administrator())
    olga = bind(actor=admin, local=admin, login="olga")
    with pytest.raises(Refused, match="already bound"):
        bind(actor=olga, local=make_local("pat"), login="olga")
    assert first_administrator().username == "admin"
