import pytest

from tests.lint.findings import faults
from tests.lint.pages import API, api_pages, api_path, overview

OVERVIEW = f"{API}/Overview_cn.rst"
TABLES = {"Maths": "add cos sin", "Shapes": "cast fold tile", "MathsInPlace": "add_ cos_ sin_"}
TABLES |= {"ShapesInPlace": "fold_ tile_"}
PAGES = api_pages(*" ".join(TABLES.values()).split(), "nn.relu") | {OVERVIEW: overview(**TABLES)}


@pytest.mark.parametrize(
    ("table", "rows", "says"),
    [
        ("ShapesInPlace", "cast_ fold_ tile_", None),
        ("MathsInPlace", "add_ cast_ cos_ sin_", "Move its row to “ShapesInPlace”"),
        ("Shapes", "cast cast_ fold tile", "Move its row to “ShapesInPlace”"),
        ("MathsInPlace", "add_ bend cos_ sin_", "unlike every other row"),
        ("Maths", "add cos nn.relu sin", "unlike every other row"),
        ("Maths", "add cos sin bend", "alphabetical order"),
        ("Maths", "add bend cos sin", None),
    ],
)
def test_where_a_new_row_goes(change, run, table, rows, says):
    change(PAGES, {OVERVIEW: overview(**TABLES | {table: rows}), **api_pages("cast_", "bend")}, OVERVIEW)
    assert [says in finding["message"] for finding in run.findings] == [True] * bool(says)


def test_a_new_page_belongs_in_an_overview_if_its_package_has_one(change):
    found = change(PAGES, api_pages("bend_", "signal.hum_"))
    assert found == [(api_path("bend_"), 1, "overview-missing", "warning")]


def test_a_new_section_belongs_in_the_contents(folder):
    sections = "".join(f"\n.. _{name}:\n\n{name}\n::::\n" for name in ("one", "two"))
    page = f".. _top:\n\nTop\n---\n\n- :ref:`One <one>`\n{sections}"
    assert faults(folder.lint({OVERVIEW: page}, "--profile=paddle")) == [(6, "overview-missing", "warning")]
