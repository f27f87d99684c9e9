import pytest

from tests.lint.findings import without_paths

GUIDE = '# Set-up, fast!\n\n## 泡 茶\n\n## Use\n\n## Use\n\n<a name="old"></a>\n\n## Lid {#top-lid}\n'


def test_markdown_links_that_work(folder):
    page = (
        "---\ntitle: a\n---\n# Here\n\n[a](b%20c.md#set-up-fast) [b](<b c.md#泡-茶>) [c](./b%20c.md#use-1)\n"
        "[d](#here) [e](b%20c.md#old) [f](b%20c.md#top-lid) [g](img/)\n"
        "[h](../../issues) [i](mailto:a@example.org) [j](/b%20c.md)\n"
        "![k](img/a.png?raw=true) `[l](gone.md)`  \n[m](pour-tea) [n](teapot.pour)\n\n"
        '<!-- <img src="gone.png"> -->\n\n```\n[o](gone.md) \n```\n\n(pour-tea)=\n'
    )
    assert folder.lint({"a.md": page, "b c.md": GUIDE, "img/a.png": ""}) == []


def test_markdown_faults(folder):
    page = (
        "See\n[a](gone.md) and\n[b](b.md#use-2), [c][named]\n\n| a |\n|---|\n| ![d](gone.png) |\n\n"
        '<p>\n<img alt="e" src="gone.svg">\n</p>\n\n{ref}`gone`\n\n[named]: lost.md\n\n```python\npour()\n'
    )
    assert without_paths(folder.lint({"a.md": page, "b.md": GUIDE})) == [
        (2, "ref-unresolved", "error"),
        (3, "ref-unresolved", "error"),
        (7, "image-missing", "error"),
        (10, "image-missing", "error"),
        (13, "ref-unresolved", "error"),
        (15, "ref-unresolved", "error"),
        (17, "block-layout", "error"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```{note}\nSee\n[a](gone.md).\n```\n", [(3, "ref-unresolved", "error")]),
        ("!!! note\n\n    [a](gone.md)\n", [(3, "ref-unresolved", "error")]),
        ("```py\na\n\nText.\n\n```py\nb\n```\n", [(1, "block-layout", "warning")]),
        ("## Café\n\n<h2>Lid <b>up</b></h2>\n\n[a](#cafe) [b](#lid-up) $c[i](x.md)$\n", []),
        (">" * 500 + " [a](gone.md)\n", [(1, "page-unreadable", "error")]),
    ],
)
def test_markdown_as_site_generators_extend_it(folder, text, expected):
    assert without_paths(folder.lint({"a.md": text})) == expected


def test_each_of_two_like_ignore_comments_in_a_paragraph_counts(folder):
    assert folder.lint({"a.md": "[a](b.md) <!-- docathon: ignore ref-unresolved -->\n" * 2}) == []
