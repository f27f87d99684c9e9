from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction
from django.utils import timezone

from tracker.actions.github.comments import store_comments
from tracker.actions.github.details import store_details
from tracker.actions.github.pulls import store_pulls
from tracker.actions.importing.lists import ImportSource, import_list
from tracker.git import Git
from tracker.github.snapshots import Account, CommentSnapshot, PullSnapshot, RemarkSnapshot
from tracker.jobs.kinds import Subject, kinds_about
from tracker.models import Event, Job, Person, PullRequest, Remark, Repository, SampleLoad, TrackingIssue
from tracker.parsing.ids import read_ids
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.parsing.titles import title_for
from tracker.sample import pages
from tracker.sample.events import COPY_FROM, INPLACE, SampleEvent, SamplePull
from tracker.sync.validation import check

_MAINTAINER = Account(-1000, "sample-maintainer")
REPOSITORY = "sample/docs"


@transaction.atomic
def load_sample() -> None:
    """Once in a site's life."""
    samples = (COPY_FROM, INPLACE)
    if (
        SampleLoad.objects.exists()
        or Event.objects.filter(slug__in=[sample.slug for sample in samples]).exists()
    ):
        return
    SampleLoad.objects.create()
    repository = Repository.objects.create(name=REPOSITORY, is_sample=True, private=False)
    authors = {pull.author for sample in samples for pull in sample.pulls}
    authors |= {author for sample in samples for _, author, _ in sample.signups}
    Person.objects.bulk_create(
        Person(kind=Person.Kind.SAMPLE, github_id=account.id, login=account.login)
        for account in (_MAINTAINER, *map(_account, authors))
    )
    with TemporaryDirectory() as folder:
        git = Git(Path(folder))
        git.run("init", "--quiet", "--bare")
        names = (title for sample in samples for title in sample.tasks)
        base = pages.commit(git, "main", pages.ordinary_pages(names))
        for number, sample in enumerate(samples, 1):
            _load_event(sample, repository, number, git, base)


def _load_event(sample: SampleEvent, repository: Repository, issue_number: int, git: Git, base: str) -> None:
    now = timezone.now()
    opening = now - timedelta(days=sample.days_ago)
    rows = [ListedTask(str(number), title) for number, title in enumerate(sample.tasks, 1)]
    source = ImportSource(
        TaskList(rows), sample.title, sample.prefix, settings={"since": opening.isoformat()}
    )
    event = import_list(actor=None, slug=sample.slug, source=source).event
    Event.objects.filter(pk=event.pk).update(is_sample=True)
    Job.objects.filter(kind__in=kinds_about(Subject.EVENT), subject=event.pk).delete()
    event.repositories.add(repository)

    issue = TrackingIssue.objects.create(
        event=event, repository=repository, number=issue_number, imported_at=now
    )
    signups = [(opening + timedelta(days=day), author, body) for day, author, body in sample.signups]
    store_comments(
        issue,
        [
            CommentSnapshot(id_, _account(author), body, at, at)
            for id_, (at, author, body) in enumerate(signups)
        ],
    )
    files = {pull.number: _files(event, pull) for pull in sample.pulls if not (pull.merged or pull.closed)}
    heads = {number: pages.commit(git, f"pull-{number}", added, base) for number, added in files.items()}
    store_pulls(
        repository,
        [_snapshot(sample, pull, opening, base, heads.get(pull.number, "")) for pull in sample.pulls],
    )
    for stored in PullRequest.objects.open().linked_to(event):
        check(stored, git.directory)
        verdict = next(pull.review for pull in sample.pulls if pull.number == stored.number)
        review = RemarkSnapshot(
            1, _MAINTAINER, stored.created_at + timedelta(days=2), verdict, is_maintainer=True
        )
        store_details(stored, None, {Remark.Source.REVIEWS: [review] if verdict else []}, {})


def _files(event: Event, pull: SamplePull) -> dict[str, str]:
    tasks = event.tasks.with_ids(*read_ids(pull.tasks))
    return {task.files[0]: pages.page(task.title, pull.slip) for task in tasks}


def _snapshot(sample: SampleEvent, pull: SamplePull, opening: datetime, base: str, head: str) -> PullSnapshot:
    opened = opening + timedelta(days=pull.opened, hours=2)
    ended = opening + timedelta(days=day, hours=6) if (day := pull.merged or pull.closed) else None
    return PullSnapshot(
        number=pull.number,
        title=title_for(sample.prefix, [pull.tasks]),
        author=_account(pull.author),
        state="merged" if pull.merged else "closed" if pull.closed else "open",
        created_at=opened,
        updated_at=ended or opened,
        closed_at=ended,
        base_sha=base,
        head_sha=head,
    )


def _account(number: int) -> Account:
    """GitHub has no negative ids, so nobody can sign in as one of these."""
    return Account(-number, f"sample-writer-{number}")
