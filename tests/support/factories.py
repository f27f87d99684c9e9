"""Events and people, made through the product's own actions."""

from django.contrib.auth.models import User

from tracker.actions.claims import claim_tasks
from tracker.actions.imports import Source, import_list
from tracker.actions.people import identify, person_of
from tracker.github.snapshots import Account
from tracker.management.export import as_json
from tracker.models import Person

PREFIX = "Tea Docs"
GOOD_PAGE = (
    ".. _cn_api_paddle_pour_:\n\npour\\_\n------\n\n.. py:function:: paddle.pour_(cups)\n\nPours in place.\n"
)
WRONG_PAGE = GOOD_PAGE.replace("pour_(", "pour(")
PAGE_PATH = "docs/api/paddle/pour__cn.rst"


def table(size):
    return "| No. | Task |\n|---|---|\n" + "".join(f"| {n} | teapot.brew_{n} |\n" for n in range(1, size + 1))


def title(ids, tail=""):
    return f"[Docathon][{PREFIX} No.{ids}]{tail}"


def import_text(text, slug="tea", repositories=(), **settings):
    settings = {name: str(value) for name, value in settings.items()}
    source = Source(text, prefix=PREFIX)
    return import_list(actor=None, slug=slug, source=source, repositories=repositories, settings=settings)


def make_event(size=20, **options):
    return import_text(table(size), **options).event


def make_person(login, github_id=None):
    """Someone who has signed in with GitHub."""
    account = Account(github_id or 9_000_000 + Person.objects.count(), login)
    person = identify([account])[account.id]
    person.user = User.objects.create_user(f"github.{account.id}")
    person.save()
    return person


def make_local(name, is_administrator=False):
    return person_of(
        User.objects.create_user(name, password="a long password", is_superuser=is_administrator)
    )


def claim(event, person, typed):
    return claim_tasks(event=event, person=person, typed=typed)


def exported(event):
    event.refresh_from_db()
    return {task["id"]: task for task in as_json(event)["tasks"]}


def statuses(event):
    """Of the tasks that are not open."""
    return {id_: task["status"] for id_, task in exported(event).items() if task["status"] != "open"}


def people_on(event):
    """Of the tasks that have any."""
    tasks = exported(event).items()
    return {id_: [entry["login"] for entry in task["claims"]] for id_, task in tasks if task["claims"]}
