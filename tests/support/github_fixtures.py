"""An event on the fake GitHub, and the commands that read it."""

from datetime import timedelta

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from docathon.cli import make_parser
from tests.support.factories import PREFIX, make_person, table
from tests.support.fake_github import signed
from tracker.commands import imports
from tracker.commands import sync as sync_command
from tracker.models import Event, Membership
from tracker.queries import write_budget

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
def start_label(docs):
    """Import the label "sprint" as ``docathon import --label`` does."""

    def run(*options, label="sprint", slug="tea"):
        arguments = ["import", f"--label={label}", f"--repo={docs.name}", f"--event={slug}", *options]
        imports.run(make_parser().parse_args(arguments))
        return Event.objects.get(slug=slug)

    return run


@pytest.fixture
def sync():
    """One pass of ``docathon sync``, which must end with this exit code."""

    def run(expect=0):
        assert sync_command.run(make_parser().parse_args(["sync"])) == expect

    return run


@pytest.fixture
def organize(client):
    """Sign in as an organizer who is no administrator, and get a function that posts a ruling."""

    def sign_in(event):
        olga = make_person("olga")
        Membership.objects.create(event=event, person=olga, role="organizer")
        client.force_login(olga.user)

        def rule(do, **fields):
            form = {"do": do, "reason": "Agreed", "confirmed": ""} | fields
            answer = client.post(f"/events/{event.slug}/rulings/", form, follow=True)
            return " ".join(map(str, answer.context["messages"]))

        return rule

    return sign_in


@pytest.fixture
def unpaced(monkeypatch):
    monkeypatch.setattr(write_budget, "GAP", timedelta())


@pytest.fixture
def deliver(client):
    def post(payload, name, **options):
        body, headers = signed(payload, name, **options)
        return client.post(
            "/webhooks/github/", body, headers.pop("Content-Type"), headers=headers
        ).status_code

    return post


@pytest.fixture
def app(github, settings):
    key = rsa.generate_private_key(65537, 2048)
    github.app_key = key.public_key()
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    settings.GITHUB_TOKEN, settings.GITHUB_APP_ID, settings.GITHUB_APP_KEY = "", "7", pem.decode()
