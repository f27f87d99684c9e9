"""No form acts twice, and every form gets its answer."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from playwright.sync_api import expect

from tests.support.crowd import holders
from tests.support.factories import table


@pytest.fixture
def served(site):
    (site.folder / "list.md").write_text(table(5))
    site.run("import", "list.md", "--event=tea")
    site.serve()
    return site


@pytest.fixture
def board(served, browser):
    page = browser.new_page()
    page.goto(served.admin_link())
    page.goto(f"{served.url}/events/tea/")
    return page


def post_twice(session, url, form):
    session.get(url)
    form = form | {"csrfmiddlewaretoken": session.cookies["csrftoken"]}
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda _: requests.post(url, form, cookies=session.cookies), range(2)))


def test_signing_up_twice_at_once_makes_one_account_and_signs_in(served):
    form = {"username": "ann", "password1": "a long password", "password2": "a long password"}
    answers = post_twice(requests.Session(), f"{served.url}/accounts/signup/", form)
    assert ["Sign out" in answer.text for answer in answers] == [True, True]


def test_a_form_that_is_sent_twice_at_once_acts_once(served):
    (admin := requests.Session()).get(served.admin_link())
    post_twice(admin, f"{served.url}/events/tea/tasks/new/", {"title": "Rinse"})
    post_twice(admin, f"{served.url}/account/", {"name": "My script"})
    assert (
        len(served.export("tea")["tasks"]),
        admin.get(f"{served.url}/account/").text.count("My script"),
    ) == (6, 1)


def test_a_double_click_on_claim_does_not_release(board, served):
    button = board.locator("#act-1")
    button.hover()
    for count in (1, 2):
        board.mouse.down(click_count=count)
        board.mouse.up(click_count=count)
        expect(button).to_have_text("Release")
    board.locator("#act-2").click()
    expect(board.locator("#act-2")).to_have_text("Release")
    assert holders(served, "tea")["1"] == ["local:admin"]


def test_two_quick_claims_both_get_an_answer(board):
    board.evaluate("for (const n of [1, 2, 3]) document.getElementById(`act-${n}`).click()")
    for number in (1, 2, 3):
        expect(board.get_by_text(f"Task {number} is yours")).to_be_visible()


def test_a_failure_stays_on_show_until_the_next_try(board):
    board.route("**/claim/", lambda route: route.fulfill(status=500), times=1)
    board.locator("#act-1").click()
    for _ in range(2):
        with board.expect_response("**/?version=*"):
            pass
    expect(board.get_by_text("That action failed")).to_be_visible()
    board.locator("#act-1").click()
    expect(board.get_by_text("Task 1 is yours")).to_be_visible()
    expect(board.get_by_text("That action failed")).to_be_hidden()


def test_assigning_a_held_task_asks_first(board, served):
    board.locator("#act-1").click()
    expect(board.locator("#act-1")).to_have_text("Release")
    board.goto(f"{served.url}/events/tea/tasks/1/")
    board.get_by_label("Person").fill("bob")
    board.get_by_label("Reason").first.fill("Agreed")
    board.get_by_role("button", name="Assign").click()
    expect(board.get_by_text("1 claim will be released: local:admin (No.1).")).to_be_visible()
    board.get_by_role("button", name="Confirm").click()
    expect(board.get_by_text("Task assigned")).to_be_visible()
    assert (board.url, holders(served, "tea")["1"]) == (f"{served.url}/events/tea/tasks/1/", ["bob"])
