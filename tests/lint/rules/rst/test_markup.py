import pytest


@pytest.mark.parametrize(
    ("text", "line", "rule", "severity"),
    [
        ("One\ntwo\nSet ``size to zero.\n", 3, "inline-markup", "error"),
        ("把``size``设为零。\n", 1, "inline-markup", "error"),
        ("把 ``a``设为 ``b`` 。\n", 1, "inline-markup", "error"),
        ("见 :ref:kettle 一节。\n", 1, "inline-markup", "error"),
        ("Takes *args too.\n", 1, "inline-markup", "warning"),
        ("See `the pot <https://example.org>` first.\n", 1, "inline-markup", "error"),
        ("See [the pot](https://example.org).\n", 1, "inline-markup", "warning"),
        ("See kettle_.\n", 1, "inline-markup", "error"),
        ("See `the kettle`_.\n", 1, "ref-unresolved", "error"),
        ("It is |x| long.\n", 1, "inline-markup", "warning"),
        ("Tea\u2028time\n\n``open\n", 3, "inline-markup", "error"),
        (".. py:class:: Pot(size)\n   :no-index:\n\n   Holds ``tea.\n", 4, "inline-markup", "error"),
        ("+-----+\n| a   |\n+-----+\n| ``b |\n+-----+\n", 4, "inline-markup", "error"),
        ('.. csv-table::\n\n   a, b\n   c, "d\n   ``e"\n', 5, "inline-markup", "error"),
        (".. list-table::\n\n   * - a\n   * - ``b\n", 4, "inline-markup", "error"),
        ("One\ntwo\n   three\n", 3, "block-layout", "error"),
        ("- One\n  two\n     three\n", 3, "block-layout", "error"),
        (".. note::\nHot.\n\n", 1, "block-layout", "error"),
        (".. code-block:: python\n   pour(1, 2)\n", 1, "block-layout", "error"),
        ("- Modes:\n  - slow\n  - fast\n", 2, "block-layout", "warning"),
        ("- **a** (int) - The first,\n    and more.\n", 2, "block-layout", "warning"),
        ("**Returns**\nThe tea.\n", 2, "block-layout", "warning"),
        ("\u3000\u3000- 茶\n", 1, "block-layout", "warning"),
        ("泡茶\n\n::::\n\n正文\n", 3, "heading-underline", "warning"),
        ("A\n==\n\nB\n--\n\nC\n==\n\nD\n~~\n", 10, "heading-underline", "error"),
        (".. image::\n", 1, "directive-syntax", "error"),
        (".. image:: https://example.org/a.png\n   :widht: 3\n", 1, "directive-syntax", "error"),
        (".. code-blok:: python\n\n   pour()\n", 1, "directive-syntax", "warning"),
        ("Tea\n\n.. note: hot\n   and wet\n\nMore\n", 3, "directive-syntax", "warning"),
        (
            '.. csv-table::\n   :header: a, b\n\n   "c", "d"\n   "e", "f", "g"\n',
            5,
            "directive-syntax",
            "error",
        ),
        ('.. csv-table::\n\n   "a", "b"\n   "c" "d"\n', 4, "directive-syntax", "error"),
        (".. py:function:: pour(cups speed)\n", 1, "signature-syntax", "error"),
        (".. py:function:: pour(cups, speed=)\n", 1, "signature-syntax", "error"),
        (".. py:function:: pour(cups, cups)\n", 1, "signature-syntax", "error"),
        (".. function:: pour(a)\n              pour(a, 'b)\n", 2, "signature-syntax", "error"),
    ],
)
def test_a_fault_is_found_on_its_line(folder, text, line, rule, severity):
    assert folder.lint({"a.rst": text})[0] == ("a.rst", line, rule, severity)


@pytest.mark.parametrize(
    "text",
    [
        "把 ``size``，``cups``。和\\ ``speed``\\ 设为 `零`。\n",
        "It is 2**3 or 4**5, a * b, or the mark '`' or \\`.\n",
        "The :doc: role, and :literal:`:kbd:`x`` too.\n",
        "Code::\n\n   ``open *args\n\n.. math::\n\n   a``b\n\n.. ``comment\n",
        ".. TODO: write this\n\n.. note that it is hot\n",
        ".. tabs::\n\n   .. _inner: https://example.org\n\nSee inner_ and :issue:`1`.\n",
        "Tea\n===\n\nSee Tea_, [1]_, [#n]_, [CIT]_ and |release|.\n\n.. [1] One.\n.. [#n] Two.\n",
        ".. py:method:: tilt()\nTilts it.\n",
        ".. code-block:: python\n   :caption: Tea\n\n   pour(*cups)\n",
        ".. py:function:: pour(a[, b[, c]], *, d: dict[str, int] = {}, e=<object at 0x1>, **f) -> None\n",
        ".. py:function:: pour(a, /, \\*args, \\\n   b='，', ...)\n\n.. py:class:: Pot\n",
        ".. py:function:: pour(a,\n   b=(1, 2))\n",
        "A\n==\n\n.. only:: html\n\n   B\n   ^^\n\nC\n--\n",
        "A term\n   Its definition.\n",
        "|ci| |br|\n\n.. |ci| image:: https://example.org/a.svg\n   :target: a\n"
        ".. |br| raw:: html\n\n   <br>\n",
        ".. code-block is not used here\n\n... rst-class is handy\n",
        ".. default-domain:: c\n\n.. function:: int pour(char *cups)\n",
        "{% block methods %}\n.. automethod:: __init__\n{% endblock %}\n",
    ],
)
def test_what_sphinx_renders_well_is_no_fault(folder, text):
    assert folder.lint({"a.rst": text}) == []


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("把``size``设为 `零 `了。\n", "把 ``size`` 设为 `零` 了。\n"),
        ("- **size**(int) 和 **cups **\n", "- **size** (int) 和 **cups**\n"),
        ("记:math:`S`是和 ：math：`T`。\n", "记 :math:`S` 是和 :math:`T`。\n"),
        ("See `pot<https://example.org>`_.\n", "See `pot <https://example.org>`_.\n"),
        ("pour_\n-----\n", "pour\\_\n------\n"),
        ("=====\n泡茶方法\n=====\n", "========\n泡茶方法\n========\n"),
        ("泡茶\n==\n", "泡茶\n====\n"),
        ("Tea\n.. _pot: https://example.org\n", "Tea\n\n.. _pot: https://example.org\n"),
        ("- a\nTea\n---\n", "- a\n\nTea\n---\n"),
        ("..note:: Hot.\n", ".. note:: Hot.\n"),
        (".. note:\n\n   Hot.\n", ".. note::\n\n   Hot.\n"),
        (".. _壶：https://example.org\n", ".. _壶: https://example.org\n"),
        (".. __tea:\n\nTea\n---\n", ".. _tea:\n\nTea\n---\n"),
        (".. py:class:: class Pot(a，b=“c”):\n", '.. py:class:: Pot(a, b="c")\n'),
        ("Tea \n\n\n\n\nand\tmore\n\n\n", "Tea\n\nand     more\n"),
        ("Tea", "Tea\n"),
        ("Two ``int``s and ``a``or b.\n", "Two ``int``\\ s and ``a`` or b.\n"),
        (".. py:function:: join(a='，'，b=1)\n", ".. py:function:: join(a='，', b=1)\n"),
        ("\ufeff把``a``设为 \r\n\r\n零", "\ufeff把 ``a`` 设为\r\n\r\n零\r\n"),
        ("One \r\nTwo \nThree \r\n", "One\r\nTwo\nThree\r\n"),
    ],
)
def test_fixes(folder, text, fixed):
    assert folder.fixed("a.rst", text) == fixed


@pytest.mark.parametrize(
    "text",
    [
        "把``a``和``b 了。\n",
        "Call with **kwargs or **options.\n",
        "Use `foo' and `bar' quotes.\n",
        "See :pr`1849` here.\n",
        ".. contents: keep these in order\n",
        "+---------+\n| 把``a`` |\n+---------+\n",
        "+------------+---+\n| Long title | b |\n| -----      | c |\n+------------+---+\n",
        "=======  =\n把``a``  b\n\nc        d\n=======  =\n",
    ],
)
def test_no_fix_where_it_is_a_guess_or_would_shift_a_table(folder, text):
    assert folder.fixed("a.rst", text) == text
    assert folder.run.findings
