from tracker.lint import loader


def test_the_cache_spares_the_parse_but_not_the_references(folder, monkeypatch):
    assert folder.lint({"a.rst": ":ref:`b`\n", "b.rst": ".. _b:\n"}) == []
    parsed, read_page = [], loader.read_page
    monkeypatch.setattr(
        loader, "read_page", lambda path, *rest: parsed.append(path) or read_page(path, *rest)
    )
    assert folder.lint({"b.rst": ".. _c:\n"}) == [("a.rst", 1, "ref-unresolved", "error")]
    assert parsed == ["b.rst"]
    folder.lint({}, "--no-cache")
    assert parsed == ["b.rst", "a.rst", "b.rst"]


def test_a_ruined_cache_costs_only_time(folder, tmp_path):
    (tmp_path / "lint.sqlite3").write_text("ruined" * 100)
    assert len(folder.lint({"a.rst": "``x\n"}, f"--cache-dir={tmp_path}")) == 1
