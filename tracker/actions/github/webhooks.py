"""A webhook only says where to look, so repeating, reordering or losing one is harmless."""

from datetime import datetime
from typing import Any

from django.db.models import Q

from tracker.actions import job_queue
from tracker.actions.github.posts import note_issue_edit
from tracker.actions.github.repositories import hide_repository
from tracker.jobs.kinds import JobKind
from tracker.models import Delivery, Repository, TrackingIssue

_ABOUT_PULLS = ("pull_request", "pull_request_review", "pull_request_review_comment", "repository")


def receive(name: str, payload: dict[str, Any]) -> None:
    """In no transaction: each step stands alone, and none may wait in line with a lock in hand."""
    about, issue = payload.get("repository") or {}, payload.get("issue") or {}
    is_it = Q(github_id=about.get("id", 0)) | Q(github_id=None, name__iexact=about.get("full_name", ""))
    for repository in Repository.objects.filter(is_it, is_sample=False, events__isnull=False).distinct():
        if about.get("private") and not repository.private:
            hide_repository(repository)  # at once, without waiting for the reading below
        if name in _ABOUT_PULLS or "pull_request" in issue or about.get("private"):
            number = (payload.get("pull_request") or issue).get("number", 0)
            pulls = repository.pulls.open().filter(number=number).exclude(details_of=None)
            job_queue.request(JobKind.PULLS, [repository.pk])
            job_queue.request(JobKind.DETAILS, pulls.values_list("pk", flat=True))
        for tracked in TrackingIssue.objects.filter(repository=repository, number=issue.get("number", 0)):
            job_queue.request(JobKind.COMMENTS, [tracked.event_id])
            if name == "issues" and (change := (payload.get("changes") or {}).get("body")):
                note_issue_edit(
                    tracked,
                    login=payload["sender"]["login"],
                    at=datetime.fromisoformat(issue["updated_at"]),
                    old=(change["from"] or "").replace("\0", ""),
                    new=issue["body"] or "",
                )
    Delivery.objects.create(name=name[:100])
