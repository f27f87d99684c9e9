"""A small event from creation to frozen results, with no command but the one that starts the site."""

import re

from playwright.sync_api import expect

from tests.support.factories import GOOD_PAGE, PAGE_PATH, WRONG_PAGE
from tests.support.fake_github import merge


def test_from_a_scan_to_frozen_results(browser, site, github):
    docs = github.repo("teapot/docs")
    docs.main = docs.git.commit({PAGE_PATH: WRONG_PAGE, "docs/guide.rst": ".. image:: gone.png\n"}, docs.main)
    page = browser.new_page(timezone_id="America/New_York")
    site.serve()
    page.goto(site.admin_link())

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def follow(name):
        page.get_by_role("link", name=re.compile(rf"^{name}[ 0-9]*$")).click()

    follow("New event")
    follow("From a scan")
    page.get_by_label("Repository of the docs").fill("teapot/docs")
    press("Scan")
    expect(page.get_by_text("2 tasks found")).to_be_visible()
    page.get_by_label("Title prefix").fill("Tea Docs")
    press("Import")

    follow("Tasks")
    page.get_by_label("No.1").check()
    page.get_by_label("Change").select_option("difficulty")
    page.get_by_label("New value").fill("hard")
    press("Apply to selected")
    follow("Add a task")
    page.get_by_label("Title").fill("Write a welcome page")
    press("Save")
    page.get_by_label("Person").fill("bob")
    page.get_by_label("Reason").first.fill("Asked in the chat")
    press("Assign")
    expect(page.get_by_text("Asked in the chat")).to_be_visible()

    docs.main = docs.git.commit({PAGE_PATH: GOOD_PAGE}, docs.main)
    merge(docs.pull("[Docathon][Tea Dosc No.1]", "ann"))
    follow("Settings")
    page.get_by_label("Time zone").select_option("Asia/Shanghai")
    page.get_by_label("Deadline").fill("2999-03-01T20:00")
    page.get_by_label("Instructions").fill("Be **kind**.")
    press("Save")  # which also makes the next poll due
    expect(page.get_by_text("Mar 1, 2999, 7:00 AM")).to_be_visible()

    follow("Needs attention")
    press("Link to No.1")
    follow("Progress")
    expect(page.get_by_text("1 of 3 done")).to_be_visible()
    follow("Results")
    press("Close the event")
    expect(page.get_by_text("Final results")).to_be_visible()
    with page.expect_download() as download:
        follow("CSV")
    assert f"1,ann,10,1,{PAGE_PATH},teapot/docs#101,Hard: 10,10" in download.value.path().read_text()
    follow("ann")
    expect(page.get_by_text("10 points")).to_be_visible()
