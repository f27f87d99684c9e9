import csv
import io

import pytest

from docathon.cli import main
from tests.support.factories import GOOD_PAGE, PAGE_PATH, WRONG_PAGE, exported, make_local, title
from tests.support.fake_github import merge
from tracker.jobs.runner import perform
from tracker.models import Event, Job, Notice

LIBRARY = {
    "paddle/__init__.py": "from . import nn\n__all__ = ['pour_', 'steep_', 'nn', '_x']\n__all__ += ['sip']",
    "paddle/nn/__init__.py": "__all__ = ['Kettle']\nclass Kettle: ...",
    "paddle/_private.py": "__all__ = ['secret']",
}
STEEP_PATH = PAGE_PATH.replace("pour", "steep")


@pytest.fixture
def scan(client, docs):
    client.force_login(make_local("root", is_administrator=True).user)

    def run(**fields):
        draft = client.post("/events/new/?from=scan", {"repository": docs.name} | fields).url
        assert "Waiting for a worker" in client.get(draft).text
        perform(Job.objects.get(kind="scan"))
        preview = client.get(draft)
        if form := preview.context.get("form"):
            client.post(draft, form.data | {"prefix": "Tea Docs", "slug": "tea", "save": ""})
        return preview

    return run


def commit(docs, files):
    docs.main = docs.git.commit(files, docs.main)


def test_missing_pages_become_tasks_and_are_checked_after_each_merge(docs, github, scan, sync, client):
    commit(docs, {PAGE_PATH: GOOD_PAGE})
    commit(github.repo("teapot/code"), LIBRARY)
    scan(kind="missing", source="teapot/code")
    event = Event.objects.get()
    assert [(task["title"], task["paths"]) for task in exported(event).values()] == [
        ("paddle.sip", ["docs/api/paddle/sip_cn.rst"]),
        ("paddle.steep_", [STEEP_PATH]),
        ("paddle.nn.Kettle", ["docs/api/paddle/nn/Kettle_cn.rst"]),
    ]
    commit(docs, {STEEP_PATH: "Steep.", "docs/api/paddle/nn/Kettle_cn.rst": "Kettle."})
    merge(docs.pull(title("1, 3"), "ann"))
    sync()
    merge(docs.pull("Unrelated", "bob"))
    sync()
    told = Notice.objects.order_by("task__number").values_list("task__number", "kind")
    assert list(told) == [("1", "not_fixed"), ("2", "fixed_elsewhere")]
    assert "Task 2 was fixed outside the event." in client.get("/events/tea/attention/").text


def test_findings_are_grouped_by_page(docs, scan, sync):
    commit(docs, {PAGE_PATH: WRONG_PAGE, "docs/fine.rst": "Fine.\n"})
    scan(kind="findings")
    task = Event.objects.get().tasks.get()
    assert (task.paths, task.faults) == ([PAGE_PATH], "signature-name")
    merge(docs.pull("Unrelated", "bob"))
    sync()
    assert not Notice.objects.exists()
    commit(docs, {PAGE_PATH: GOOD_PAGE})
    merge(docs.pull("A passer-by's fix", "bob"))
    sync()
    assert Notice.objects.get().kind == "fixed_elsewhere"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"kind": "findings"}, "found no tasks"),
        ({"kind": "findings", "repository": "teapot/none"}, "teapot/none was not found on GitHub"),
        ({"kind": "missing"}, "The scan failed"),
    ],
)
def test_a_scan_that_gives_no_tasks_says_why(scan, fields, message):
    assert message in scan(**fields).text


def test_an_organizer_scans_only_the_events_repositories(start, organize, client, github):
    organize(start())
    refused = client.post(
        "/events/tea/import/?from=scan", {"repository": "teapot/secret", "kind": "findings"}
    )
    assert "Only a site administrator" in refused.text
    assert not Job.objects.filter(kind="scan").exists()


def test_without_a_convention_any_mention_documents_an_object(tmp_path, capsys):
    (tmp_path / "tea").mkdir()
    (tmp_path / "tea/__init__.py").write_text("__all__ = ['pour', 'steep']")
    (tmp_path / "tea/pot.py").write_text("__all__ = ['Pot']")
    (tmp_path / "api.rst").write_text(".. autofunction:: tea.pour\n\n.. automodule:: tea.pot\n")
    assert main(["scan", "missing", f"--repo={tmp_path}", f"--source={tmp_path}", "--no-cache"]) == 0
    assert [row["title"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))] == ["tea.steep"]


def test_a_merge_that_could_not_be_read_is_not_taken_for_a_fix_from_elsewhere(docs, github, scan, sync):
    commit(docs, {PAGE_PATH: WRONG_PAGE})
    scan(kind="findings")
    sync()
    merge(docs.pull("Unrelated", "bob"))
    perform(Job.objects.get(kind="pulls"))
    commit(docs, {PAGE_PATH: GOOD_PAGE})
    merge(docs.pull(title("1"), "ann"))
    github.budget = 0
    assert perform(Job.objects.get(kind="rescan"))
    assert not Notice.objects.exists()
