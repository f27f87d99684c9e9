"""People who open the board within a short time, race for its tasks, and leave the page open."""

import gzip
import random
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

_SIGN_IN = """
import sys, django
django.setup()
from django.test import Client
from tests.support.factories import make_person
for number in range(int(sys.argv[1])):
    (client := Client()).force_login(make_person(f"racer-{number}").user)
    print(client.cookies["sessionid"].value)
"""


class Crowd:
    def __init__(self, site, people):
        environment = site.environment | {"DJANGO_SETTINGS_MODULE": "docathon.settings"}
        self.site = site
        self.sessions = subprocess.check_output(
            [sys.executable, "-c", _SIGN_IN, str(people)], env=environment, text=True
        ).split()
        self.seconds = defaultdict(list)  # by kind of request
        self.statuses = Counter()
        self.won = []  # each task and login that the site acknowledged

    def race(self, slug, tasks, seconds):
        end = time.monotonic() + seconds
        with ThreadPoolExecutor(len(self.sessions)) as pool:
            list(
                pool.map(lambda number: self._take_part(number, slug, tasks, end), range(len(self.sessions)))
            )

    def _take_part(self, number, slug, tasks, end):
        chance, browser = random.Random(number), _Browser(self, self.sessions[number], f"/events/{slug}/")
        time.sleep(chance.random() * 0.9 * (end - time.monotonic()))
        page, tries = browser.get("board"), 3
        while time.monotonic() < end:
            if tries and "csrftoken" in browser.cookies:
                task = str(chance.randint(1, tasks))
                browser.request("claim", "POST", "claim/", f"tasks={task}")
                page, tries = browser.get("board"), tries - 1
                if f"Task {task} is yours" in page:
                    self.won.append((task, f"racer-{number}"))
                    tries = 0
            time.sleep(3)
            version = re.search(r'name="version" value="(\d+)"', page)
            browser.get("live update", f"pulse/?version={version and version[1]}")
            if browser.headers.get("HX-Trigger"):
                page = browser.get("board")


class _Browser:
    def __init__(self, crowd, session, base):
        self.crowd, self.base, self.cookies, self.etags, self.headers = (
            crowd,
            base,
            {"sessionid": session},
            {},
            {},
        )
        self.connection = HTTPConnection(urlsplit(crowd.site.url).netloc, timeout=30)

    def get(self, kind, path=""):
        return self.request(kind, "GET", path)

    def request(self, kind, method, path, body=None):
        headers = {
            "Accept-Encoding": "gzip",
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items() if value != '""'),
            "If-None-Match": self.etags.get(path, ""),
            "X-CSRFToken": self.cookies.get("csrftoken", ""),
        }
        started = time.perf_counter()
        try:
            self.connection.request(method, self.base + path, body, headers)
            response = self.connection.getresponse()
            content = response.read()
        except (OSError, HTTPException):
            self.connection.close()
            self.crowd.statuses["no answer"] += 1
            return ""
        self.crowd.seconds[kind].append(time.perf_counter() - started)
        self.crowd.statuses[response.status] += 1
        self.headers = response.headers
        if path and "ETag" in self.headers:
            self.etags = {path: self.headers["ETag"]}
        self.cookies.update(
            cookie.partition(";")[0].split("=", 1) for cookie in self.headers.get_all("Set-Cookie", ())
        )
        return (gzip.decompress(content) if self.headers.get("Content-Encoding") else content).decode()


def holders(site, slug):
    return {task["id"]: [claim["login"] for claim in task["claims"]] for task in site.export(slug)["tasks"]}
