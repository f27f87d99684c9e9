import json

from docathon.cli import main


def test_github_annotations_keep_a_name_from_becoming_a_command(folder, capsys):
    root = folder.write({"a,b:\n::c.rst": ":ref:`100%`\n"})
    main(["lint", f"--repo={root}", "--format=github"])
    [line] = capsys.readouterr().out.splitlines()
    assert line.startswith("::error file=a%2Cb%3A%0A%3A%3Ac.rst,line=1,title=ref-unresolved::")
    assert "100%25" in line


def test_sarif(folder, capsys):
    root = folder.write({"茶 a.rst": "Tea \n"})
    main(["lint", f"--repo={root}", "--format=sarif"])
    [run] = json.loads(capsys.readouterr().out)["runs"]
    [result] = run["results"]
    assert (run["tool"]["driver"]["rules"], result["level"]) == ([{"id": "whitespace"}], "note")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "%E8%8C%B6%20a.rst"
    assert result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"] == {"text": "Tea"}
