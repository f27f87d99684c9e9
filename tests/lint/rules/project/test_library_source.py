import pytest

from tests.lint.pages import api_page, api_path

SOURCE = {
    "python/paddle/__init__.py": (
        "raise SystemExit('never run')\nfrom .tea import pour, Kettle\nfrom .more import *\n"
        "from .compiled import boil\nfrom .loop import spin\nfrom . import tea\nbrew = tea.pour\n"
    ),
    "python/paddle/tea/__init__.py": "from .pour import pour\nfrom .kettle import Kettle\n",
    "python/paddle/tea/pour.py": '''
def pour(cups: int, speed=1e-3, *, loud: bool = False):
    """Pours.

    .. code-block:: python
        :name: slow-pour

        >>> pour(1)
    """
''',
    "python/paddle/tea/kettle.py": (
        "from ..more import Vessel\nclass Kettle(Vessel):\n"
        "    def tilt(self, angle):\n        'No example.'\n"
    ),
    "python/paddle/more.py": "class Vessel:\n    def __init__(self, size): ...\ndef wrap(*args, **kw): ...\n",
    "python/paddle/loop.py": "from paddle import spin\n",
    "python/paddle/broken.py": "def (\n",
    "python/test/copy/paddle/__init__.py": "",
}


@pytest.fixture
def against_source(folder, library):
    def lint(page, name="pour"):
        found = folder.lint({api_path(name): page}, f"--source={library.write(SOURCE)}")
        return [finding[2:] for finding in found if finding.rule != "page-template"]

    return lint


@pytest.mark.parametrize(
    ("name", "parameters", "kind", "expected"),
    [
        ("pour", "cups, speed=0.001, *, loud=False", "function", []),
        ("brew", "cups, speed=0.001, loud=False", "function", []),
        ("Kettle", "size", "class", []),
        ("wrap", "anything", "function", []),
        ("pour", "cups, loud=False, speed=0.001", "function", [("api-drift", "warning")]),
        ("pour", "cups, speed=2, loud=False", "function", [("api-drift", "warning")]),
        ("Kettle", "volume", "class", [("api-drift", "warning")]),
        ("Kettle", "size", "function", [("object-type", "error")]),
        ("tea.steep", "", "function", [("api-drift", "warning")]),
        ("boil", "", "function", [("source-unknown", "style")]),
        ("spin", "", "function", [("source-unknown", "style")]),
        ("broken.mend", "", "function", [("source-unknown", "style")]),
    ],
)
def test_signatures(against_source, name, parameters, kind, expected):
    assert against_source(api_page(name, parameters, kind=kind), name) == expected


POUR = api_page("pour", "cups, speed=0.001, loud=False")


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("paddle.pour", []),
        ("paddle.pour:slow-pour", []),
        ("paddle.pour:fast", [("copy-from-target", "error")]),
        ("paddle.tea.pour", [("copy-from-target", "style")]),
        ("paddle.Kettle.pour", [("copy-from-target", "warning")]),
        ("paddle.boil.pour", [("source-unknown", "style")]),
    ],
)
def test_copied_examples(against_source, target, expected):
    assert against_source(f"{POUR}\nCOPY-FROM: {target}\n") == expected


def test_a_type_that_the_annotation_rules_out(against_source):
    page = api_page("pour", "cups, **rest", "\n**参数**\n\n- **cups** (str) - 杯数。\n")
    assert against_source(page) == [("param-type", "warning")]


def test_any_sphinx_page_is_compared_and_a_changed_source_is_read_again(folder, library):
    page = {"a.rst": ".. currentmodule:: teapot\n\n.. function:: pour(cups)\n"}
    source = f"--source={library.write({'teapot/__init__.py': 'def pour(cups): ...'}) / 'teapot'}"
    assert folder.lint(page, source) == []
    library.write({"teapot/__init__.py": "def pour(mugs): ..."})
    assert folder.lint(page, source) == [("a.rst", 3, "api-drift", "warning")]
