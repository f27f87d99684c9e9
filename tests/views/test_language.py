import ast
import re
from pathlib import Path

import polib
import pytest
from django.utils.translation import template

from tests.support.factories import make_event

ROOT = Path(__file__).parents[2]
CALLS = {
    "_": 0,
    "gettext": 0,
    "gettext_noop": 0,
    "ngettext": 0,
    "ngettext_lazy": 0,
    "pgettext": 1,
    "pgettext_lazy": 1,
    "gettext_lazy": 0,
}


def marked_strings():
    for file in [*ROOT.glob("docathon/**/*.py"), *ROOT.glob("tracker/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in CALLS:
                yield getattr(node.args[CALLS[node.func.id]], "value", None)
    for file in ROOT.glob("templates/**/*.html"):
        calls = template.templatize(file.read_text())
        after_call = r"""(?:pgettext\(u?'[^']*', |(?<!p)gettext\(|\b_\()u?('(?:\\.|[^'])*'|"(?:\\.|[^"])*")"""
        yield from map(ast.literal_eval, re.findall(after_call, calls))


def test_every_marked_string_has_its_chinese_with_the_same_placeholders():
    catalog = polib.pofile(ROOT / "locale/zh_Hans/LC_MESSAGES/django.po")
    assert {text for text in marked_strings() if isinstance(text, str)} == {
        entry.msgid for entry in catalog.translated_entries()
    }
    for entry in catalog:
        chinese = entry.msgstr or entry.msgstr_plural[0]
        assert set(re.findall(r"%\(\w+\)\w", chinese)) == set(re.findall(r"%\(\w+\)\w", entry.msgid)), (
            entry.msgid
        )


@pytest.mark.django_db
def test_the_language_follows_the_browser_until_one_is_chosen(client):
    make_event()
    chinese = {"Accept-Language": "zh-CN,zh;q=0.9"}
    assert "teapot.brew_1 · Open" in client.get("/events/tea/").text
    assert "teapot.brew_1 · 可认领" in client.get("/events/tea/", headers=chinese).text
    client.get("/language/en/")
    assert "teapot.brew_1 · Open" in client.get("/events/tea/", headers=chinese).text
