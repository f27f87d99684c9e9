def test_one_habit_is_one_finding_whose_fix_mends_every_line(folder):
    text = "\n".join(f"- 形状为`{size}`。\n" for size in range(6))
    assert folder.lint({"a.rst": text}) == [("a.rst", 1, "inline-markup", "error")]
    [finding] = folder.run.findings
    assert finding["also"] == [3, 5, 7, 9, 11]
    assert "\n".join(finding["fix"]["lines"]) == text.replace("为", "为 ").rstrip()
