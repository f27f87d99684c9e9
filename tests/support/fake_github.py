"""The one fake GitHub: REST, OAuth and git over HTTP on loopback, with state that tests change directly."""

import hashlib
import itertools
import json
import os
import re
import subprocess
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.repos import GitRepo

TOKEN = "fake-token"
_ids = itertools.count(1000)


def stamp(moment=None):
    moment = datetime.fromisoformat(moment) if moment else datetime.now(UTC)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Seen:
    method: str
    path: str
    status: int


@dataclass
class Repo:
    github: "FakeGitHub"
    name: str
    private: bool = False
    id: int = field(default_factory=lambda: next(_ids))
    issues: dict = field(default_factory=dict)
    comments: list = field(default_factory=list)
    pulls: dict = field(default_factory=dict)
    reviews: list = field(default_factory=list)
    line_comments: list = field(default_factory=list)

    def __post_init__(self):
        self.git = GitRepo(self.github.folder / f"{self.id}.git")
        self.main = self.git.commit({"README.md": "Docs.\n"})

    def issue(self, number, body, title="Docathon", at="2025-01-01"):
        self.issues[number] = {"number": number, "title": title, "body": body, "created_at": stamp(at)}
        return f"{self.name}#{number}"

    def comment(self, issue, login, body, at=None):
        comment = self._remark(issue, login, at) | {"body": body}
        self.comments.append(comment | {"created_at": stamp(at), "updated_at": stamp(at)})
        return self.comments[-1]

    def review(self, pull, login, state, at=None):
        review = {"state": state, "commit_id": pull["head"]["sha"], "submitted_at": stamp(at)}
        self.reviews.append(self._remark(pull["number"], login, at) | review)
        return self.reviews[-1]

    def comment_on_line(self, pull, login, at=None):
        comment = {"original_commit_id": pull["head"]["sha"], "created_at": stamp(at)}
        self.line_comments.append(self._remark(pull["number"], login, at) | comment)

    def _remark(self, number, login, at):
        """Logins that start with "member" belong to the repository's organization."""
        if number in self.pulls:
            edit(self.pulls[number], at)
        association = "MEMBER" if (login or "").startswith("member") else "NONE"
        return {
            "id": next(_ids),
            "issue": number,
            "user": self.github.user(login),
            "author_association": association,
        }

    def pull(self, title, login, files=None, number=None, at=None, **fields):
        number = number or max(self.pulls, default=100) + 1
        pull = {
            "number": number,
            "title": title,
            "user": self.github.user(login),
            "state": "open",
            "body": None,
        }
        pull |= {"created_at": stamp(at), "updated_at": stamp(at), "closed_at": None, "merged_at": None}
        pull |= {
            "base": {"sha": self.main},
            "head": {"sha": self.main, "repo": None},
            "draft": False,
        } | fields
        if files:
            pull["head"]["sha"] = self.git.commit(files, self.main, f"refs/pull/{number}/head")
        self.pulls[number] = pull
        return pull

    def push(self, pull, files, at=None):
        sha = self.git.commit(files, pull["head"]["sha"], f"refs/pull/{pull['number']}/head")
        edit(pull, at, head={"sha": sha})


def edit(item, at=None, **fields):
    item.update(fields, updated_at=stamp(at))


def close(pull, at=None):
    edit(pull, at, state="closed", closed_at=stamp(at))


def merge(pull, at=None):
    edit(pull, at, state="closed", closed_at=stamp(at), merged_at=stamp(at))


class FakeGitHub:
    def __init__(self, folder):
        self.folder = folder
        self.repos = []
        self.users = {}
        self.seen = []
        self.budget = None  # requests left before the rate limit
        self.reset_at = int(time.time()) + 1800
        self.before_answer = lambda path: None  # may return an answer of its own
        self.signing_in = None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"github": self}))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.api_url = f"{self.url}/api/v3"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def repo(self, name, private=False):
        self.repos.append(Repo(self, name, private))
        return self.repos[-1]

    def user(self, login):
        if login and login not in self.users:
            kind = "Bot" if login.endswith("[bot]") else "User"
            self.users[login] = {"id": next(_ids), "login": login, "type": kind}
        return self.users.get(login)

    def rename_user(self, old, new):
        self.users[new] = self.users.pop(old)
        self.users[new]["login"] = new

    def api(self, path, query, authorized):
        """The JSON at the path, or None."""
        if path == "/user":
            return self.user(self.signing_in)
        if path.startswith("/users/"):
            return self.users.get(path.removeprefix("/users/"))
        name, rest = re.fullmatch(r"/repos/([^/]+/[^/]+)(.*)", path).groups()
        repo = next((repo for repo in self.repos if repo.name.lower() == name.lower()), None)
        if not repo or (repo.private and not authorized):
            return None
        match rest.split("/")[1:]:
            case []:
                clone_url = f"{self.url}/git/{repo.id}.git"
                return {
                    "id": repo.id,
                    "full_name": repo.name,
                    "private": repo.private,
                    "clone_url": clone_url,
                }
            case ["issues", "comments", id_]:
                return next((comment for comment in repo.comments if comment["id"] == int(id_)), None)
            case ["issues", number]:
                return repo.issues.get(int(number))
            case ["issues", number, "comments"] if int(number) in repo.issues | repo.pulls:
                return [comment for comment in repo.comments if comment["issue"] == int(number)]
            case ["pulls", number]:
                return repo.pulls.get(int(number))
            case ["pulls", number, ("reviews" | "comments") as kind] if int(number) in repo.pulls:
                remarks = repo.reviews if kind == "reviews" else repo.line_comments
                return [remark for remark in remarks if remark["issue"] == int(number)]
            case ["pulls"]:
                state = query.get("state", "open")
                return sorted(
                    (pull for pull in repo.pulls.values() if state in ("all", pull["state"])),
                    key=lambda pull: (pull[f"{query.get('sort', 'created')}_at"], pull["number"]),
                    reverse=query.get("direction") == "desc",
                )
        return None


class _Handler(BaseHTTPRequestHandler):
    github: FakeGitHub

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if url.path.startswith("/git/"):
            status, headers, content = self._git(url, body)
        elif "/pull/" in url.path:
            status, headers, content = 200, {"Content-Type": "text/html"}, b"A pull request's page."
        elif url.path.startswith("/login/"):
            status, headers, content = self._oauth(url)
        else:
            status, headers, content = self.github.before_answer(self.path) or self._api(url)
            self.github.seen.append(Seen(self.command, self.path.removeprefix("/api/v3"), status))
        if not isinstance(content, bytes):
            headers, content = headers | {"Content-Type": "application/json"}, json.dumps(content).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_PUT = do_DELETE = do_GET

    def _api(self, url):
        github, query = self.github, dict(parse_qsl(url.query))
        authorization = self.headers.get("Authorization", "")
        if authorization and not authorization.endswith(TOKEN):
            return 401, {}, {"message": "Bad credentials"}
        if github.budget == 0:
            headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": github.reset_at}
            return 403, headers, {"message": "API rate limit exceeded"}
        headers = {}
        if github.budget:
            github.budget -= 1
            headers["X-RateLimit-Remaining"] = github.budget
        data = github.api(url.path.removeprefix("/api/v3"), query, bool(authorization))
        if data is None:
            return 404, {}, {"message": "Not Found"}
        if isinstance(data, list):
            size, page = min(100, int(query.get("per_page", 30))), int(query.get("page", 1))
            if len(data) > size * page:
                headers["Link"] = (
                    f'<{github.url}{url.path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
                )
            data = data[size * (page - 1) : size * page]
        etag = f'W/"{hashlib.sha256(json.dumps(data).encode()).hexdigest()}"'
        if self.headers.get("If-None-Match") == etag:
            return 304, {"ETag": etag}, b""
        return 200, headers | {"ETag": etag}, data

    def _oauth(self, url):
        if url.path.endswith("access_token"):
            return 200, {}, {"access_token": TOKEN, "token_type": "bearer"}
        query = dict(parse_qsl(url.query))
        return 302, {"Location": f"{query['redirect_uri']}?code=fake&state={query['state']}"}, b""

    def _git(self, url, body):
        repo = next(repo for repo in self.github.repos if url.path.startswith(f"/git/{repo.id}.git"))
        if repo.private and "Authorization" not in self.headers:
            return 401, {"WWW-Authenticate": "Basic"}, b""
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.github.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "PATH_INFO": url.path.removeprefix("/git"),
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        output = subprocess.run(
            ["git", "http-backend"], input=body, env=environment, capture_output=True
        ).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200")[:3]), headers, content
