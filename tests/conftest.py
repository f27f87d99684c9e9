import gc
import os
import shutil
from pathlib import Path

import pytest
from django.core.cache import cache
from hypothesis import settings as hypothesis_settings

from tests.support import services
from tests.support.database_fixtures import _migrated, database, django_db_setup, pytest_generate_tests  # noqa: F401
from tests.support.fake_github import SECRET, TOKEN, FakeGitHub
from tracker.queries.cache import forget_all
from tracker.views.helpers.page_cache import forget_pages

pytest_plugins = ["tests.support.github_fixtures", "tests.support.site_fixtures"]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")
    parser.addoption("--quick", action="store_true", help="leave out PostgreSQL, GitHub and the slow tests")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        items[:] = [item for item in items if not _is_slow(item)]
    # The long ones start first, so that no core is left waiting for one of them at the end.
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


def pytest_collection_finish():
    gc.freeze()  # What is loaded by now stays, so the collector need not search it.
    gc.set_threshold(10_000)


def _is_slow(item):
    is_on_postgresql = hasattr(item, "callspec") and item.callspec.params.get("database") == "postgresql"
    return is_on_postgresql or "github" in item.fixturenames or item.get_closest_marker("slow")


def pytest_xdist_auto_num_workers():
    """One more than the cores, because many tests spend their time waiting for a server or a browser."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(scope="session")
def need(pytestconfig):
    def found_or_skip(found, what):
        if not found:
            (pytest.fail if pytestconfig.getoption("--no-skips") else pytest.skip)(f"needs {what}")
        return found

    return found_or_skip


@pytest.fixture(scope="session")
def postgresql_url(need):
    need(services.postgresql_programs(), "PostgreSQL (initdb was not found)")
    with services.postgresql() as url:
        yield url


@pytest.fixture
def redis_url(need):
    need(shutil.which("redis-server"), "Redis (redis-server was not found)")
    with services.redis() as url:
        yield url


@pytest.fixture(scope="session")
def corpus(need):
    return Path(need(os.environ.get("DOCATHON_TEST_CORPUS"), "the corpus (set DOCATHON_TEST_CORPUS)"))


@pytest.fixture(scope="session")
def octokit(need):
    return Path(
        need(os.environ.get("DOCATHON_TEST_OCTOKIT"), "GitHub's API description (set DOCATHON_TEST_OCTOKIT)")
    )


@pytest.fixture
def github(tmp_path, settings, request):
    fake = FakeGitHub(tmp_path / "github")
    settings.GITHUB_API_URL, settings.GITHUB_URL, settings.GITHUB_TOKEN = fake.api_url, fake.url, TOKEN
    settings.DATA_DIR, settings.WEBHOOK_SECRET = tmp_path, SECRET
    yield fake
    fake.stop()
    assert request.node.get_closest_marker("publishes") or not fake.writes, "publishing is off"


@pytest.fixture(autouse=True)
def empty_cache():
    cache.clear()
    forget_all()
    forget_pages()
