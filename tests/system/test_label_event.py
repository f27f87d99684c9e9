"""An event with one issue for each task, from the label's address to the results, through a merge bot."""

import re
import time

import pytest
import requests
from playwright.sync_api import expect

from tests.support.fake_github import SECRET, close, close_issue, label, signed


@pytest.mark.publishes
def test_from_a_label_to_results(browser, site, github):
    docs, guides = github.repo("teapot/docs"), github.repo("teapot/guides")
    docs.task(1, "Announcing the Teapot Docathon", "docathon 2027")
    docs.task(2, "Describe kettles", "docathon 2027", "advanced", body="Write **docs/kettles.md**.")
    docs.task(3, "Describe cups", "docathon 2027", "easy")
    guides.task(2, "Describe pots", "docathon 2027", "medium", assignees=["bob"], at="2025-02-01")
    site.environment["DOCATHON_WEBHOOK_SECRET"] = SECRET
    site.serve()
    page = browser.new_page()
    page.set_default_timeout(30_000)
    page.goto(site.admin_link())

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def follow(name):
        page.get_by_role("link", name=re.compile(rf"^{name}[ 0-9]*$")).first.click()

    def sees(text):
        expect(page.get_by_text(text).first).to_be_visible(timeout=30_000)

    def deliver(name, **about):
        body, headers = signed(docs.payload(**about), name)
        requests.post(f"{site.url}/webhooks/github/", body, headers=headers).raise_for_status()

    follow("New event")
    page.get_by_label("Tracking issue or label").fill("https://github.com/teapot/docs/labels/docathon%202027")
    press("Preview")
    sees("2 tasks found")
    sees("looks like an announcement")
    page.get_by_label("Repositories").fill("teapot/docs, teapot/guides")
    press("Update the preview")
    sees("3 tasks found")
    press("Import")
    sees("bob, last heard from on 2025-02-01")
    expect(page.get_by_text("GitHub is still being read")).to_be_hidden(timeout=30_000)
    assert github.writes == []

    follow("Preview publishing")
    press("Turn it on")
    follow("Board")
    time.sleep(1)  # GitHub's times are whole seconds, and only later comments are answered.
    docs.comment(2, "ann", "/assigntome")
    deliver("issue_comment", issue=docs.issues[2])
    expect(page.get_by_role("row", name="Describe kettles")).to_contain_text("ann", timeout=30_000)
    follow("Describe kettles")
    expect(page.locator(".preview strong")).to_have_text("docs/kettles.md")

    pull = docs.pull("Write about kettles", "ann", {"docs/kettles.md": "# Kettles\n"}, body="Fixes #2")
    deliver("pull_request", pull_request=pull)
    sees("Write about kettles")
    deadline = time.monotonic() + 30
    while not docs.assignees(2) and time.monotonic() < deadline:
        time.sleep(0.2)
    assert docs.assignees(2) == ["ann"]

    message = f"Write about kettles (#{pull['number']})\n\nFixes #2\nApproved by: a maintainer"
    close(pull, commit=docs.commit(message, {"docs/kettles.md": "# Kettles\n"}))
    label(pull, "Merged")
    close_issue(docs.issues[2])
    close_issue(docs.issues[3], "not_planned")
    deliver("pull_request", pull_request=pull)
    deliver("issues", issue=docs.issues[2])
    sees("Hard: 10")
    follow("Progress")
    sees("1 of 2 done")
    follow("Results")
    press("Close the event")
    sees("Final results")
    expect(page.get_by_role("listitem").filter(has_text="ann")).to_contain_text("10 points")
