"""The product as separate processes, with its real worker and scheduler, and a browser."""

import shutil
import uuid

import psycopg
import pytest
from playwright.sync_api import sync_playwright

from tests.support.services import Site


@pytest.fixture
def site(tmp_path, github):
    site = Site(tmp_path, github)
    yield site
    site.stop()


@pytest.fixture(params=["sqlite", "postgresql-redis"])
def any_site(request, tmp_path, github):
    environment = {}
    if request.param != "sqlite":
        server, name = request.getfixturevalue("postgresql_url"), f"site_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        environment = {"DATABASE_URL": f"{server}/{name}", "REDIS_URL": request.getfixturevalue("redis_url")}
    site = Site(tmp_path, github, **environment)
    yield site
    site.stop()


@pytest.fixture
def browser(need):
    chromium = need(
        shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium (not on the PATH)"
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
