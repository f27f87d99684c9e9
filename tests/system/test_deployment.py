"""The site as it is deployed: as a service, behind a proxy, and on a disk that can fill up."""

import os
import pty
import resource
import subprocess
import sys

import psycopg
import pytest
import requests

from tests.support.cluster import SERVICES
from tests.support.factories import table
from tests.support.services import eventually, free_port


@pytest.mark.parametrize("address", ["", "https://docathon.example.org"])
def test_a_service_logs_no_sign_in_link(site, address):
    site.environment["DOCATHON_URL"] = address
    log = site.folder / "log"
    with log.open("w") as output:
        command = [sys.executable, "-m", "docathon", "serve", "--port=0"]
        service = subprocess.Popen(command, env=site.environment, stdout=output)
    try:
        eventually(lambda: "link" in log.read_text())
    finally:
        service.kill()
        service.wait()
    assert "/link/" not in log.read_text()


def test_a_terminal_shows_the_sign_in_link(site):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "docathon", "serve", "--port=0"]
    server = subprocess.Popen(command, env=site.environment, stdout=terminal)
    os.close(terminal)
    with os.fdopen(screen) as lines:
        line = next(line for line in lines if "link" in line)
    server.kill()
    server.wait()
    assert "/accounts/link/" in line


def test_visitors_behind_a_proxy_have_their_own_limits(site):
    (site.folder / "strict.py").write_text(
        "from docathon.settings import *\nACCOUNT_RATE_LIMITS['login'] = '2/m/ip'"
    )
    site.environment["DJANGO_SETTINGS_MODULE"] = "strict"
    site.serve()

    def sign_in(forwarded_for):
        token = "c" * 32
        return requests.post(
            f"{site.url}/accounts/login/",
            {"login": "ann", "password": "wrong"},
            cookies={"csrftoken": token},
            headers={"X-CSRFToken": token, "X-Forwarded-For": forwarded_for},
        ).status_code

    # The proxy adds the last address. Any before it are the visitor's own claim.
    assert [sign_in(f"192.0.2.{n}, 198.51.100.1") for n in range(3)] == [200, 200, 429]
    assert sign_in("198.51.100.2") == 200


def test_https_is_not_offered_for_preloading(site):
    site.environment["DOCATHON_URL"], port = "https://docathon.example.org", free_port()
    site.serve(f"--port={port}")
    header = requests.get(f"http://127.0.0.1:{port}/healthz").headers["Strict-Transport-Security"]
    assert header == "max-age=2592000; includeSubDomains"


def test_the_health_check_fails_while_writes_fail(any_site):
    any_site.serve()
    assert requests.get(f"{any_site.url}/healthz").status_code == 200
    if url := any_site.environment.get("DATABASE_URL"):
        name = url.rpartition("/")[2]
        with psycopg.connect(url, autocommit=True) as database:
            database.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
            others = "FROM pg_stat_activity WHERE datname = %s AND pid <> pg_backend_pid()"
            database.execute(f"SELECT pg_terminate_backend(pid, 5000) {others}", [name])
    else:
        resource.prlimit(any_site.server.pid, resource.RLIMIT_FSIZE, (1, 1))
    assert [requests.get(f"{any_site.url}/healthz").status_code for _ in range(3)] == [503] * 3
    any_site.server.kill()
    any_site.server.wait()
    any_site.server = None  # Its log is full of the failures.


@pytest.mark.parametrize("command", [["export", "tea", "--output=out"], ["backup", "out"]])
def test_a_file_that_could_not_be_written_whole_is_not_left(site, command):
    (site.folder / "list.md").write_text(table(300))
    site.run("import", "list.md", "--event=tea")
    # Dies without cleaning up, as at a power cut, once a file passes 1,000 bytes.
    (site.folder / "cut.py").write_text(
        "import os, resource, signal, sys\n"
        "from docathon import cli\n"
        "def run(options, real=cli._run):\n"
        "    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
        "    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "    return real(options)\n"
        "cli._run = run\n"
        "cli.main()\n"
    )
    died = subprocess.run([sys.executable, "-B", "cut.py", *command], env=site.environment, cwd=site.folder)
    assert (died.returncode < 0, (site.folder / "out").exists()) == (True, False)


def test_every_container_of_ours_can_read_the_apps_key():
    ours = [service for service in SERVICES.values() if "build" in service]
    assert [("./keys:/keys:ro" in service["volumes"]) for service in ours] == [True] * 5
