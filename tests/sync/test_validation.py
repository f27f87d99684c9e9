import subprocess

from tests.support.factories import GOOD_PAGE, PAGE_PATH, WRONG_PAGE, statuses, title
from tests.support.fake_github import TOKEN, merge
from tracker.models import Finding, Run
from tracker.sync import validation


def current_findings():
    return list(Finding.objects.filter(run__in=Run.objects.current()).values_list("path", "line", "rule"))


def test_each_head_commit_is_validated_once(docs, start, sync, client):
    start()
    pull = docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE})
    sync()
    sync()
    assert current_findings() == [(PAGE_PATH, 6, "signature-name")]
    assert "its signature names paddle.pour." in client.get("/events/tea/queue/").text
    assert (
        "签名写成了 paddle.pour。"
        in client.get("/events/tea/queue/", headers={"Accept-Language": "zh-CN"}).text
    )
    docs.push(pull, {PAGE_PATH: GOOD_PAGE})
    sync()
    assert (current_findings(), Run.objects.get().head_sha) == ([], pull["head"]["sha"])
    assert "No findings in 1 page." in client.get("/events/tea/queue/").text


def test_only_open_linked_pull_requests_are_validated(docs, start, sync):
    start()
    docs.pull("Not ours", "ann", {PAGE_PATH: WRONG_PAGE})
    merge(docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE}))
    sync()
    assert not Run.objects.exists()


def test_what_the_base_branch_gained_since_is_not_the_authors(docs, start, sync):
    start()
    docs.main = docs.git.commit({"old.rst": "``fixed since\n"}, docs.main)
    pull = docs.pull(title("1"), "ann", {"new.rst": "``open\n"})
    pull["base"]["sha"] = docs.git.commit({"old.rst": "Fixed.\n"}, docs.main)
    sync()
    assert current_findings() == [("new.rst", 1, "inline-markup")]


def test_a_private_mirror_holds_only_the_pages_and_never_the_token(docs, start, sync, tmp_path):
    docs.private = True
    start()
    docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE, "photo.png": "pixels"})
    sync()
    assert len(current_findings()) == 1
    [mirror] = (tmp_path / "mirrors").glob("*.git")
    listing = ["git", "-C", mirror, "cat-file", "--batch-all-objects", "--batch-check"]
    blobs = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.count(" blob ")
    assert blobs == len([PAGE_PATH, "README.md"])
    assert TOKEN not in (mirror / "config").read_text()


def test_a_server_that_cannot_filter_works_too(docs, start, sync):
    docs.git.git("config", "uploadpack.allowFilter", "false")
    start()
    docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE})
    sync()
    assert len(current_findings()) == 1


def test_a_failed_fetch_is_not_checked_and_is_tried_again(docs, start, sync, client):
    event = start()
    docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE})
    aside = docs.git.folder.rename(docs.git.folder.with_suffix(".aside"))
    sync()
    assert statuses(event) == {"1": "in_review"}
    assert "Not checked." in client.get("/events/tea/queue/").text
    aside.rename(docs.git.folder)
    sync()
    assert len(current_findings()) == 1


def test_a_page_that_takes_too_long_is_stopped(docs, start, sync, monkeypatch):
    monkeypatch.setattr(validation, "SECONDS", 1)
    start()
    docs.pull(title("1"), "ann", {"slow.rst": ("*a " * 3000 + "\n") * 100})
    sync()
    assert Run.objects.get().failure == "limit"


def test_the_child_gets_no_credentials(docs, start, sync, monkeypatch):
    monkeypatch.setenv("DOCATHON_GITHUB_TOKEN", TOKEN)
    children, run = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess,
        "Popen",
        lambda command, **options: children.append((command, options)) or run(command, **options),
    )
    start()
    docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE})
    sync()
    assert [set(options["env"]) for command, options in children if "lint" in command] == [
        {"PATH", "PYTHONPATH"}
    ]


def test_references_resolve_against_pages_that_the_change_leaves_alone(docs, start, sync):
    start()
    docs.main = docs.git.commit({"lid.rst": ".. _lid:\n", "uses.rst": ":ref:`spout`\n"}, docs.main)
    docs.main = docs.git.commit({"spout.rst": ".. _spout:\n"}, docs.main)
    docs.pull(title("1"), "ann", {"new.rst": ":ref:`lid`\n", "spout.rst": None})
    sync()
    assert current_findings() == [("uses.rst", 1, "ref-unresolved")]


def test_the_base_branch_configures_the_checks(docs, start, sync, client):
    start()
    docs.main = docs.git.commit({"pyproject.toml": '[tool.docathon]\nprofile = "none"\n'}, docs.main)
    docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE})
    docs.main = docs.git.commit({"pyproject.toml": "[tool.docathon]\nprofile = 1\n"}, docs.main)
    docs.pull(title("2"), "bob", {PAGE_PATH: WRONG_PAGE})
    sync()
    assert (current_findings(), sorted(Run.objects.values_list("failure", flat=True))) == ([], ["", "config"])


def test_an_events_source_repository_is_followed(github, docs, start, sync):
    library = github.repo("teapot/library")
    library.main = library.git.commit({"python/paddle/__init__.py": "def pour_(mugs): ...\n"}, library.main)
    start("--set=source=teapot/library")
    pull = docs.pull(title("1"), "ann", {PAGE_PATH: GOOD_PAGE})
    sync()
    assert current_findings() == [(PAGE_PATH, 6, "api-drift")]
    library.git.commit({"python/paddle/__init__.py": "def pour_(cups): ...\n"}, library.main)
    docs.push(pull, {PAGE_PATH: GOOD_PAGE + "\nMore.\n"})
    sync()
    assert (current_findings(), Run.objects.current().get().failure) == ([], "")


def test_the_page_shows_what_to_write_and_counts_style_apart(docs, start, sync, client):
    start()
    docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE + "\n倒2杯。\n\n倒3杯。\n"})
    sync()
    page = client.get("/events/tea/pulls/teapot/docs/101/").text
    assert "<code>.. py:function:: paddle.pour_(cups)</code>" in page
    assert "2 style notes" in page
    assert "warning" not in page


def test_a_source_that_cannot_be_fetched_holds_up_no_other_check(github, docs, start, sync, client):
    library = github.repo("teapot/library")
    start("--set=source=teapot/library")
    docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE})
    aside = library.git.folder.rename(library.git.folder.with_suffix(".aside"))
    sync()
    assert current_findings() == [(PAGE_PATH, 6, "signature-name")]
    assert "source could not be fetched" in client.get("/events/tea/queue/").text
    aside.rename(library.git.folder)
    sync()
    assert Run.objects.get().failure == ""


def test_a_private_source_is_not_quoted_where_another_event_would_show_it(github, docs, start, sync):
    library = github.repo("teapot/library", private=True)
    library.git.commit({"paddle/__init__.py": "def pour_(secret): ...\n"}, library.main)
    start("--set=source=teapot/library")
    start(slug="public", issue=2)
    docs.pull(title("1"), "ann", {PAGE_PATH: GOOD_PAGE})
    sync()
    assert (current_findings(), Run.objects.get().pages) == ([], 1)
