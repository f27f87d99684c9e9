"""Real PostgreSQL, Redis and Docathon processes on loopback, each in a folder of its own."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.fake_github import TOKEN


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def postgresql_programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Address(str):
    """Of a server, which ``restart`` kills and starts again."""

    def __new__(cls, url, restart):
        address = super().__new__(cls, url)
        address.restart = restart
        return address


@contextmanager
def postgresql(durable=False):
    programs, port = postgresql_programs(), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "--username=docathon",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        )
        options = [
            "-l",
            f"{folder}/log",
            "-o",
            f"-p {port} -h 127.0.0.1 -k {folder}{'' if durable else ' -c fsync=off'}",
        ]
        run("pg_ctl", "start", *options)
        try:
            yield Address(
                f"postgresql://docathon@127.0.0.1:{port}",
                lambda: run("pg_ctl", "restart", "-m", "immediate", *options),
            )
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def redis():
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    servers = []

    def stop():
        for server in servers:
            server.kill()
            server.communicate()
        servers.clear()

    def restart():
        stop()
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE))
        next(line for line in servers[0].stdout if b"Ready to accept" in line)

    try:
        restart()
        yield Address(f"redis://127.0.0.1:{port}", restart)
    finally:
        stop()


class Site:
    """The product as a user runs it: commands and a server that share a data folder."""

    def __init__(self, folder, github, **environment):
        self.folder = folder
        self.server = None
        self.prepared_data = None
        self.python = [sys.executable]
        self.environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "DOCATHON_DATA_DIR": str(folder / "data"),
            "DOCATHON_GITHUB_API_URL": github.api_url,
            "DOCATHON_GITHUB_TOKEN": TOKEN,
        } | environment

    def _copy_prepared_data(self, arguments):
        file = Path(self.environment["DOCATHON_DATA_DIR"], "docathon.sqlite3")
        if self.prepared_data and not (file.exists() or "DATABASE_URL" in self.environment):
            file.parent.mkdir(mode=0o700, exist_ok=True)
            shutil.copy(self.prepared_data("--sample" in arguments), file)

    def attempt(self, *arguments):
        self._copy_prepared_data(arguments)
        command = [*self.python, "-m", "docathon", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def export(self, slug):
        return json.loads(self.run("export", slug))

    def serve(self, *arguments):
        self._copy_prepared_data(arguments)
        log = self.folder / "serve.log"
        with log.open("w") as output:
            command = [*self.python, "-m", "docathon", "serve", "--port=0", *arguments]
            self.server = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=output, stderr=output
            )
        eventually(lambda: "link" in log.read_text() or self.server.poll() is not None)
        assert self.server.poll() is None, log.read_text()
        self.url = re.search(r"https?://[^/\s]+", log.read_text())[0]
        return log.read_text()

    def admin_link(self):
        return self.run("admin-link").strip()

    def stop(self):
        if self.server:
            self.server.kill()
            self.server.wait()
            self.server = None
            assert "Traceback" not in (log := (self.folder / "serve.log").read_text()), log
