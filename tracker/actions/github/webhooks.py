"""Turns GitHub's webhooks into jobs that read GitHub, so a lost or repeated webhook is harmless."""

from datetime import datetime
from typing import Any

from django.db.models import Q

from tracker.actions import job_queue
from tracker.actions.github.posts import note_issue_edit
from tracker.actions.github.repositories import hide_repository
from tracker.jobs.kinds import JobKind
from tracker.models import Delivery, Repository, TaskIssue, TrackingIssue, TrackingLabel
from tracker.parsing.writing import is_ours

_ABOUT_PULLS = ("pull_request", "pull_request_review", "pull_request_review_comment", "repository")


def receive(name: str, payload: dict[str, Any]) -> None:
    """Requests the jobs that this webhook calls for.

    It uses no transaction, so that no step waits for a lock while an earlier step's lock is still held.
    """
    sent = payload.get("repository") or {}
    is_same = Q(github_id=sent.get("id", 0)) | Q(github_id=None, name__iexact=sent.get("full_name", ""))
    is_private = sent.get("private")
    issue = payload.get("issue") or {}
    for repository in Repository.objects.filter(is_same, is_sample=False, events__isnull=False).distinct():
        if is_private and not repository.private:
            hide_repository(repository)  # This must not wait for a job.
        if _is_about_our_post(payload):
            continue  # Reading it now would make a new plan for each write. The next poll sees it.
        if name in _ABOUT_PULLS or "pull_request" in issue or is_private:
            number = (payload.get("pull_request") or issue).get("number", 0)
            pulls = repository.pulls.open().filter(number=number).exclude(details_of=None)
            job_queue.request(JobKind.PULLS, [repository.pk])
            job_queue.request(JobKind.DETAILS, pulls.values_list("pk", flat=True))
        for tracked in TrackingIssue.objects.filter(repository=repository, number=issue.get("number", 0)):
            job_queue.request(JobKind.COMMENTS, [tracked.event_id])
            if name == "issues":
                _note_body_change(tracked, payload)
        if issue and "pull_request" not in issue:
            job_queue.request(JobKind.COMMENTS, _label_events(repository, issue))
    Delivery.objects.create(name=name[:100])


def _label_events(repository: Repository, issue: dict[str, Any]) -> set[int]:
    """Returns the primary keys of the events for which this issue is a task, or has just become one."""
    names = {label["name"].casefold() for label in issue.get("labels") or ()}
    labels = TrackingLabel.objects.filter(event__repositories=repository).values_list("event", "name")
    known = TaskIssue.objects.filter(repository=repository, number=issue.get("number", 0))
    with_label = {event_pk for event_pk, name in labels if name.casefold() in names}
    return with_label | set(known.values_list("task__event", flat=True))


def _is_about_our_post(payload: dict[str, Any]) -> bool:
    post = payload.get("comment") or payload.get("review") or {}
    return payload.get("action") != "deleted" and is_ours(post.get("body") or "")


def _note_body_change(tracked: TrackingIssue, payload: dict[str, Any]) -> None:
    changes = payload.get("changes") or {}
    if not changes.get("body"):
        return
    note_issue_edit(
        tracked,
        login=payload["sender"]["login"],
        at=datetime.fromisoformat(payload["issue"]["updated_at"]),
        old=(changes["body"]["from"] or "").replace("\0", ""),
        new=payload["issue"]["body"] or "",
    )
