import gzip
import itertools
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import requests

from tests.support.factories import table
from tests.support.services import Site

RELEASED = sorted((Path(__file__).parents[1] / "backups").glob("*.gz"))
RENAMED = {("tracker.pullrequest", "pushed_by"): "pushed_before"}
# What only says how far the work has come. A restore or a migration resets it, and the work is done again.
RESET = {
    "tracker.job": {"leased_until", "lease", "sent_at"},
    "tracker.pullrequest": {"etags", "details_of"},
    "tracker.repository": {"cursor"},
    "tracker.run": {"is_outdated"},
    "tracker.trackingissue": {"comment_pages"},
}


def tables_in(file):
    tables = {}
    for line in list(map(json.loads, gzip.decompress(file.read_bytes()).splitlines()))[1:-1]:
        if isinstance(line, dict):
            columns, rows = line["columns"], tables.setdefault(line["table"], [])
        else:
            rows.append(dict(zip(columns, line, strict=True)))
    return tables


@pytest.mark.parametrize("released", RELEASED, ids=lambda file: file.name)
def test_a_backup_of_every_release_opens_whole(any_site, released):
    """When a migration moves or drops a column, say here where its data went."""
    any_site.run("restore", released)
    any_site.run("backup", "again.gz")
    then, now = tables_in(released), tables_in(any_site.folder / "again.gz")
    assert {name for name, rows in then.items() if not rows} <= {
        "account.emailaddress",
        "account.emailconfirmation",
        "socialaccount.socialapp",
        "socialaccount.socialtoken",
    }
    for name, rows in then.items():
        for old, new in zip(rows, now[name], strict=True):
            old = {RENAMED.get((name, column), column): value for column, value in old.items()}
            kept = old.keys() - RESET.get(name, set())
            assert {column: new[column] for column in kept} == {column: old[column] for column in kept}, name
    (any_site.folder / "list.md").write_text(table(1))
    any_site.run("import", "list.md", "--event=next")
    assert any_site.export("tea")["results"]


def test_a_backup_beside_claims_is_of_one_moment_and_loads_into_sqlite(any_site, tmp_path, github):
    (any_site.folder / "list.md").write_text(table(2000))
    any_site.run("import", "list.md", "--event=tea", "--set=claim_limit=0")
    tokens, numbers = any_site.run("token", *"abcdefghijklmnopqrst").split(), itertools.count(1)
    headers = itertools.cycle({"Authorization": f"Bearer {token}"} for token in tokens)
    any_site.serve()
    with ThreadPoolExecutor(1) as pool:
        backup = pool.submit(any_site.run, "backup", "live.gz")
        while not backup.done():
            url = f"{any_site.url}/api/v1/events/tea/claims"
            assert requests.post(url, json={"tasks": str(next(numbers))}, headers=next(headers)).ok
    backup.result()
    saved = tables_in(file := any_site.folder / "live.gz")
    assert 0 < len(saved["tracker.claim"]) == len(saved["tracker.activity"])
    (tmp_path / "other").mkdir()
    other = Site(tmp_path / "other", github)
    other.run("restore", file)
    assert sum(task["status"] == "claimed" for task in other.export("tea")["tasks"]) == len(
        saved["tracker.claim"]
    )
    assert file.stat().st_mode & 0o077 == 0


def test_nothing_is_overwritten_unless_told_and_never_by_a_damaged_file(site):
    (site.folder / "list.md").write_text(table(1))
    site.run("import", "list.md", "--event=old")
    site.run("backup", "old.gz")
    site.run("import", "list.md", "--event=later")
    (site.folder / "cut.gz").write_bytes((site.folder / "old.gz").read_bytes()[:-20])
    lines = gzip.decompress((site.folder / "old.gz").read_bytes()).splitlines(keepends=True)
    (site.folder / "stopped.gz").write_bytes(gzip.compress(b"".join(lines[:3])))
    for arguments, message in [
        (["restore", "stopped.gz", "--force"], "not a complete Docathon backup"),
        (["backup", "old.gz"], "File exists"),
        (["restore", "old.gz"], "--force"),
        (["restore", "cut.gz", "--force"], "not a complete Docathon backup"),
        (["restore", "list.md", "--force"], "not a complete Docathon backup"),
    ]:
        refused = site.attempt(*arguments)
        assert (refused.returncode, message in refused.stderr, refused.stderr.count("\n")) == (1, True, 1)
    assert site.export("later")["tasks"]
    site.run("restore", "old.gz", "--force")
    assert "The events are: old\n" in site.attempt("export", "later").stderr


def test_a_running_site_shows_a_deleted_event_as_it_was_restored(site):
    site.serve("--sample")
    site.run("backup", "before.gz")
    tasks = f"{site.url}/api/v1/events/sample-inplace/tasks"
    before, headers = (
        requests.get(tasks).json(),
        {"Authorization": f"Bearer {site.run('token', 'ann').strip()}"},
    )
    requests.post(tasks.replace("tasks", "claims"), json={"tasks": "12"}, headers=headers)
    assert requests.get(tasks).json() != before
    with closing(sqlite3.connect(site.folder / "data/docathon.sqlite3")) as database, database:
        database.execute("DELETE FROM tracker_event")
    site.run("restore", "before.gz", "--force")
    assert requests.get(tasks).json() == before


MIGRATIONS = sorted(file.stem for file in Path(__file__).parents[2].glob("tracker/migrations/0*.py"))
LATER_RELEASE = {
    "later.py": "from docathon.settings import *\nMIGRATION_MODULES = {'tracker': 'steps'}",
    "steps/__init__.py": "",
    "steps/9999_one_way.py": f"""
from django.db import migrations
class Migration(migrations.Migration):
    dependencies = [("tracker", "{MIGRATIONS[-1]}")]
    operations = [migrations.RunSQL("UPDATE tracker_event SET title = 'New'")]
""",
} | {
    f"steps/{name}.py": f"from pydoc import locate\nMigration = locate('tracker.migrations.{name}.Migration')"
    for name in MIGRATIONS
}


def test_a_later_release_migrates_what_it_restores(any_site):
    for name, text in LATER_RELEASE.items():
        (any_site.folder / name).parent.mkdir(exist_ok=True)
        (any_site.folder / name).write_text(text)
    any_site.run("restore", RELEASED[0])
    any_site.environment["DJANGO_SETTINGS_MODULE"] = "later"
    before = any_site.export("tea")
    any_site.run("restore", RELEASED[0], "--force")
    assert (any_site.export("tea"), before["event"]["title"]) == (before, "New")
    any_site.environment.pop("DJANGO_SETTINGS_MODULE")
    assert "newer release" in any_site.attempt("restore", next(any_site.folder.glob("data/before-*"))).stderr


def test_there_is_no_backup_of_a_mistyped_folder(site):
    assert "Check DOCATHON_DATA_DIR" in site.attempt("backup", "empty.gz").stderr


def test_rulings_and_dismissals_of_migration_0002_mean_what_they_should(any_site):
    """In that backup, each task's title says what was done to it."""
    any_site.run("restore", RELEASED[0].parent / "cases" / "migration-0002.gz")
    tasks = {task["title"]: task for task in any_site.export("tea")["tasks"]}
    assert {name: (task["status"], task["done_by"], task["shares"]) for name, task in tasks.items()} == {
        "shared": ("done", "ann", {"ann": 70, "bob": 30}),
        "shared, unlinked, finished by another": ("done", "cat", {}),
        "listed as done, shared": ("done", "dan", {"dan": 50}),
        "set as done, shared": ("done", "eve", {"eve": 60, "fay": 40}),
        "claimed, set to open": ("open", None, {}),
        "merged, set to open": ("open", None, {}),
        "set to open, claimed": ("claimed", None, {}),
        "in review, with dismissals": ("in_review", None, {}),
    }
    any_site.run("backup", "again.gz")
    stored = tables_in(any_site.folder / "again.gz")
    assert [row["extra_data"] for row in stored["socialaccount.socialaccount"]] == [{"login": "olga"}]
    (any_site.folder / "docs").mkdir()
    page = "".join(f"[Step {number}](gone.md)\n\n" for number in range(5)) + "[Last](lost.md)\n"
    (any_site.folder / "docs" / "a.md").write_text(page)
    findings = json.loads(any_site.attempt("lint", "--repo=docs", "--format=json").stdout)["findings"]
    assert [row["places"] for row in stored["tracker.dismissal"]] == [each["places"] for each in findings]
    assert [len(each["places"]) for each in findings] == [5, 1]


def test_the_links_of_a_release_get_their_evidence(any_site):
    any_site.run("restore", RELEASED[0])
    evidence = [names for pull in any_site.export("tea")["pulls"] for names in pull["evidence"].values()]
    assert ["title"] in evidence
    assert {name for names in evidence for name in names} <= {"title", "list", "correction"}
    any_site.run("backup", "again.gz")
    stored = tables_in(any_site.folder / "again.gz")
    assert all(row["evidence"] for row in stored["tracker.link"] if row["listed_status"] is None)
    assert not any(row["cursor"] for row in stored["tracker.repository"])
