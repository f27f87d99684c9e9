import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from tests.support.factories import table
from tests.support.services import Site

RELEASED = sorted((Path(__file__).parents[1] / "backups").glob("*.gz"))


def tables_in(file):
    tables = {}
    for line in list(map(json.loads, gzip.decompress(file.read_bytes()).splitlines()))[1:]:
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
            kept = old.keys() - ({"leased_until", "lease", "sent_at"} if name == "tracker.job" else set())
            assert {column: new[column] for column in kept} == {column: old[column] for column in kept}, name
    (any_site.folder / "list.md").write_text(table(1))
    any_site.run("import", "list.md", "--event=next")
    assert any_site.export("tea")["results"]


def test_a_backup_beside_claims_moves_to_the_other_database(any_site, tmp_path, github):
    (any_site.folder / "list.md").write_text(table(100))
    any_site.run("import", "list.md", "--event=tea", "--set=claim_limit=0")
    headers = {"Authorization": f"Bearer {any_site.run('token', 'ann').strip()}"}
    any_site.serve()
    with ThreadPoolExecutor(1) as pool:
        backup = pool.submit(any_site.run, "backup", "live.gz")
        for number in range(1, 101):
            url = f"{any_site.url}/api/v1/events/tea/claims"
            assert requests.post(url, json={"tasks": str(number)}, headers=headers).ok
    backup.result()
    saved = tables_in(file := any_site.folder / "live.gz")
    assert len(saved["tracker.claim"]) == len(saved["tracker.activity"])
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
    for arguments, message in [
        (["backup", "old.gz"], "File exists"),
        (["restore", "old.gz"], "--force"),
        (["restore", "cut.gz", "--force"], "not a whole backup"),
        (["restore", "list.md", "--force"], "not a whole backup"),
    ]:
        refused = site.attempt(*arguments)
        assert (refused.returncode, message in refused.stderr, refused.stderr.count("\n")) == (1, True, 1)
    assert site.export("later")["tasks"]
    site.run("restore", "old.gz", "--force")
    assert "The events are: old\n" in site.attempt("export", "later").stderr
