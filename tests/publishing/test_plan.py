from unittest.mock import patch

import pytest

from tests.support.factories import PAGE_PATH, WRONG_PAGE, table, title
from tracker.jobs.runner import perform
from tracker.models import Event, Job, PullRequest
from tracker.publishing import plan


@pytest.mark.publishes
def test_many_writes_come_from_one_plan(docs, start, sync, unpaced):
    start("--set=publish=true", body=table(30))
    for number in range(1, 31):
        docs.comment(1, f"writer-{number}", f"/claim {number}")
    with patch.object(plan, "open_submissions", wraps=plan.open_submissions) as planning:
        sync()
    assert (len(docs.reactions), planning.call_count) == (30, 1)


@pytest.mark.publishes
def test_webhooks_for_our_own_comments_make_no_new_plan(docs, start, sync, unpaced, deliver):
    event = start("--set=publish=true", body=table(30))
    pulls = [docs.pull(title(number), f"writer-{number}", {PAGE_PATH: WRONG_PAGE}) for number in (1, 2)]
    sync()
    assert all(docs.posted(pull["number"]) for pull in pulls)
    for comment in docs.comments:
        issue = {"number": comment["issue"], "pull_request": {}}
        deliver(docs.payload(issue=issue, comment=comment), "issue_comment")
    assert not Job.objects.due().filter(kind__in=["pulls", "details"])

    # When their details are read again, nothing that a plan depends on has changed.
    PullRequest.objects.update(etags={})
    event.refresh_from_db()
    for job in Job.objects.filter(kind="details"):
        perform(job)
    assert Event.objects.get().version == event.version
