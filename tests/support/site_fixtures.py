"""The product as separate processes, with its real worker and scheduler, and a browser."""

import shutil
import uuid
from functools import cache
from types import SimpleNamespace

import psycopg
import pytest
from playwright.sync_api import sync_playwright

from tests.support.services import Site


@pytest.fixture(scope="session")
def prepared_data(tmp_path_factory):
    """Returns a function that gives a SQLite file with the tables, and perhaps the sample.

    Making those takes seconds, so it is done once and each site gets a copy.
    """

    @cache
    def prepare(with_sample):
        folder = tmp_path_factory.mktemp("prepared")
        site = Site(folder, SimpleNamespace(api_url="http://127.0.0.1:9"))
        if with_sample:
            site.serve("--sample")
            site.stop()
        site.run("migrate")  # It also empties the write-ahead log into the file.
        return folder / "data" / "docathon.sqlite3"

    return prepare


@pytest.fixture(scope="session")
def prepared_postgresql(postgresql_url, tmp_path_factory):
    """The name of a database with the tables."""
    with psycopg.connect(f"{postgresql_url}/postgres", autocommit=True) as connection:
        connection.execute("CREATE DATABASE prepared")
    github = SimpleNamespace(api_url="http://127.0.0.1:9")
    Site(tmp_path_factory.mktemp("prepared"), github, DATABASE_URL=f"{postgresql_url}/prepared").run(
        "migrate"
    )
    return "prepared"


@pytest.fixture
def new_site(tmp_path, github):
    """As on the day of its installation: its first command has to make the database."""
    site = Site(tmp_path, github)
    yield site
    site.stop()


@pytest.fixture
def site(new_site, prepared_data):
    new_site.prepared_data = prepared_data
    return new_site


@pytest.fixture(params=["sqlite", "postgresql-redis"])
def any_site(request, site):
    if request.param != "sqlite":
        server, name = request.getfixturevalue("postgresql_url"), f"site_{uuid.uuid4().hex}"
        template = request.getfixturevalue("prepared_postgresql")
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        site.environment["DATABASE_URL"] = f"{server}/{name}"
        site.environment["REDIS_URL"] = request.getfixturevalue("redis_url")
    yield site
    site.stop()


@pytest.fixture
def browser(need):
    chromium = need(
        shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium (not on the PATH)"
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
