import lxml.html
import pytest

from tests.support.factories import HOSTILE_PAGES, PNG, title

PAGE = "/events/tea/pulls/teapot/docs/101/"


@pytest.fixture
def shown(docs, start, sync, client):
    def page(files, before=None):
        start()
        docs.main = docs.git.commit(before or {}, docs.main)
        docs.pull(title("1"), "ann", files)
        sync()
        return lxml.html.fromstring(client.get(PAGE).text)

    return page


def texts(page, selector):
    return [" ".join(node.text_content().split()) for node in page.xpath(selector)]


def test_sphinx_and_markdown_pages_are_rendered(shown):
    rst = (
        "pour\n----\n\n.. py:function:: teapot.pour(cups)\n\n   See :ref:`lid <a>`, :func:`b` and "
        ":math:`x^2`.\n\n"
        ".. note:: Hot.\n\n.. code-block:: python\n   :caption: Tea\n\n   pour(2)\n\n"
        ".. csv-table::\n\n   c, d\n\n"
        ".. tabs::\n\n   Unknown.\n\nCOPY-FROM: teapot.pour_\n"
    )
    page = shown({"a.rst": rst, "b.md": "---\nt: 1\n---\n# Lid\n\n| e |\n|-|\n| f |\n"})
    within = "//div[@class='preview']//"
    assert texts(page, f"{within}pre") == [
        "teapot.pour(cups)",
        "pour(2)",
        ".. tabs:: Unknown.",
        "COPY-FROM: teapot.pour_",
    ]
    assert texts(page, f"{within}p[starts-with(@class, 'h')]") == ["pour", "Lid"]
    assert texts(page, f"{within}td") == ["c", "d", "f"]
    assert texts(page, f"{within}span[@class='reference'] | {within}msup") == ["lid", "x 2"]


def test_findings_stand_on_their_lines_also_in_a_page_that_was_not_changed(shown):
    filler = "".join(f"Line {number}.\n\n" for number in range(20))
    page = shown(
        {"a.rst": filler + "``open\n", "lid.rst": None},
        before={"a.rst": filler, "lid.rst": ".. _lid:\n", "b.rst": filler + ":ref:`lid`\n"},
    )
    above = "//div[contains(@class, 'finding ')]/preceding-sibling::div[1]/code"
    assert texts(page, above) == ["``open", ":ref:`lid`"]
    assert texts(page, "//section/h3/span") == ["Modified", "Not changed, but affected", "Removed"]
    assert texts(page, "//*[contains(@class, 'fresh')]") == ["``open"]
    assert "Line 3." not in "".join(texts(page, "//div[@class='diff']"))


def test_nothing_runs_or_loads_but_the_commits_own_pictures(shown, client, docs):
    page = shown(HOSTILE_PAGES)
    inside = page.xpath("//div[@class='preview']//*")
    assert {node.tag for node in inside} <= {"div", "p", "a", "span", "img", "pre", "figure"}
    attributes = {(name, value) for node in inside for name, value in node.attrib.items()}
    assert {name for name, _ in attributes} == {"class", "href", "rel", "src", "alt"}
    assert {value.partition("//")[0] for name, value in attributes if name == "href"} == {"https:"}
    answers = [client.get(PAGE + value) for name, value in attributes if name == "src"]
    assert sorted((answer.status_code, answer.content == PNG) for answer in answers) == [
        (200, True),
        (404, False),
    ]
    assert "root:" not in page.text_content()


def test_a_private_events_pictures_are_private(shown, client, docs, sync):
    [address] = shown({"a.md": "![a](a.png)\n", "a.png": PNG}).xpath("//div[@class='preview']//img/@src")
    assert client.get(PAGE + address)["Content-Type"] == "image/png"
    docs.private = True
    sync()
    assert (client.get(PAGE + address).status_code, client.get(PAGE).status_code) == (404, 404)


def test_a_page_that_cannot_be_rendered_keeps_its_diff_and_spares_the_others(shown):
    page = shown({"a.rst": "- " * 400 + "x\n", "b.rst": "Tea.\n"})
    assert texts(page, "//div[@class='preview']") == ["This page could not be rendered.", "Tea."]
    assert len(page.xpath("//div[@class='line added']")) == 2
