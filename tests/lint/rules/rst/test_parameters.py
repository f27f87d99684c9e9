import pytest

from tests.lint.findings import faults
from tests.lint.pages import api_page, api_path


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
