import pytest

CHINESE = {"pyproject.toml": '[tool.docathon]\nenable = ["cjk-spacing", "punctuation"]\n'}


@pytest.mark.parametrize(
    ("path", "text", "fixed"),
    [
        ("a.rst", "用法API\n=======\n", "用法 API\n========\n"),
        (
            "a.rst",
            "见 `NN相关 <https://example.org/a中>`_ 和 **2杯**。\n",
            "见 `NN 相关 <https://example.org/a中>`_ 和 **2 杯**。\n",
        ),
        ("a.rst", "形状 [N,高] 的 Tensor, 见 1.5 和 a.b.\n", "形状 [N,高] 的 Tensor，见 1.5 和 a.b.\n"),
        (
            "a.rst",
            "``a中`` 和 img/a中.png 如下::\n\n   a中,文\n",
            "``a中`` 和 img/a中.png 如下::\n\n   a中,文\n",
        ),
        (
            "a.md",
            "- 倒2杯 `a中`,见[图1](https://example.org/a中)\n",
            "- 倒 2 杯 `a中`，见[图 1](https://example.org/a中)\n",
        ),
        ("a.rst", "安装pip\n========\n\n见 `安装pip`_。\n", None),
        ("a.md", "中&nbsp;文 [装pip] `a\n中b`\n\n(标a)=\n\n$$\n中a,好\n$$\n", None),
        ("a.md", "倒2杯 <!-- dochooks: skip-line -->\n", "倒2杯 <!-- dochooks: skip-line -->\n"),
    ],
)
def test_chinese_style_spares_code_and_addresses(folder, path, text, fixed):
    folder.write(CHINESE)
    assert folder.fixed(path, text) == (fixed or text)


def test_chinese_style_is_off_by_default(folder):
    assert folder.lint({"a.rst": "倒2杯,再加水.\n"}) == []
