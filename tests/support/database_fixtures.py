"""Every test that uses the database runs twice: on SQLite and on PostgreSQL."""

import os
import runpy
from unittest.mock import patch

import pytest
from django.db import connections

import docathon.settings

_DATABASE_FIXTURES = {"db", "transactional_db"}


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("django_db") or _DATABASE_FIXTURES & set(metafunc.fixturenames):
        metafunc.parametrize("database", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(autouse=True)
def database(request):
    return getattr(request, "param", None)


@pytest.fixture(scope="session")
def _migrated():
    """The settings and the connection of each database that this process has set up."""
    return {}


@pytest.fixture
def django_db_setup(request, database, _migrated, django_db_blocker):
    """Replaces pytest-django's fixture of this name. It makes the test's database the default one."""
    if database in _migrated:
        connections.settings["default"], connections["default"] = _migrated[database]
        return
    url = f"{request.getfixturevalue('postgresql_url')}/postgres" if database == "postgresql" else ""
    with patch.dict(os.environ, DATABASE_URL=url):
        products_settings = runpy.run_path(docathon.settings.__file__)
    options = connections.configure_settings(products_settings["DATABASES"])["default"]
    if database == "sqlite":
        # A file, as in real use: a database in memory locks differently.
        options["TEST"]["NAME"] = str(products_settings["DATA_DIR"] / "test.sqlite3")
    connections.settings["default"] = options
    connections["default"] = connections.create_connection("default")
    with django_db_blocker.unblock():
        connections["default"].creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    _migrated[database] = options, connections["default"]
