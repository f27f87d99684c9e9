import json
import re

import pytest
from jsonschema import Draft202012Validator

from tests.support.factories import PAGE_PATH, WRONG_PAGE, statuses, title
from tests.support.fake_github import close, merge
from tracker.jobs.runner import perform
from tracker.models import Delivery, Job
from tracker.sync.doctor import run_checks


def due():
    return sorted(Job.objects.due().values_list("kind", flat=True))


@pytest.mark.parametrize("as_form", [False, True])
def test_a_delivery_is_only_a_cue_to_look(docs, github, start, sync, deliver, as_form):
    event = start()
    sync()
    github.seen.clear()
    docs.comment(1, "ann", "/claim 1")
    lie = docs.payload(issue=docs.issues[1], comment={"body": "/claim 2"})
    assert [deliver(lie, "issue_comment", as_form=as_form) for _ in range(2)] == [202, 202]
    assert (github.seen, due()) == ([], ["comments"])
    perform(Job.objects.due().get())
    assert statuses(event) == {"1": "claimed"}


def test_a_signature_is_required(db, deliver, client, github, settings):
    assert deliver({}, "ping", secret="wrong") == client.post("/webhooks/github/", {}).status_code == 403
    assert client.post("/webhooks/github/", headers={"X-Hub-Signature-256": "é"}).status_code == 403
    assert (deliver([], "ping"), deliver({"repository": {"id": "x"}}, "issues"), deliver({}, "ping")) == (
        400,
        400,
        202,
    )
    settings.WEBHOOK_SECRET = ""
    assert (deliver({}, "ping", secret=""), Delivery.objects.count()) == (403, 1)


def test_an_event_hides_as_soon_as_its_repository_is_said_to_be_private(docs, start, deliver, client):
    start()
    docs.private = True
    deliver(docs.payload(), "repository")
    assert client.get("/events/tea/").status_code == 404


def test_recorded_payloads(octokit, docs, start, sync, deliver):
    expected = {
        "issues": "comments",
        "pull_request": "pulls",
        "pull_request_review": "pulls",
        "repository": "pulls",
    }
    start()
    sync()
    for kind in json.loads((octokit / "webhooks-examples/api.github.com/index.json").read_text()):
        for payload in kind["examples"]:
            payload.get("repository", {})["id"] = docs.id
            if isinstance(payload.get("issue"), dict):
                payload["issue"]["number"] = 1
            Job.objects.all().delete()
            assert deliver(payload, kind["name"]) == 202
            assert kind["name"] not in expected or expected[kind["name"]] in due(), payload["action"]


def as_json_schema(node):
    """OpenAPI 3.0 has its own way to allow null."""
    if isinstance(node, list):
        return list(map(as_json_schema, node))
    if not isinstance(node, dict):
        return node
    plain = {key: as_json_schema(value) for key, value in node.items()}
    return {"anyOf": [{"type": "null"}, plain]} if node.get("nullable") is True else plain


@pytest.mark.publishes
def test_the_fake_and_our_writes_follow_githubs_description(
    octokit, app, docs, github, start, sync, unpaced, monkeypatch
):
    exchanges = []
    github.observe = lambda *exchange: exchanges.append(exchange)
    start("--set=publish=true", body="- [ ] pour @eve\n- [ ] steep")
    docs.comment(1, "ann", "/claim 2, 99")
    pull = docs.pull(title("1"), "bob", {PAGE_PATH: WRONG_PAGE})
    github.user("eve")
    github.after_write = lambda path: "statuses" in path and (502, {}, {})
    sync(1)
    github.after_write = lambda path: None
    docs.push(pull, {"other.txt": ""})
    sync()
    docs.comment(101, "stranger", "Why?")
    close(docs.pull(title("2"), "cat"))
    sync()
    merge(pull)
    sync()
    monkeypatch.setattr("tracker.sync.doctor.WORKER_SECONDS", 0)
    run_checks()

    description = json.loads((octokit / "openapi/generated/api.github.com.json").read_text())
    schemas = description["components"]["schemas"]
    for name in ("pull-request", "pull-request-simple"):  # GitHub sends null for a deleted fork.
        schemas[name]["properties"]["head"]["properties"]["repo"]["nullable"] = True
    components, checked = {"components": {"schemas": as_json_schema(schemas)}}, set()
    described = (each for each in exchanges if each[3] < 300 and each[1] != "/api/graphql")
    for method, path, given, status, answer in described:
        fitting = (
            each for each in description["paths"] if re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", each), path)
        )
        template = min(fitting, key=lambda each: each.count("{"))
        operation = description["paths"][template][method.lower()]
        for value, place in [
            (answer, operation["responses"][str(status)]),
            (given, operation.get("requestBody")),
        ]:
            if value is not None:
                schema = as_json_schema(place["content"]["application/json"]["schema"])
                Draft202012Validator(schema | components).validate(value)
        checked.add((method, template))
    assert len(checked) >= 21
