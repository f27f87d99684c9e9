import re

import requests

from tests.support.factories import PAGE_PATH, PREFIX, WRONG_PAGE, table, title
from tests.support.services import eventually


def test_the_first_visit(new_site, github):
    site = new_site
    link = re.search(r"http\S+/link/\S+", site.serve("--sample"))[0]
    assert "Delete the sample" in requests.Session().get(link).text
    assert requests.get(link).status_code == 403
    assert "Delete the sample" in requests.Session().get(site.run("admin-link").strip()).text
    assert requests.get(f"{site.url}/healthz").text == "ok"
    assert github.seen == []
    assert {path.name for path in site.folder.iterdir()} == {"data", "serve.log"}

    busy = site.attempt("serve", f"--port={site.url.rpartition(':')[2]}")
    assert (busy.returncode, "Cannot listen" in busy.stderr) == (1, True)
    site.server.terminate()
    assert site.server.wait(10) == 0


def test_the_worker_validates_what_a_command_beside_it_imported(any_site, github):
    docs = github.repo("teapot/docs")
    docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE})
    any_site.serve()
    any_site.run("import", docs.issue(1, table(2)), "--event=tea", f"--prefix={PREFIX}")
    eventually(lambda: "signature-name" in requests.get(f"{any_site.url}/events/tea/queue/").text)
    assert any_site.export("tea")["pulls"] == [
        {
            "ref": "teapot/docs#101",
            "title": title("1"),
            "author": "ann",
            "state": "open",
            "tasks": ["1"],
            "evidence": {"1": ["title"]},
            "partial": False,
            "turn": "author",
            "reason": "errors",
            "since": docs.pulls[101]["created_at"].replace("Z", "+00:00"),
            "reviewer": None,
            "finished_by": [],
            "collisions": [],
            "unconfirmed_reviews": [],
        }
    ]


def test_a_file_imports_without_a_network_and_refusals_have_no_traceback(site, github):
    (site.folder / "list.md").write_text(table(2))
    assert "teapot.brew_2" in site.run("import", "list.md", "--event=tea", "--dry-run")
    for arguments in (
        ["export", "tea"],
        ["sync", "tea"],
        ["import", "missing.md", "--event=tea"],
        ["token", "a b"],
    ):
        refused = site.attempt(*arguments)
        assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1), refused.stderr
    site.environment["LANG"] = "zh_CN.UTF-8"
    assert "共 2 个任务" in site.run("import", "list.md", "--event=tea", "--repo=teapot/docs")
    assert "在 GitHub 上举办文档活动" in site.run("--help")
    assert github.seen == []


def test_an_export_takes_its_format_from_the_name_of_its_file(site):
    (site.folder / "list.md").write_text("- [ ] pour")
    site.run("import", "list.md", "--event=tea")
    site.run("export", "tea", "--output=named.csv")
    site.run("export", "tea", "--output=told", "--format=csv")
    assert (site.folder / "named.csv").read_bytes() == (site.folder / "told").read_bytes()
