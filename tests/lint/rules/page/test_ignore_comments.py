def test_rules_can_be_turned_off_for_a_folder_a_page_a_block_or_a_line(folder):
    files = {"pyproject.toml": '[tool.docathon]\nexclude = ["old/"]\n', "old/a.rst": "``x\n"}
    files["page.rst"] = "``x\n\n.. docathon: ignore-page\n"
    files["block.rst"] = ".. docathon: ignore inline-markup\n\n.. note::\n\n   ``x \n\n``y\n"
    files["quoted.rst"] = "``x\n\n::\n\n   .. docathon: ignore-page\n"
    files["line.md"] = (
        "[a](a.md) <!-- docathon: ignore ref-unresolved -->\n[b](b.md) `<!-- docathon: ignore -->`\n"
    )
    assert [found[:3] for found in folder.lint(files)] == [
        ("block.rst", 5, "whitespace"),
        ("block.rst", 7, "inline-markup"),
        ("line.md", 2, "ref-unresolved"),
        ("quoted.rst", 1, "inline-markup"),
    ]
