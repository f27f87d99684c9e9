import json
import subprocess

from playwright.sync_api import expect

from tests.support.factories import HOSTILE_PAGES, table, title

MODELS = {
    7152: (
        "[Docathon][Add Inplace CN Doc No. 8、28-30]",
        "its signature names paddle.cast.",
        "paddle.cast(x, dtype)",
    ),
    7268: ("[Docathon][Add Inplace CN Doc No.8]", "will be shown as plain text", "paddle.cast_(x, dtype)"),
    6308: (
        "[Docathon][Fix COPY-FROM No.1、2、3]",
        "its signature has paddle.device.cuda.Event",
        "class paddle.text.Conll05st()",
    ),
    3292: ("Add custom op api doc", "verbose is documented as str", "paddle.utils.cpp_extension.load(name"),
}


def serve_models(corpus, docs):
    bundle = corpus / "lint/paddle-docs.bundle"
    subprocess.run(
        ["git", "-C", docs.git.folder, "fetch", "-q", bundle, "refs/heads/pull/*:refs/pull/*"], check=True
    )
    for number, (pull_title, _, _) in MODELS.items():
        head, base = (
            {"sha": docs.git.git("rev-parse", f"refs/pull/{number}{parent}")} for parent in ("", "^")
        )
        docs.pull(pull_title, f"writer-{number}", number=number, at="2025-04-19", head=head, base=base)


def import_real_event(corpus, site, docs, name, *options):
    real = json.loads((corpus / f"events/{name}.json").read_text())
    rows = "".join(f"| {task['number']} | `{task['title']}` | `{task['path']}` |\n" for task in real["tasks"])
    issue = docs.issue(real["issue"], f"| No. | Task | Path |\n|-|-|-|\n{rows}", real["title"])
    site.run("import", issue, f"--event={name}", f"--prefix={real['prefix']}", *options)


def test_the_model_pull_requests_are_shown_and_one_is_triaged_by_keyboard(corpus, browser, site, github):
    docs = github.repo("PaddlePaddle/docs")
    serve_models(corpus, docs)
    import_real_event(corpus, site, docs, "7090", "--set=paths=doc/paddle/api")
    import_real_event(corpus, site, docs, "6300")
    page = browser.new_context().new_page()
    site.serve()
    page.goto(site.admin_link())

    for number, (_, finding, rendered) in MODELS.items():
        page.goto(f"{site.url}/events/{6300 if number == 6308 else 7090}/queue/")
        page.locator(".submission", has_text=f"docs#{number}").locator("[data-row]").click()
        expect(page.locator(".diff .finding", has_text=finding)).to_be_visible()
        expect(page.locator(".preview .signature", has_text=rendered)).to_be_visible()
    page.goto(f"{site.url}/events/6300/pulls/PaddlePaddle/docs/6308/")
    expect(
        page.get_by_text(
            "The title names No.1、3, but this pull request does not change docs/api/paddle/device/cuda/"
        )
    ).to_be_visible()

    page.goto(f"{site.url}/events/7090/queue/?author=writer-7268")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.get_by_text("#7152 by writer-7152 is also open for No.8.")).to_be_visible()
    page.keyboard.press("t")
    expect(page.get_by_text("Reviewer: local:admin")).to_be_visible()
    page.keyboard.press("d")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Why does it not apply?").first).to_be_focused()
    page.keyboard.type("I took the liberty to mend it")
    page.keyboard.press("Enter")
    expect(page.locator(".finding.dismissed")).to_contain_text("I took the liberty to mend it")
    expect(page.locator(".wait")).to_contain_text("Ready for review")
    with page.context.expect_page() as opened:
        page.keyboard.press("o")
    expect(opened.value).to_have_url(f"{github.url}/PaddlePaddle/docs/pull/7268")

    page.goto(page.url.partition("?")[0])
    page.keyboard.press("j")
    expect(page.get_by_role("heading", level=2)).to_have_text(MODELS[3292][0])


def test_a_hostile_page_runs_and_loads_nothing_even_without_the_content_security_policy(
    browser, site, github
):
    docs = github.repo("teapot/docs")
    pages = {
        path: text.replace("https://remote.example", github.url) if isinstance(text, str) else text
        for path, text in HOSTILE_PAGES.items()
    }
    docs.pull(title("1"), "ann", pages)
    site.run("import", docs.issue(1, table(1)), "--event=tea", "--prefix=Tea Docs")
    site.run("sync")
    site.serve()
    page, requested = browser.new_page(bypass_csp=True), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{site.url}/events/tea/pulls/teapot/docs/101/", wait_until="networkidle")
    for link in page.locator(".preview a", has_text="click").all():
        link.click()
    assert page.evaluate("window.ran") is None
    assert [url for url in requested if not url.startswith(site.url)] == []
    assert page.locator(".preview img").evaluate_all("all => all.filter(img => img.naturalWidth).length") == 2


def test_an_update_disturbs_neither_typing_nor_the_place_in_the_queue(browser, site, github):
    docs = github.repo("teapot/docs")
    pull = docs.pull(title("1"), "ann", {"a.rst": "``open\n"})
    docs.pull(title("2"), "bob")
    site.run("import", docs.issue(1, table(2)), "--event=tea", "--prefix=Tea Docs")
    site.run("sync")
    context = browser.new_context()
    page, queue = context.new_page(), context.new_page()
    site.serve()
    page.goto(site.admin_link())
    page.goto(f"{site.url}/events/tea/pulls/teapot/docs/101/")
    page.get_by_text("Dismiss this finding").click()
    page.get_by_label("Why does it not apply?").fill("Half a thought")
    queue.goto(f"{site.url}/events/tea/queue/")
    queue.keyboard.press("j")

    docs.push(pull, {"a.rst": "``open\n\n``again\n"})
    site.run("sync")
    expect(page.get_by_text("Newer results are available")).to_be_visible()
    expect(page.get_by_label("Why does it not apply?")).to_have_value("Half a thought")
    expect(queue.get_by_text("2 errors")).to_be_visible()
    expect(queue.get_by_role("link", name=title("2"))).to_be_focused()
