import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.factories import PAGE_PATH, WRONG_PAGE
from tests.support.fake_github import merge
from tests.support.services import eventually

ISSUE = """\
| 序号 | API | 认领人/状态/PR |
|---|---|---|
| 1 | paddle.pour\\_ | |
| 2 | paddle.steep\\_ | @bob |

Title your pull request `[Docathon][Tea Docs No.xx]`.
"""

expect.set_options(timeout=30_000)

AXE_RULES = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}


def test_the_whole_path(browser, site, github):
    docs = github.repo("teapot/docs")
    issue = docs.issue(1, ISSUE, "Tea time")
    site.environment |= {"DOCATHON_GITHUB_CLIENT_ID": "id", "DOCATHON_GITHUB_CLIENT_SECRET": "secret"}
    organizer, contributor = browser.new_page(), browser.new_page()
    complaints = []
    for page in (organizer, contributor):
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))

    site.serve()
    organizer.goto(site.admin_link())
    organizer.get_by_role("link", name="New event").click()
    organizer.get_by_label("Tracking issue").fill(issue)
    organizer.get_by_role("button", name="Preview").click()
    expect(organizer.get_by_label("Title prefix")).to_have_value("Tea Docs")
    organizer.get_by_role("button", name="Import", exact=True).click()
    organizer.get_by_role("link", name="Open the board").click()
    expect(organizer.get_by_text("Last synced with GitHub")).to_be_visible()

    def poll_now():
        """Saving the settings makes the worker's next poll due, which spares the test a minute's wait."""
        organizer.goto(f"{site.url}/events/tea-docs/settings/")
        organizer.get_by_role("button", name="Save").click()

    github.signing_in = "ann"
    contributor.goto(f"{site.url}/events/tea-docs/")
    contributor.get_by_role("link", name="Sign in to claim").click()
    contributor.get_by_role("button", name="Sign in with GitHub").click()
    contributor.get_by_label("One or more task numbers").fill("2")
    contributor.keyboard.press("Enter")
    expect(contributor.get_by_text("Already taken by bob.")).to_contain_text("Still available: 1.")
    contributor.get_by_role("button", name="Claim 1").click()
    expect(organizer.get_by_role("row", name="paddle.pour_")).to_contain_text("ann")

    contributor.get_by_role("link", name="paddle.pour_", exact=True).click()
    pull_title, path = contributor.locator(".copy code").all_inner_texts()
    assert path == PAGE_PATH
    pull = docs.pull(pull_title, "ann", {path: WRONG_PAGE})
    poll_now()
    expect(contributor.get_by_text("Fix 1 error in #101")).to_be_visible()
    organizer.get_by_role("link", name=re.compile("^Queue")).click()
    organizer.get_by_role("link", name=pull_title).click()
    expect(organizer.get_by_text("its signature names paddle.pour.")).to_be_visible()

    merge(pull)
    poll_now()
    expect(contributor.get_by_text("Done. Thank you!")).to_be_visible()
    organizer.get_by_role("link", name="Board").click()
    expect(organizer.get_by_text("1 of 2 done")).to_be_visible()
    assert complaints == []


@pytest.mark.parametrize("scripts", [True, False])
def test_signing_up_filtering_and_claiming_with_and_without_scripts(browser, site, scripts):
    site.serve("--sample")
    page = browser.new_page(java_script_enabled=scripts)
    page.goto(f"{site.url}/events/sample-inplace/")
    page.get_by_role("link", name="Sign in to claim").click()
    page.get_by_role("link", name="Create a local account").click()
    for field, text in {
        "username": "ann",
        "password1": "steep it well",
        "password2": "steep it well",
    }.items():
        page.fill(f"[name={field}]", text)
    page.get_by_role("button", name="Create the account").click()

    page.get_by_role("searchbox").fill("logical")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(3)
    page.get_by_role("button", name="Claim 31").click()
    page.get_by_role("button", name="Release 31").click()
    expect(page.get_by_text("You released task 31.")).to_be_visible()
    expect(page.locator("tbody tr")).to_have_count(3)


def test_a_claim_far_down_the_table_keeps_its_place(browser, site):
    page = browser.new_page()
    site.serve("--sample")
    page.goto(site.admin_link())
    page.goto(f"{site.url}/events/sample-inplace/")
    page.get_by_role("button", name="Claim 12").click()
    release = page.get_by_role("button", name="Release 12")
    expect(release).to_be_focused()
    page.wait_for_timeout(300)
    expect(release).to_be_in_viewport(timeout=1)


@pytest.mark.parametrize(
    ("scheme", "locale", "width"), [("light", "en", 1280), ("dark", "zh-CN", 360), ("light", "en", 360)]
)
@pytest.mark.slow
def test_pages_pass_axe_and_fit_the_screen(browser, site, github, scheme, locale, width):
    page = browser.new_page(color_scheme=scheme, locale=locale, viewport={"width": width, "height": 800})
    site.serve("--sample")
    page.goto(site.admin_link())
    site.run("import", github.repo("teapot/docs").issue(1, ISSUE), "--event=tea")
    event = "events/sample-inplace"
    for path in (
        "",
        event,
        f"{event}/tasks/5",
        f"{event}/queue",
        f"{event}/pulls/sample/docs/7137",
        f"{event}/pulls/sample/docs/7146",
        f"{event}/progress",
        f"{event}/results",
        f"{event}/activity",
        f"{event}/attention",
        f"{event}/tasks",
        f"{event}/tasks/5/edit",
        f"{event}/merge",
        "contributors/sample-writer-1",
        "events/tea/publishing",
        f"{event}/tasks/new",
        "notices",
        "account",
        "account/delete",
        "doctor",
        "sample/delete",
        "events/new/?from=copy",
        "events/new/?from=scan",
        "queue",
        f"{event}/settings",
        "events/new",
        "people",
        "none",
    ):
        page.goto(f"{site.url}/{path}")
        assert (results := Axe().run(page, options=AXE_RULES)).violations_count == 0, (
            f"{path}: {results.generate_report()}"
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_an_update_takes_away_neither_the_focus_nor_what_is_typed(browser, site):
    page, event = browser.new_page(), "events/sample-inplace"
    site.serve("--sample")
    page.goto(site.admin_link())
    headers = {"Authorization": f"Bearer {site.run('token', 'ann').strip()}"}

    def claim_elsewhere(number):
        page.request.post(f"{site.url}/api/v1/{event}/claims", data={"tasks": number}, headers=headers)

    page.goto(f"{site.url}/{event}/")
    (link := page.locator("tbody").get_by_role("link", name="paddle.pow_")).focus()
    claim_elsewhere("7")
    expect(page.get_by_role("button", name="Claim 7", exact=True)).to_have_count(0)
    expect(link).to_be_focused()

    page.goto(f"{site.url}/{event}/?status=open")
    page.get_by_role("button", name="Claim 9").press("Enter")
    expect(page.get_by_role("button", name="Claim 12")).to_be_focused()

    page.goto(f"{site.url}/{event}/tasks/41/")
    form = page.locator("form:has([name=pull])")
    form.locator("[name=pull]").fill("#99999")
    form.locator("[name=reason]").fill("By mail")
    page.keyboard.press("Enter")
    expect(page.get_by_text("#99999 was not found")).to_be_visible()
    expect(form.locator("[name=reason]")).to_have_value("By mail")
    form.locator("[name=pull]").fill("#7137")
    page.keyboard.press("Enter")
    page.locator("summary", has_text="Undo").click()
    page.locator(".undo [name=reason]").fill("A slip")
    page.keyboard.press("Tab")
    claim_elsewhere("42")
    page.wait_for_timeout(4000)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Correction undone")).to_be_visible()


def test_a_late_update_does_not_undo_a_filter(browser, site):
    page = browser.new_page()
    site.serve("--sample")
    page.goto(f"{site.url}/events/sample-inplace/")
    polls = []
    page.route(re.compile(r"version=\d+$"), lambda route: polls.append(route), times=1)
    headers = {"Authorization": f"Bearer {site.run('token', 'ann').strip()}"}
    page.request.post(f"{site.url}/api/v1/events/sample-inplace/claims", data={"tasks": "7"}, headers=headers)
    eventually(lambda: page.wait_for_timeout(50) or polls)
    [route] = polls
    late_answer = route.fetch()
    page.get_by_role("searchbox").fill("logical")
    expect(page.locator("tbody tr")).to_have_count(3)
    with page.expect_response(re.compile(r"version=\d+$")):
        route.fulfill(response=late_answer)
    page.wait_for_timeout(300)
    assert ("<tr" in late_answer.text(), page.locator("tbody tr").count()) == (True, 3)
