"""Events and people, made through the product's own actions."""

from base64 import b64decode

from django.contrib.auth.models import User

from tracker.actions.claims import claim_tasks
from tracker.actions.importing.lists import ImportSource, import_list
from tracker.actions.importing.sources import tasks_in
from tracker.actions.people import identify, person_of
from tracker.exports.documents import as_json
from tracker.github.snapshots import Account
from tracker.models import Person, Repository

PREFIX = "Tea Docs"
GOOD_PAGE = (
    ".. _cn_api_paddle_pour_:\n\npour\\_\n------\n\n.. py:function:: paddle.pour_(cups)\n\nPours in place.\n"
)
WRONG_PAGE = GOOD_PAGE.replace("pour_(", "pour(")
PAGE_PATH = "docs/api/paddle/pour__cn.rst"
PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
_SVG = '<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran=1"><script>window.ran=1</script></svg>'
HOSTILE_PAGES = {
    "img/fine.png": PNG,
    "img/drawn.svg": _SVG,
    "img/disguised.png": _SVG,
    "a.md": f"""\
<script>window.ran=1</script><style>body {{ display: none }}</style>

{_SVG}

<iframe src="https://remote.example/frame"></iframe><link rel="stylesheet" href="https://remote.example/css">

<img src="gone" onerror="window.ran=1"><img src="img/fine.png" srcset="https://remote.example/2x.png 2x">
<p id="version" class="notice" style="background: url(https://remote.example/bg.png)"
   hx-get="/people/">Tea</p>
<a href=" JavaScript:window.ran=1">click</a> <a href="/accounts/logout/" data-key="j">click</a>

![a](https://remote.example/a.png) ![b](//remote.example/b.png) ![c](img/drawn.svg) ![d](img/disguised.png)
![e](data:image/png;base64,AAAA) [fine](https://example.org/fine)
""",
    "b.rst": """\
`click <javascript:window.ran=1>`_

.. raw:: html

   <script>window.ran=1</script>

.. include:: /etc/passwd

.. image:: https://remote.example/c.png
   :target: javascript:window.ran=1

.. image:: img/drawn.svg
   :loading: embed

.. image:: https://remote.example/film.mp4

.. figure:: /img/fine.png
""",
}


def table(size):
    return "| No. | Task |\n|---|---|\n" + "".join(f"| {n} | teapot.brew_{n} |\n" for n in range(1, size + 1))


def title(ids, tail=""):
    return f"[Docathon][{PREFIX} No.{ids}]{tail}"


def import_text(text, slug="tea", repositories=(), are_public=True, **settings):
    for name in repositories if are_public else ():
        Repository.objects.get_or_create(name=name, defaults={"private": False})
    settings = {name: str(value) for name, value in settings.items()}
    source = ImportSource(tasks_in(text), prefix=PREFIX)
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


def exported_pulls(event):
    event.refresh_from_db()
    return {int(pull["ref"].partition("#")[2]): pull for pull in as_json(event)["pulls"]}
