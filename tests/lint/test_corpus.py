"""Real pull requests. The corpus's own scorer takes a minute, so docs/performance.md has its figures."""

import subprocess

import pytest


@pytest.fixture(scope="module")
def paddle(corpus, tmp_path_factory):
    clone = tmp_path_factory.mktemp("paddle")
    subprocess.run(
        ["git", "clone", "--quiet", "--mirror", corpus / "lint/paddle-docs.bundle", clone], check=True
    )
    return clone


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (
            7152,
            {"Overview": "overview-placement"}
            | dict.fromkeys(["cast_", "log_", "log2_", "log10_"], "signature-name"),
        ),
        (7268, {"Overview": "overview-placement", "cast_": "inline-markup"}),
        (6308, {"Event": "signature-name", "Stream": "signature-name", "Conll05st": "param-list"}),
        (3292, {"load": "param-optional param-type"}),
    ],
)
def test_the_model_pull_requests(paddle, run, number, expected):
    found = run(f"--repo={paddle}", f"--head=pull/{number}", f"--base=pull/{number}^")
    faults = {
        (f.path.rpartition("/")[2].removesuffix("_cn.rst"), f.rule) for f in found if f.severity != "style"
    }
    assert faults == {(page, rule) for page, rules in expected.items() for rule in rules.split()}
