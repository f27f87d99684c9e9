import pytest

from docathon.cli import make_parser
from tests.support.factories import PREFIX, table
from tracker.management import imports
from tracker.management import sync as sync_command
from tracker.models import Event

TASKS = table(20)


@pytest.fixture
def docs(github, db):
    return github.repo("teapot/docs")


@pytest.fixture
def start(docs):
    """Import issue 1 as ``docathon import`` does."""

    def run(*options, body=TASKS, slug="tea", issue=1, prefix=PREFIX):
        arguments = ["import", docs.issue(issue, body), f"--event={slug}", *options]
        imports.run(make_parser().parse_args(arguments + ([f"--prefix={prefix}"] if prefix else [])))
        return Event.objects.get(slug=slug)

    return run


@pytest.fixture
def sync():
    """One pass of ``docathon sync``, which must end with this exit code."""

    def run(expect=0):
        assert sync_command.run(make_parser().parse_args(["sync"])) == expect

    return run
