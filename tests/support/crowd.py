"""People who open the board within a short time, race for its tasks, and leave the page open."""

import gzip
import math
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
        self._changes = []  # when a claim was acknowledged, and a version of the event that has it
        self._shown = defaultdict(list)  # for each person, when their board showed which version

    def race(self, slug, tasks, seconds, then_watch=0):
        """After the race, the pages stay open for ``then_watch`` seconds."""
        end, self._then_watch = time.monotonic() + seconds, then_watch
        with ThreadPoolExecutor(len(self.sessions)) as pool:
            list(
                pool.map(lambda number: self._take_part(number, slug, tasks, end), range(len(self.sessions)))
            )

    def _take_part(self, number, slug, tasks, end):
        chance, browser = random.Random(number), _Browser(self, self.sessions[number], f"/events/{slug}/")
        time.sleep(chance.random() * 0.9 * (end - time.monotonic()))

        def load_board(kind="board", query=""):
            page = browser.get(kind, query)
            if person := re.search(r'"X-Poll-For": "(\d+)"', page):
                browser.person = person[1]
            if version := re.search(r'name="version" value="(\d+)"', page):
                self._shown[number].append((time.monotonic(), int(version[1])))
            return page

        def version_shown():
            return self._shown[number][-1][1] if self._shown[number] else ""

        load_board()
        tries, interval = 3, 3
        while time.monotonic() < end + self._then_watch:
            if tries and "csrftoken" in browser.cookies and time.monotonic() < end:
                task, tries = str(chance.randint(1, tasks)), tries - 1
                browser.request("claim", "POST", "claim/", f"tasks={task}")
                acknowledged_at = time.monotonic()
                if f"Task {task} is yours" in load_board("board after a claim"):
                    self.won.append((task, f"racer-{number}"))
                    self._changes.append((acknowledged_at, version_shown()))
                    tries = 0
            time.sleep(3 if tries else interval)
            answer = load_board("poll", f"?version={version_shown()}")
            interval = int(found[1]) if (found := re.search(r"every (\d+)s", answer)) else 3

    def delays(self):
        """For each claim and each board that was open then, the seconds until that board showed it."""
        return [
            next((shown_at - at for shown_at, shown in history if shown >= version), math.inf)
            for at, version in self._changes
            for history in self._shown.values()
            if history and history[0][0] < at
        ]


class _Browser:
    def __init__(self, crowd, session, base):
        self.crowd, self.base, self.cookies, self.etags, self.headers = (
            crowd,
            base,
            {"sessionid": session},
            {},
            {},
        )
        self.person = ""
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
        if kind == "board after a claim":
            headers["HX-Trigger"] = "forms"
        if kind == "poll":
            headers["X-Poll-For"] = self.person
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
