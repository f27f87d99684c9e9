import subprocess
import sys

import pytest

SLOW_LIBRARIES = {"chardet", "lxml", "markdown_it", "openpyxl"}


@pytest.mark.parametrize("module", ["ids", "titles", "comments", "review_comments", "references", "writing"])
def test_a_light_module_loads_no_slow_library(module, pytestconfig):
    code = f"import sys, tracker.parsing.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=pytestconfig.rootpath, text=True)
    assert SLOW_LIBRARIES & set(loaded.split()) == set()
