from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.factories import claim, make_event, make_local, make_person, people_on
from tests.support.pulls import FINDING, open_pull
from tests.support.repos import GitRepo
from tracker.actions import job_queue
from tracker.actions.accounts import issue_token
from tracker.actions.github.runs import RunResult, store_run
from tracker.exports.documents import as_json
from tracker.jobs.kinds import JobKind
from tracker.jobs.runner import perform
from tracker.models import ApiToken, Delivery, Finding, Job, Person, Preview
from tracker.rate_limits import CHANGES_PER_MINUTE

pytestmark = pytest.mark.django_db


@pytest.fixture
def event():
    return make_event(repositories=["o/r"])


@pytest.fixture
def call(client):
    def request(method, path, person=None, /, **body):
        headers = {"Authorization": f"Bearer {issue_token(person=person)}"} if person else {}
        more = {"data": body, "content_type": "application/json"} if body else {}
        return getattr(client, method)(f"/api/v1/events/tea{path}", headers=headers, **more)

    return request


def test_claiming_listing_and_releasing(event, call):
    ann, bob = make_person("ann"), make_person("bob")
    assert call("post", "/claims", ann, tasks="1、3-4").json()["claimed"] == ["1", "3", "4"]
    taken = call("post", "/claims", bob, tasks="1")
    assert (taken.status_code, taken.json()["code"], taken.json()["refused"][0]["message"]) == (
        409,
        "task_taken",
        "Already taken by ann.",
    )
    assert call("delete", "/claims/3", ann).status_code == 204
    assert [each["task"] for each in call("get", "/claims?login=ANN").json()["items"]] == ["1", "4"]
    page = call("get", "/tasks?status=claimed&limit=1&offset=1").json()
    assert page == {"count": 2, "items": [as_json(event)["tasks"][3]]}
    assert [each["verb"] for each in call("get", "/activity?task=3").json()["items"]] == [
        "released",
        "claimed",
    ]
    assert call("get", "/progress").json()["statuses"]["claimed"] == 2
    assert not ApiToken.objects.filter(digest__startswith="docathon_").exists()


def test_a_pull_request_has_its_findings(event, call):
    store_run(open_pull(event, 1, "1"), RunResult(pages=1, findings=[FINDING]))
    pull = call("get", "/pulls/o/r/1").json()
    assert (pull["turn"], pull["checked"], [each["rule"] for each in pull["findings"]]) == (
        "author",
        True,
        [FINDING["rule"]],
    )
    assert [call("get", f"/queue?turn={turn}").json()["count"] for turn in ("author", "merge")] == [1, 0]


def test_an_organizer_adds_changes_and_withdraws_a_task(event, call):
    root = make_local("root", is_administrator=True)
    made = call("post", "/tasks", root, title="Steep", track="Green", paths=["docs/steep.rst"])
    assert (made.status_code, made.json()) == (201, as_json(event)["tasks"][-1])
    changed = call("patch", "/tasks/21", root, track=None, reviewer="@eve").json()
    assert changed == made.json() | {
        "id": "21",
        "track": None,
        "reviewer": "eve",
        "paths": ["docs/steep.rst"],
    }
    assert call("patch", "/tasks/21", root, withdrawn=True).json()["status"] == "withdrawn"
    call("patch", "/tasks/21", root, withdrawn=True, title="Steep longer")
    verbs = [each["verb"] for each in call("get", "/activity?task=21").json()["items"]]
    assert verbs == ["edited", "withdrawn", "edited", "added"]
    refused = [
        call("post", "/tasks", root, id="3", title="Again"),
        call("patch", "/tasks/1", root, url="javascript:alert(1)"),
        call("patch", "/tasks/1", root, title=None),
        call("patch", "/tasks/1", root, status="done"),
    ]
    assert [each.json()["code"] for each in refused] == ["repeated_id", "invalid", "invalid", "invalid"]


def test_a_ruling_is_made_listed_and_undone(event, call):
    root = make_local("root", is_administrator=True)
    made = call("post", "/rulings", root, do="assign", tasks="1-2", person="ann", reason="Asked").json()
    assert (people_on(event), call("get", "/rulings").json()["items"]) == (
        {"1": ["ann"], "2": ["ann"]},
        made[::-1],
    )
    call("post", "/rulings", root, do="undo", ruling=made[0]["id"], reason="A slip")
    refused = call("post", "/rulings", root, do="release", tasks="2-3", person="ann", reason="Away")
    assert (refused.json()["code"], people_on(event)) == ("not_held", {"2": ["ann"]})
    assert (
        call("post", "/rulings", root, do="status", tasks="2", reason="Why").json()["code"]
        == "unknown_ruling"
    )


def test_credit_is_read_back_and_a_misnamed_field_is_refused(event, call):
    root, done = make_local("root", is_administrator=True), {"do": "status", "status": "done", "tasks": "1"}
    assert call("post", "/rulings", root, **done, login="ann", reason="By mail").status_code == 422
    assert call("post", "/rulings", root, **done, person="ann", reason="By mail").json()[0]["shares"] == {
        "ann": 100
    }


@pytest.mark.parametrize("shares", ["ann 1000", "ann 70 30", "ann 50, ann 1", "70 ann", "ann -5", "ann 33.3"])
def test_a_slip_in_the_shares_makes_up_nobody(event, call, shares):
    root = make_local("root", is_administrator=True)
    call("post", "/rulings", root, do="status", status="done", tasks="1", reason="By mail")
    answer = call("post", "/rulings", root, do="credit", tasks="1", shares=shares, reason="Together").json()
    assert (answer["code"], Person.objects.count()) == ("bad_shares", 1)


def test_restoring_what_a_ruling_withdrew_undoes_the_ruling_and_logs_it(event, call):
    root = make_local("root", is_administrator=True)
    call("post", "/rulings", root, do="status", status="withdrawn", tasks="1", reason="Not needed")
    assert call("patch", "/tasks/1", root, withdrawn=False).json()["status"] == "open"
    latest = call("get", "/activity", root).json()["items"][0]
    assert (latest["verb"], latest["organizer"]) == ("undone", "local:root")
    assert call("get", "/rulings", root).json()["count"] == 0


def test_a_reviewer_takes_a_pull_request_and_dismisses_a_finding(event, call):
    store_run(open_pull(event, 1, "1"), RunResult(pages=1, findings=[FINDING]))
    eve = make_person("eve")
    event.memberships.create(person=eve, role="reviewer")
    dismissal = f"/pulls/o/r/1/dismissals/{call('get', '/pulls/o/r/1').json()['findings'][0]['fingerprint']}"
    assert call("put", "/pulls/o/r/1/reviewer", eve, login="stranger").json()["code"] == "no_reviewer"
    call("put", "/pulls/o/r/1/reviewer", eve, login="EVE")
    call("put", dismissal, eve, reason="It is meant")
    [pull] = call("get", "/pulls?author=writer-1&state=open").json()["items"]
    assert (pull["reviewer"], pull["turn"]) == ("eve", "reviewer")
    call("delete", dismissal, eve)
    assert call("get", "/pulls/o/r/1").json()["turn"] == "author"


def test_every_error_has_a_stable_code(event, call, client):
    ann, root = make_person("ann"), make_local("root", is_administrator=True)
    headers = {"Authorization": f"Bearer {issue_token(person=ann)}"}
    answers = [
        client.post("/api/v1/events/tea/claims", "{", "application/json", headers=headers),
        client.get("/api/v1/events", headers={"Authorization": "Bearer guess"}),
        call("patch", "", ann, title="Mine"),
        call("get", "/tasks/99"),
        call("patch", "", root, claims="some"),
        call("post", "/claims", ann, tasks="9-2"),
        call("get", "/tasks?limit=0"),
        call("get", "/tasks?mine=true"),
        call("put", ""),
    ]
    assert [(each.status_code, each.json()["code"]) for each in answers] == [
        (400, "bad_request"),
        (401, "unauthorized"),
        (403, "forbidden"),
        (404, "not_found"),
        (409, "bad_setting"),
        (409, "unreadable"),
        (422, "invalid"),
        (401, "unauthorized"),
        (405, "method_not_allowed"),
    ]


def test_the_rate_limit_is_for_each_person(event, call, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    ann = make_person("ann")
    for _ in range(CHANGES_PER_MINUTE):
        claim(event, ann, "1")
    assert call("post", "/claims", ann, tasks="2").status_code == 429
    assert call("post", "/claims", make_person("bob"), tasks="2").status_code == 200
    time_machine.shift(timedelta(minutes=1))
    assert call("post", "/claims", ann, tasks="3").status_code == 200


def test_metrics(event, client):
    token = issue_token(person=make_local("root", is_administrator=True))
    client.get("/events/tea/")
    text = client.get("/metrics", headers={"Authorization": f"Bearer {token}"}).text
    assert 'docathon_jobs_due{kind="pulls"} 1.0' in text
    assert 'docathon_request_seconds_count{status="200",view="board"}' in text


def test_old_deliveries_previews_and_mirrors_are_pruned(event, time_machine, settings, tmp_path):
    preview = {"path": "a.rst", "change": "added", "rows": [], "html": ""}
    store_run(open_pull(event, 1, "1"), RunResult(findings=[FINDING], previews=[preview]))
    Delivery.objects.create(name="ping")
    settings.DATA_DIR, mirror = tmp_path, GitRepo(tmp_path / "mirrors/1.git").folder
    for days, left in [(6, (1, 1, True)), (9, (0, 1, False)), (90, (0, 0, False))]:
        time_machine.move_to(timezone.now() + timedelta(days=days))
        job_queue.request(JobKind.PRUNE, [0])
        perform(Job.objects.get(kind="prune"))
        assert (Delivery.objects.count(), Preview.objects.count(), mirror.exists()) == left
    assert Finding.objects.exists()
