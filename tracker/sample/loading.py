"""Stores the sample events, with the same actions that store real ones."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction
from django.utils import timezone

from tracker.actions.github.comments import store_comments
from tracker.actions.github.details import store_details
from tracker.actions.github.pulls import store_pulls
from tracker.actions.importing.lists import ImportSource
from tracker.git import Git
from tracker.github.snapshots import CommentSnapshot, PullSnapshot, RemarkSnapshot
from tracker.models import Event, Person, PullRequest, Remark, Repository, SampleLoad, TrackingIssue
from tracker.parsing.ids import read_ids
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.parsing.titles import title_for
from tracker.sample import label_event, pages
from tracker.sample.common import MAINTAINER, account_of, create_event
from tracker.sample.events import COPY_FROM, INPLACE, SampleEvent, SamplePull
from tracker.sample.label_loading import load_label_event
from tracker.sync.validation import check

REPOSITORY = "sample/docs"


@transaction.atomic
def load_sample() -> None:
    """Creates the sample events, unless this site has had them before."""
    samples = (COPY_FROM, INPLACE)
    slugs = [*(sample.slug for sample in samples), label_event.SLUG]
    if SampleLoad.objects.exists() or Event.objects.filter(slug__in=slugs).exists():
        return
    SampleLoad.objects.create()
    repository = Repository.objects.create(name=REPOSITORY, is_sample=True, private=False)
    _create_people(samples)
    with TemporaryDirectory() as folder:
        git = Git(Path(folder))
        git.run("init", "--quiet", "--bare")
        titles = [title for sample in samples for title in sample.tasks]
        base = pages.commit(git, "main", pages.ordinary_pages(titles))
        for issue_number, sample in enumerate(samples, 1):
            _load_event(sample, repository, issue_number, git, base)
        load_label_event(git)


def _create_people(samples: Sequence[SampleEvent]) -> None:
    authors = {pull.author for sample in samples for pull in sample.pulls}
    authors |= {author for sample in samples for _day, author, _body in sample.claim_comments}
    authors |= {fix.author for fix in label_event.FIXES}
    authors |= {author for _day, author, _issue, _text in label_event.COMMENTS}
    accounts = [MAINTAINER] + [account_of(author) for author in authors]
    Person.objects.bulk_create(
        Person(kind=Person.Kind.SAMPLE, github_id=account.id, login=account.login) for account in accounts
    )


def _load_event(sample: SampleEvent, repository: Repository, issue_number: int, git: Git, base: str) -> None:
    now = timezone.now()
    opening = now - timedelta(days=sample.days_ago)
    event = _create_event(sample, repository, opening)
    issue = TrackingIssue.objects.create(
        event=event, repository=repository, number=issue_number, imported_at=now
    )
    store_comments(issue, _comments(sample, opening))

    snapshots = []
    for pull in sample.pulls:
        head = ""
        if not (pull.merged or pull.closed):
            head = pages.commit(git, f"pull-{pull.number}", _files(event, pull), base)
        snapshots.append(_snapshot(sample, pull, opening, base, head))
    store_pulls(repository, snapshots)
    _check_and_review(sample, event, git)


def _create_event(sample: SampleEvent, repository: Repository, opening: datetime) -> Event:
    rows = [ListedTask(str(number), title) for number, title in enumerate(sample.tasks, 1)]
    source = ImportSource(
        TaskList(rows), sample.title, sample.prefix, settings={"since": opening.isoformat()}
    )
    return create_event(sample.slug, source, [repository])


def _comments(sample: SampleEvent, opening: datetime) -> list[CommentSnapshot]:
    comments = []
    for comment_id, (day, author, body) in enumerate(sample.claim_comments):
        at = opening + timedelta(days=day)
        comments.append(CommentSnapshot(comment_id, account_of(author), body, at, at))
    return comments


def _check_and_review(sample: SampleEvent, event: Event, git: Git) -> None:
    """Checks the pages of each open pull request, and stores its review if it has one."""
    verdicts = {pull.number: pull.review for pull in sample.pulls}
    for pull in PullRequest.objects.open().linked_to(event):
        check(pull, git.directory)
        reviews = []
        if verdict := verdicts[pull.number]:
            at = pull.created_at + timedelta(days=2)
            reviews.append(RemarkSnapshot(1, MAINTAINER, at, verdict, is_maintainer=True))
        store_details(pull, None, {Remark.Source.REVIEWS: reviews}, {})


def _files(event: Event, pull: SamplePull) -> dict[str, str]:
    tasks = event.tasks.with_ids(*read_ids(pull.tasks))
    return {task.files[0]: pages.page(task.title, pull.mistake) for task in tasks}


def _snapshot(sample: SampleEvent, pull: SamplePull, opening: datetime, base: str, head: str) -> PullSnapshot:
    opened = opening + timedelta(days=pull.opened, hours=2)
    if pull.merged:
        state = "merged"
        ended = opening + timedelta(days=pull.merged, hours=6)
    elif pull.closed:
        state = "closed"
        ended = opening + timedelta(days=pull.closed, hours=6)
    else:
        state = "open"
        ended = None
    return PullSnapshot(
        number=pull.number,
        title=title_for(sample.prefix, [pull.tasks]),
        author=account_of(pull.author),
        state=state,
        created_at=opened,
        updated_at=ended or opened,
        closed_at=ended,
        base_sha=base,
        head_sha=head,
    )
