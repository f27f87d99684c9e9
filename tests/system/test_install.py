"""Installed as users install it, and run outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.support.factories import PAGE_PATH, WRONG_PAGE

ROOT = Path(__file__).parents[2]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments), "--no-deps"], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_site_and_lint_work_with_their_files_and_chinese(new_site, tmp_path, need, source):
    site = new_site
    if source == "wheel":
        pip("wheel", ROOT, "--wheel-dir", tmp_path)
    else:
        need((ROOT / ".git").exists(), "a git checkout")
    pip("install", next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}"), "--target", tmp_path / "installed")
    # Without its site hooks, Python finds the libraries but not the checkout.
    libraries = next(path for path in sys.path if path.endswith("site-packages"))
    site.environment["PYTHONPATH"], site.python = (
        f"{tmp_path / 'installed'}:{libraries}",
        [sys.executable, "-S"],
    )
    site.serve("--sample")
    queue = requests.get(
        f"{site.url}/events/sample-inplace/queue/", headers={"Accept-Language": "zh-CN"}
    ).text
    assert ("评审队列" in queue, "signature-name" in queue) == (True, True)
    assert requests.get(f"{site.url}/static/docathon/base.css").ok
    (page := tmp_path / "pages" / PAGE_PATH).parent.mkdir(parents=True)
    page.write_text(WRONG_PAGE)
    site.environment["LANG"] = "zh_CN.UTF-8"
    linted = site.attempt("lint", "--repo=pages", "--no-cache")
    assert (linted.returncode, "签名" in linted.stdout, "错误" in linted.stderr) == (1, True, True)


def test_djangos_deployment_check_is_clean(site):
    environment = site.environment | {"DOCATHON_URL": "https://tea.example.org"}
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy"]
    said = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert said.stdout + said.stderr == "System check identified no issues (1 silenced).\n"  # HSTS preloading
