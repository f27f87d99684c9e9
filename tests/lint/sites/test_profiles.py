from tests.lint.findings import faults
from tests.lint.pages import api_page, api_pages, api_path


def test_editions_are_built_apart(folder):
    files = api_pages("pour") | {"docs/a_en.rst": ".. _english:\n\n:ref:`api_paddle_pour`\n"}
    assert faults(folder.lint(files | {"docs/a_cn.rst": ":ref:`english`\n"})) == [
        (1, "ref-unresolved", "error")
    ]


def test_a_jinja_template_among_the_objects_pages_is_skipped(folder):
    assert folder.lint({api_path("cast"): api_page("cast") + "\n{% if x %}\n"}) == []
