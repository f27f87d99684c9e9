import subprocess
import sys

import pytest
from playwright.sync_api import expect

PARAMETERS = """
[parameters]
slug = "sample-inplace"
"""


@pytest.mark.slow
def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(any_site):
    any_site.serve("--sample")
    token = any_site.run("token", "local:admin").strip()
    for config in ("", PARAMETERS):
        (any_site.folder / "schemathesis.toml").write_text(config)
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{any_site.url}/api/v1/openapi.json"]
        command += [
            "--checks=not_a_server_error,response_schema_conformance",
            "--phases=examples,coverage,fuzzing",
        ]
        command += ["--max-examples=15", "--seed=1", f"--header=Authorization: Bearer {token}", "--no-color"]
        result = subprocess.run(command, cwd=any_site.folder, capture_output=True, text=True)
        assert (result.returncode, "Tested: 23" in result.stdout) == (0, True), result.stdout[-4000:]


def test_a_token_is_made_on_the_site_and_the_reference_loads_from_our_own_files(browser, site):
    page, complaints, hosts = browser.new_page(), [], set()
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on(
        "request",
        lambda request: hosts.add(request.url.partition("/static")[0].partition("/a")[0].rstrip("/")),
    )
    site.serve()
    page.goto(site.admin_link())
    page.get_by_role("link", name="admin local").click()
    page.get_by_label("What is this token for?").fill("My script")
    page.get_by_role("button", name="Create a token").click()
    headers = {"Authorization": f"Bearer {page.locator('.copy code').inner_text()}"}
    assert page.request.get(f"{site.url}/api/v1/events", headers=headers).status == 200
    page.get_by_role("button", name="Revoke").click()
    assert page.request.get(f"{site.url}/api/v1/events", headers=headers).status == 401
    page.get_by_role("link", name="API reference").click()
    page.get_by_text("List Tasks").click()
    expect(page.get_by_text("Returns the tasks in order of id.")).to_be_visible()
    assert (complaints, hosts) == ([], {site.url})
