from argparse import Namespace

from tests.support.factories import make_person, title
from tests.support.fake_github import close_issue, merge
from tracker.commands import report
from tracker.models import Event
from tracker.queries.report import report_of

ROWS = [
    "[ ] Kettles",
    "[ ] Saucers",
    "[x] Spoons",
    "[ ] Strainers",
    "[ ] Teacups",
    "[ ] Trays (@eve)",
    "[ ] Urns",
]
LIST = "".join(f"- {row}\n" for row in ROWS)


def sections():
    return {
        section.name: [(row.task.title if row.task else "", row.text) for row in section.rows]
        for section in report_of(Event.objects.get())
    }


def test_the_report_of_a_list(docs, start, sync, capsys):
    merge(docs.pull(title(2), "ann"))
    merge(docs.pull(title(3), "ann"))
    docs.comment(1, "bob", "/claim 4", at="2025-02-01")
    docs.comment(1, "cat", "/claim 5", at="2025-02-01")
    docs.pull(title(5), "dan")
    docs.comment(1, "fay", "/claim 99", at="2025-02-01")
    start(body=LIST)
    docs.comment(1, "gus", "/claim 7")
    sync()
    assert sections() == {
        "free": [("Kettles", "")],
        "unticked": [("Saucers", "ann (#101)")],
        "silent": [
            ("Strainers", "bob, last heard from on 2025-02-01"),
            ("Trays", "eve is in the list, but has not commented"),
        ],
        "collisions": [("Teacups", "cat, dan (#103)")],
        "unsure": [("", "fay tried to claim No.99, which this event does not have.")],
    }
    assert "Done, but not ticked: 1\n  2  Saucers  ann (#101)" in capsys.readouterr().out
    sync()
    assert "Really free" not in capsys.readouterr().out
    report.run(Namespace(slug="tea"))
    assert "Really free: 1\n  1  Kettles" in capsys.readouterr().out


def test_the_report_of_a_label(docs, start_label, sync):
    docs.task(1, "Kettles", "sprint")
    close_issue(docs.task(2, "Saucers", "sprint"))
    docs.task(3, "Spoons", "sprint", assignees=["bob"], at="2025-02-01")
    merge(docs.pull("Describe both", "ann", body="Fixes #1, fixes #2"))
    start_label()
    sync()
    assert sections()["unticked"] == [("Kettles", "ann (#101)")]
    assert sections()["silent"] == [("Spoons", "bob, last heard from on 2025-02-01")]


def test_only_organizers_see_the_report(start, client, organize):
    event = start(body=LIST)
    client.force_login(make_person("ann").user)
    assert client.get("/events/tea/report/").status_code == 403
    organize(event)
    assert "GitHub is still being read" in client.get("/events/tea/report/").text
