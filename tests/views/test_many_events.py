"""Many events on one repository cost the same queries as a few."""

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from tests.support.factories import claim, make_event, make_local
from tests.support.pulls import FINDING, review, store_open_pull
from tracker.actions.github.runs import RunResult, store_run
from tracker.models import Event, Intake, Link
from tracker.queries.cache import forget_all

pytestmark = pytest.mark.django_db


def queries_by_size(measured):
    """``measured`` gets the number of events and an administrator who has a task in each."""
    counts = []
    for size in (2, 12):
        with transaction.atomic():
            root = make_local("root", is_administrator=True)
            for number in range(1, size + 1):
                event = make_event(3, slug=f"e{number}", prefix=f"Sprint {number}", repositories=["o/r"])
                claim(event, root, "2")
                store_run(
                    store_open_pull(number, f"[Sprint {number} No.1]"), RunResult(pages=1, findings=[FINDING])
                )
            forget_all()
            with CaptureQueriesContext(connection) as queries:
                measured(size, root)
            counts.append(len(queries))
            transaction.set_rollback(True)
    return counts


@pytest.mark.parametrize(("path", "once_for_each"), [("/queue/", "Wrong."), ("/", "teapot.brew_2")])
def test_pages_that_show_every_event(client, path, once_for_each):
    def look(size, root):
        client.cookies.clear()
        client.force_login(root.user)
        assert client.get(path).text.count(once_for_each) == size

    few, many = queries_by_size(look)
    assert few == many


@pytest.mark.parametrize(
    ("title", "links", "is_taken_in_by_all"),
    [("[Sprint 2 No.3]", 1, False), ("Mend a typo in brew", 0, False), ("[Misspelt No.3]", 0, True)],
)
def test_storing_and_checking_a_pull_request(title, links, is_taken_in_by_all):
    def follow(size, root):
        if is_taken_in_by_all:
            Event.objects.update(prefix="Mispelt")
        pull = store_open_pull(100, title)
        store_run(pull, RunResult(pages=1, paths=["a.rst"]))
        review(pull, "approved")
        assert Link.objects.filter(pull=pull).count() == links
        assert Intake.objects.filter(pull=pull).count() == (size if is_taken_in_by_all else 0)

    few, many = queries_by_size(follow)
    assert few == many


def test_a_pull_request_changes_only_the_events_that_have_it():
    make_event(3, repositories=["o/r"])
    other = make_event(3, slug="coffee", prefix="Coffee", repositories=["o/r"])
    before = dict(Event.objects.values_list("slug", "version"))
    pull = store_open_pull(1, "[Coffee No.1]")
    store_run(pull, RunResult(pages=1))
    review(pull, "approved")
    assert [event for event in Event.objects.all() if event.version != before[event.slug]] == [other]
