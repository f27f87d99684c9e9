"""Stores the sample event of ``label_event.py``, with the same actions that store a real one."""

from datetime import datetime, timedelta

from django.utils import timezone

from tracker.actions.github.comments import store_comments
from tracker.actions.github.labels import store_issues
from tracker.actions.github.pulls import store_pulls
from tracker.actions.importing.lists import ImportSource
from tracker.git import Git
from tracker.github.snapshots import CommentSnapshot, IssueSnapshot, PullSnapshot
from tracker.models import PullRequest, Repository, TrackingLabel
from tracker.models.status import IssueState
from tracker.parsing.task_lists.results import TaskList
from tracker.sample import label_event as sample
from tracker.sample import pages
from tracker.sample.common import account_of, create_event
from tracker.sync.validation import check


def load_label_event(git: Git) -> None:
    now = timezone.now()
    opening = now - timedelta(days=sample.DAYS_AGO)
    repositories = [
        Repository.objects.create(name=name, is_sample=True, private=False)
        for name in (sample.GUIDES, sample.TUTORIALS)
    ]
    source = ImportSource(TaskList(), sample.TITLE, settings={"since": opening.isoformat()})
    event = create_event(sample.SLUG, source, repositories)
    label = TrackingLabel.objects.create(event=event, name=sample.LABEL, imported_at=now)
    store_issues(label, [_issue(issue, opening) for issue in sample.ISSUES], [], now)

    comments = []
    tasks = {}
    for comment_id, (day, author, issue, text) in enumerate(sample.COMMENTS):
        at = opening + timedelta(days=day)
        comments.append(CommentSnapshot(comment_id, account_of(author), text, at, at))
        tasks[comment_id] = event.tasks.get(title=issue.title)
    store_comments(label, comments, tasks=tasks)

    base = pages.commit(git, "teapot", {"README.md": "# Teapot\n"})
    for repository in repositories:
        fixes = [fix for fix in sample.FIXES if fix.issue.repository == repository.name]
        store_pulls(repository, [_pull(fix, opening, git, base) for fix in fixes])
    for pull in PullRequest.objects.open().linked_to(event):
        check(pull, git.directory)


def _issue(issue: sample.SampleIssue, opening: datetime) -> IssueSnapshot:
    state = IssueState.OPEN
    closed_at = None
    if closing_day := issue.completed or issue.not_planned:
        state = IssueState.COMPLETED if issue.completed else IssueState.NOT_PLANNED
        closed_at = opening + timedelta(days=closing_day, hours=6)
    return IssueSnapshot(
        title=issue.title,
        body=f"Readers keep asking about this. The page to write or change is `{issue.page}`.",
        created_at=opening,
        repository=issue.repository,
        number=issue.number,
        updated_at=closed_at or opening + timedelta(days=1),
        state=state,
        closed_at=closed_at,
        labels=issue.labels,
        assignees=(account_of(issue.assignee),) if issue.assignee else (),
    )


def _pull(fix: sample.SampleFix, opening: datetime, git: Git, base: str) -> PullSnapshot:
    opened = opening + timedelta(days=fix.opened, hours=2)
    merged = opening + timedelta(days=fix.merged, hours=6) if fix.merged else None
    link = "the [overview](overview.md)" if fix.has_dead_link else "the overview"
    files = {fix.issue.page: f"# {fix.issue.title}\n\nRead {link} first.\n"}
    return PullSnapshot(
        number=fix.number,
        title=fix.issue.title,
        body=f"{fix.words} #{fix.issue.number}",
        author=account_of(fix.author),
        state="merged" if merged else "open",
        created_at=opened,
        updated_at=merged or opened,
        closed_at=merged,
        base_sha=base,
        head_sha="" if merged else pages.commit(git, f"teapot-{fix.number}", files, base),
    )
