import re
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.factories import claim, exported, import_text, make_local, statuses
from tracker.jobs.runner import perform
from tracker.models import Activity, Event, Finding, Job, Person
from tracker.sample.loading import load_sample

pytestmark = pytest.mark.django_db


@pytest.mark.slow
def test_the_sample_is_mid_event_with_real_findings_and_no_way_to_github(client, github):
    load_sample()
    load_sample()
    finished, running, labelled = Event.objects.order_by("pk")
    counts = Counter(task["status"] for task in exported(labelled).values())
    assert counts == {"done": 3, "partly_done": 1, "in_review": 2, "claimed": 2, "open": 4, "withdrawn": 1}
    assert list(statuses(finished).values()) == ["done"] * 19
    counts = Counter(task["status"] for task in exported(running).values())
    assert counts == {"done": 24, "in_review": 11, "claimed": 5, "open": 7}
    assert set(Finding.objects.values_list("rule", flat=True)) == {
        "signature-name",
        "inline-markup",
        "heading-underline",
        "ref-unresolved",
    }
    assert timedelta(0) < timezone.now() - Activity.objects.latest("at").at < timedelta(days=1)

    for job in Job.objects.all():
        perform(job)
    assert (github.seen, Job.objects.count()) == ([], 0)
    for path in ("inplace/", "inplace/queue/", "inplace/tasks/5/", "inplace/tasks/37/", "label/tasks/B-12/"):
        page = client.get(f"/events/sample-{path}").text
        assert "Sample" in page
        assert not re.search(r'href="(?!/|#|\?)', page)


@pytest.mark.slow
def test_a_deleted_sample_never_returns_and_takes_nothing_else(client):
    load_sample()
    own = import_text("- [ ] tea @sample-writer-1").event
    root = make_local("root", is_administrator=True)
    claim(Event.objects.get(slug="sample-inplace"), root, "7")
    client.force_login(root.user)
    client.post("/sample/delete/")
    load_sample()
    assert list(Event.objects.all()) == [own]
    assert statuses(own) == {"1": "claimed"}
    assert Person.objects.count() == 2
