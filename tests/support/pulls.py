from datetime import timedelta

from django.utils import timezone

from tests.support.factories import title
from tracker.actions.github.details import store_details
from tracker.actions.github.pulls import store_pulls
from tracker.github.snapshots import Account, PullSnapshot, RemarkSnapshot
from tracker.models import PullRequest, Repository

FINDING = {"path": "a.rst", "line": 1, "rule": "x", "severity": "error", "fix": None, "fingerprint": "f1"}

FINDING["messages"] = {"en": "Wrong.", "zh_hans": "错。"}

FINDING["places"] = ["p1"]


def open_pull(event, number, tasks, *, author=None, days=0, **facts):
    at = timezone.now() - timedelta(days=days)
    account = Account(author or number, f"writer-{author or number}")
    snapshot = PullSnapshot(
        number, title(tasks), account, facts.pop("state", "open"), at, at, head_sha="a", **facts
    )
    store_pulls(event.repositories.get(), [snapshot])
    return PullRequest.objects.get(number=number, repository__events=event)


def review(pull, kind):
    remark = RemarkSnapshot(1, Account(9999, "maintainer"), timezone.now(), kind, is_maintainer=True)
    store_details(pull, None, {"reviews": [remark]}, {})


def store_open_pull(number, text):
    """In the only repository, with any title."""
    now = timezone.now()
    snapshot = PullSnapshot(number, text, Account(1, "ann"), "open", now, now, head_sha="a")
    store_pulls(Repository.objects.get(), [snapshot])
    return PullRequest.objects.get(number=number)
