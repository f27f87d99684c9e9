import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.factories import exported, make_event, make_local, make_person, table
from tracker.jobs.runner import perform
from tracker.models import Event, Job, Membership

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin(client):
    client.force_login(make_local("root", is_administrator=True).user)
    return client


def read(client, data, path="/events/new/"):
    return client.post(path, data, follow=True)


def confirm(client, preview, **changes):
    form = preview.context["form"]
    data = (form.data if form else {}) | {"save": ""} | changes
    return client.post(preview.request["PATH_INFO"], data)


def test_what_is_saved_is_what_was_previewed(admin, github):
    docs = github.repo("teapot/docs")
    docs.issue(1, table(3) + "\n`[Docathon][Tea Docs No.x]`", title="Tea time")
    preview = read(admin, {"issue": f"{github.url}/teapot/docs/issues/1#issuecomment-5"})
    assert "3 tasks found" in preview.text
    assert not Event.objects.exists()
    docs.issue(1, table(9))
    assert confirm(admin, preview, claims="open").url == "/events/tea-docs/report/"
    event = Event.objects.get()
    assert (event.title, event.prefix, event.exclusive, event.tasks.count()) == (
        "Tea time",
        "Tea Docs",
        False,
        3,
    )
    assert "expired" in admin.get(confirm(admin, preview).url).text


@pytest.mark.parametrize(("text", "prefix"), [(table(2), "docathon"), ("- [ ] Kettles\n- [ ] Cups\n", "")])
def test_only_a_list_with_ids_gets_a_prefix_by_default(admin, text, prefix):
    preview = read(admin, {"text": text})
    assert ("No title prefix was found" in preview.text) == bool(prefix)
    confirm(admin, preview)
    assert Event.objects.get().prefix == prefix


def test_a_new_event_never_overwrites_another(admin):
    event = make_event(2)
    preview = read(admin, {"text": table(5)})
    assert "Another event has this name." in confirm(admin, preview, slug="tea").text
    assert len(exported(event)) == 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "Give one task list"),
        ({"issue": "teapot"}, "OWNER/NAME#123"),
        ({"issue": "teapot/none#1"}, "teapot/none#1 was not found on GitHub"),
        ({"issue": "https://example.org/teapot/docs/issues/1"}, "reads issues from"),
        ({"text": "Nothing here"}, "No tasks were found"),
        ({"file": ("list.md", bytes(range(256)))}, "Save it as UTF-8"),
        ({"file": ("list.md", b"x" * 20_000_001)}, "20 MB at most"),
    ],
)
def test_bad_input_gets_a_clear_error(admin, github, data, message):
    if "file" in data:
        data = {"file": SimpleUploadedFile(*data["file"])}
    response = admin.post("/events/new/", data)
    assert message in response.text
    assert "imports/source.html" in [template.name for template in response.templates]


def test_an_organizer_imports_a_file_again_but_cannot_name_an_issue(client, github):
    event, olga = make_event(2), make_person("olga")
    Membership.objects.create(event=event, person=olga, role="organizer")
    client.force_login(olga.user)
    client.post("/events/tea/import/", {"issue": "teapot/secret#1"})
    assert github.seen == []
    saved_on_windows = ("\ufeff" + table(3)).replace("\n", "\r\n").encode()
    preview = read(client, {"file": SimpleUploadedFile("list.md", saved_on_windows)}, "/events/tea/import/")
    assert "New: 1. Changed: 0." in preview.text
    confirm(client, preview)
    assert len(exported(event)) == 3


def test_a_mistaken_import_can_be_deleted(admin, github):
    issue = github.repo("teapot/docs").issue(1, "- [ ] tea @ann")
    confirm(admin, read(admin, {"issue": issue}))
    admin.post(f"{Event.objects.get().get_absolute_url()}delete/")
    github.seen.clear()
    assert not any(map(perform, Job.objects.all()))
    assert (Event.objects.count(), Job.objects.count(), github.seen) == (0, 0, [])
