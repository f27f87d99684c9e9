"""The processes of docker-compose.yml, started with its own commands, and each with a disk of its own."""

import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import requests
import yaml

from tests.support.services import eventually, free_port

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]


class Cluster:
    def __init__(self, site):
        self.site, self.processes = site, {}

    def start(self, name, *more):
        """A name such as ``validation-2`` is a further container of that service."""
        _, *arguments = SERVICES[name.partition("-")[0]]["command"]
        environment = self.site.environment | {"DOCATHON_DATA_DIR": str(self.site.folder / name)}
        with (self.site.folder / f"{name}.log").open("a") as log:
            command = [sys.executable, "-m", "docathon", *arguments, *more]
            self.processes[name] = subprocess.Popen(command, env=environment, stdout=log, stderr=log)

    def wait_for(self, *names):
        eventually(lambda: all((self.site.folder / name / "alive").exists() for name in names))

    def kill(self, name):
        self.processes[name].kill()
        self.processes.pop(name).wait()

    def is_healthy(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.site.url}/healthz").ok


@contextmanager
def cluster(site, *workers):
    site.environment["DOCATHON_SECRET_KEY"] = "a secret that every container shares"
    running, port = Cluster(site), free_port()
    site.url = f"http://127.0.0.1:{port}"
    try:
        running.start("migrate")
        assert running.processes.pop("migrate").wait() == 0
        running.start("web", "--host=127.0.0.1", f"--port={port}")
        for name in ("beat", *workers):
            running.start(name)
        running.wait_for(*running.processes)
        yield running
    finally:
        for name in list(running.processes):
            running.kill(name)
