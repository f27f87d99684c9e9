import pytest

from tests.lint.pages import api_page, api_path


@pytest.mark.parametrize(
    "line", ["COPY-FROM paddle.pour_", "COPY-FROM：Paddle.pour_", "COPY_FROM: paddle.pour_"]
)
def test_a_copy_line_is_mended(folder, line):
    fixed = folder.fixed(api_path("pour_"), api_page("pour_", body=f"\n{line}\n"))
    assert fixed == api_page("pour_", body="\nCOPY-FROM: paddle.pour_\n")
    assert folder.run.findings == []
