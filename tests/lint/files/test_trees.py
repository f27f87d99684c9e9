from tests.support.repos import Symlink


def test_a_name_that_is_not_utf8_is_reported_in_a_form_that_can_be_stored(folder):
    assert folder.lint({"a\udcff.rst": "``x\n"})[0].path == "a\\udcff.rst"


def test_nothing_outside_the_tree_is_read(change, folder, tmp_path, monkeypatch):
    outside = tmp_path / "outside.rst"
    outside.write_text(".. _secret:\n\n``would be a finding\n")
    page = f".. include:: {outside}\n\n.. csv-table::\n   :file: {outside}\n\n"
    page += f".. raw:: html\n   :file: {outside}\n"
    files = {"a.rst": page + "\n:ref:`secret`\n", "docutils.conf": "[general]\nfile_insertion_enabled: 1\n"}
    (folder.write(files) / "b.rst").symlink_to(outside)
    (folder.root / "up").symlink_to(tmp_path)
    monkeypatch.chdir(folder.root)
    expected = [("a.rst", 1, "ref-unresolved", "warning"), ("a.rst", 9, "ref-unresolved", "error")]
    assert folder.lint({}, "--fix") == change({}, files | {"b.rst": Symlink(str(outside))}) == expected
