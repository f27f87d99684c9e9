import pytest

from tests.lint.pages import API, api_page, api_pages, api_path, overview

OVERVIEW = f"{API}/Overview_cn.rst"


def faults(findings):
    return [found[1:] for found in findings if found.rule != "page-template"]


def test_an_in_place_page_that_keeps_its_siblings_signature(folder):
    wrong = api_page("cast_", signed="cast")
    assert faults(folder.lint({api_path("cast_"): wrong})) == [(6, "signature-name", "error")]
    assert folder.lint({}, "--profile=none") == []
    assert folder.fixed(api_path("cast_"), wrong) == api_page("cast_")


def test_another_module_may_be_an_alias(folder):
    page = api_page("pour", signed="tea.pour")
    assert faults(folder.lint({api_path("pour"): page})) == [(6, "signature-name", "warning")]


def test_a_copied_page_is_told_of_each_name_and_a_misnamed_file_of_its_name(folder):
    assert faults(folder.lint({api_path("puor"): api_page("pour")})) == [(3, "title-mismatch", "error")]
    assert api_path("pour") in folder.run.findings[0]["message"]
    found = faults(folder.lint(api_pages("pour"), api_path("puor")))
    assert {rule for _, rule, _ in found} == {"label-wrong", "title-mismatch", "signature-name"}


def test_a_wrong_label_stays_while_other_pages_use_it(folder):
    page = api_page("pour_").replace("paddle_pour_:", "old:")
    assert folder.fixed(api_path("pour_"), page) == api_page("pour_")
    folder.write({"docs/a.rst": ":ref:`cn_api_old`\n"})
    assert folder.fixed(api_path("pour_"), page) == page


def test_a_tree_from_before_the_label_rule_is_not_held_to_it(folder):
    pages = api_pages(*(f"pour{number}" for number in range(30)))
    assert (
        faults(folder.lint({path: page.replace("api_paddle", "old") for path, page in pages.items()})) == []
    )


def test_editions_are_built_apart(folder):
    files = api_pages("pour") | {"docs/a_en.rst": ".. _english:\n\n:ref:`api_paddle_pour`\n"}
    assert faults(folder.lint(files | {"docs/a_cn.rst": ":ref:`english`\n"})) == [
        (1, "ref-unresolved", "error")
    ]


def parameters(signature, *entries):
    body = "\n参数\n::::\n\n" + "".join(f"    - {entry}\n" for entry in entries)
    return api_page("Pot", signature, body + "\n形状\n::::\n\n    - **input** (int) - 输入。\n", kind="class")


A, B = "**a** (int) - 甲。", "**b** (int) - 乙。"


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (parameters("a, b", A, B), []),
        (parameters("a, b", "**a**, **b** (int) - 两个。"), []),
        (parameters("a, *args, **kw", A, "**\\*args** (int) - 更多。", B), []),
        (parameters("a", A + "\n\n      - **fast** (str) - 一种取值。"), []),
        (parameters("a=1e-3", "**a** (float，可选) - 默认值为 ``0.001``。"), []),
        (parameters("a=None", "**a** (str，可选) - 默认值为 'x'。"), []),
        (parameters("a=1", "**a** (float|list[str]，可选) - 默认为 1 或 2。"), []),
        (parameters("a", A, B), [(6, "param-list", "error")]),
        (parameters("a, b", A), [(11, "param-list", "warning")]),
        (parameters("a, c", A, B), [(12, "param-list", "error")]),
        (parameters("b, a", A, B), [(12, "param-list", "warning")]),
        (parameters("a=1", "**a** (int) - 可选值有 1。"), [(11, "param-optional", "warning")]),
        (parameters("a", "**a** (int，可选) - 甲。"), [(11, "param-optional", "warning")]),
        (parameters("a='x'", "**a** (str，可选) - 默认值：“y”。"), [(11, "param-default", "warning")]),
        (parameters("a=False", "**a** (str，可选) - 甲。"), [(11, "param-type", "warning")]),
    ],
)
def test_parameter_lists(folder, page, expected):
    assert faults(folder.lint({api_path("Pot"): page})) == expected


@pytest.mark.parametrize(
    "entry",
    [
        "a (list[int, str]): -1 是甲",
        "**a**（list[int, str], optional）：-1 是甲。",
        "**a** (可选|list[int, str]) - -1 是甲。",
    ],
)
def test_an_entry_is_rewritten_with_nothing_lost(folder, entry):
    fixed = folder.fixed(api_path("Pot"), parameters("a=None", entry))
    assert fixed == parameters("a=None", "**a** (list[int, str]，可选) - -1 是甲。")


@pytest.mark.parametrize("separator", [": ", " ", " - "])
@pytest.mark.parametrize("description", [":math:`a` 是甲。", "--fast 是甲。", "-1 是甲。"])
def test_a_description_keeps_its_first_mark(folder, separator, description):
    fixed = folder.fixed(api_path("Pot"), parameters("a", f"**a** (int){separator}{description}"))
    assert (fixed, folder.run.findings) == (parameters("a", f"**a** (int) - {description}"), [])


def test_a_method_in_a_heading_has_its_own_list(folder):
    page = parameters("a", A) + "\ntilt(angle)\n'''''''''''\n\n**参数**\n\n    - **angel** (int) - 角度。\n"
    assert faults(folder.lint({api_path("Pot"): page})) == [(23, "param-list", "error")]


def test_an_in_place_page_is_compared_with_its_twin(folder):
    files = {api_path("pour"): api_page("pour", "x, y, out=None"), **api_pages("fill")}
    files[api_path("pour_")] = api_page("pour_", "x", "\n见 :ref:`cn_api_paddle_fill`。\n")
    assert faults(folder.lint(files)) == [(6, "param-list", "warning"), (8, "ref-mismatch", "warning")]


@pytest.mark.parametrize(
    "line", ["COPY-FROM paddle.pour_", "COPY-FROM：Paddle.pour_", "COPY_FROM: paddle.pour_"]
)
def test_a_copy_line_is_mended(folder, line):
    fixed = folder.fixed(api_path("pour_"), api_page("pour_", body=f"\n{line}\n"))
    assert fixed == api_page("pour_", body="\nCOPY-FROM: paddle.pour_\n")
    assert folder.run.findings == []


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


def test_a_jinja_template_among_the_objects_pages_is_skipped(folder):
    assert folder.lint({api_path("cast"): api_page("cast") + "\n{% if x %}\n"}) == []


def test_a_markdown_page_of_an_object_is_not_given_a_label_of_another_markup(folder):
    profile = (
        '[tool.docathon.profile]\npackage = "teapot"\npage = "reference/{name}.md"\nlabel = "api_{name}"\n'
    )
    folder.write({"pyproject.toml": profile})
    assert folder.fixed("reference/pour.md", "(old)=\n# fill").startswith("(old)=\n# fill")
