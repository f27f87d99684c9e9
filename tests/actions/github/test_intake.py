"""A pull request leaves an event's intake while another event links it, and then comes back."""

import pytest
from django.utils import timezone

from tests.support.factories import make_event, make_local
from tracker.actions.events import configure_event, delete_event, remove_repository
from tracker.actions.github.pulls import store_pulls
from tracker.github.snapshots import Account, PullSnapshot
from tracker.jobs.runner import perform
from tracker.models import Event, Job
from tracker.queries.attention.collect import attention_items


@pytest.mark.django_db
@pytest.mark.parametrize("state", ["open", "merged"])
@pytest.mark.parametrize("change", ["delete", "remove", "prefix"])
def test_it_needs_attention_again_when_the_link_is_gone(state, change):
    def is_listed():
        assert not any(map(perform, Job.objects.filter(kind="intake")))
        return any(item.pull for item in attention_items(Event.objects.get(slug="tea"), root))

    root, now = make_local("root", is_administrator=True), timezone.now()
    repository = make_event(3, repositories=["o/r"]).repositories.get()
    closed_at = now if state == "merged" else None
    title = "[Docathon][Tea Dogs No.1]"
    store_pulls(repository, [PullSnapshot(1, title, Account(1, "ann"), state, now, now, closed_at=closed_at)])
    assert is_listed()
    dogs = make_event(3, slug="dogs", prefix="Tea Dogs", repositories=["o/r"])
    assert not is_listed()
    if change == "delete":
        delete_event(actor=root, event=dogs)
    elif change == "remove":
        remove_repository(actor=root, event=dogs, repository=repository)
    else:
        configure_event(actor=root, event=dogs, settings={"prefix": "Coffee"})
    assert is_listed()
