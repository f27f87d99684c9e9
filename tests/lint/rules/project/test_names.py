from tests.lint.findings import faults
from tests.lint.pages import api_page, api_pages, api_path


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


def test_an_in_place_page_is_compared_with_its_twin(folder):
    files = {api_path("pour"): api_page("pour", "x, y, out=None"), **api_pages("fill")}
    files[api_path("pour_")] = api_page("pour_", "x", "\n见 :ref:`cn_api_paddle_fill`。\n")
    assert faults(folder.lint(files)) == [(6, "param-list", "warning"), (8, "ref-mismatch", "warning")]


def test_a_markdown_page_of_an_object_is_not_given_a_label_of_another_markup(folder):
    profile = (
        '[tool.docathon.profile]\npackage = "teapot"\npage = "reference/{name}.md"\nlabel = "api_{name}"\n'
    )
    folder.write({"pyproject.toml": profile})
    assert folder.fixed("reference/pour.md", "(old)=\n# fill").startswith("(old)=\n# fill")
