"""The one fake GitHub: REST, OAuth and git over HTTP on loopback, with state that tests change directly."""

import hashlib
import hmac
import itertools
import json
import os
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

from tests.support.github_shapes import URL, shaped
from tests.support.repos import GitRepo

TOKEN = "fake-token"
TOKEN_OWNER = "member-owner"
SECRET = "fake-secret"
_ids = itertools.count(1000)


def stamp(moment=None):
    moment = datetime.fromisoformat(moment) if moment else datetime.now(UTC)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Seen:
    method: str
    path: str
    status: int
    is_conditional: bool = False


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
    reactions: list = field(default_factory=list)
    statuses: list = field(default_factory=list)
    versions: dict = field(default_factory=dict)  # of each issue's text, once it has been edited
    former_names: list = field(default_factory=list)
    permissions: dict = field(default_factory=dict)  # by login; None if the site may not ask
    transfers: dict = field(default_factory=dict)  # the new repository and number of each issue that left

    def __post_init__(self):
        self.git = GitRepo(self.github.folder / f"{self.id}.git")
        self.main = self.git.commit({"README.md": "Docs.\n"})

    def issue(self, number, body, title="Docathon", at="2025-01-01"):
        self.issues[number] = {"number": number, "title": title, "body": body, "created_at": stamp(at)}
        return f"{self.name}#{number}"

    def task(self, number, title, *labels, body="", assignees=(), at=None):
        """An issue that is a task of its own."""
        self.issue(number, body, title)
        label(self.issues[number], *labels, at=at)
        self.assign(number, *assignees, at=at)
        return self.issues[number]

    def assign(self, number, *logins, at=None):
        for login in set(self.assignees(number)) - set(logins):
            user = shaped("user", self.github.user(login))
            _add_event(self.issues[number], "unassigned", at, assignee=user, assigner=user)
        edit(self.issues[number], at, assignees=[shaped("user", self.github.user(name)) for name in logins])

    def assignees(self, number):
        return [user["login"] for user in self.issues[number].get("assignees", ())]

    def shown_issue(self, number):
        issue = self.issues[number]
        address = f"{self.github.api_url}/repos/{self.name}"
        facts = {"repository_url": address, "comments": len(_on(self.comments, number))}
        return {"updated_at": issue["created_at"]} | issue | facts

    def comment(self, issue, login, body, at=None):
        if "labels" in self.issues.get(issue, ()):
            edit(self.issues[issue], at)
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

    def commit(self, message, files=None):
        self.main = self.git.commit(files or {}, self.main, message=message)
        return self.main

    def rename(self, name):
        self.former_names.append(self.name)
        self.name = name

    def transfer(self, number, to, new_number):
        to.issues[new_number] = self.issues.pop(number) | {"number": new_number}
        to.comments += [each | {"issue": new_number} for each in _on(self.comments, number)]
        self.transfers[str(number)] = to, new_number

    def edit_issue(self, number, body, login="organizer"):
        """The payload of the webhook that this sends."""
        issue = self.issues[number]
        changes = {"body": {"from": issue["body"]}}
        edit(issue, body=body)
        self.versions.setdefault(number, [(issue["created_at"], changes["body"]["from"])])
        self.versions[number].append((issue["updated_at"], body))
        self.github.edits.append(
            self.payload(issue=dict(issue), changes=changes, sender=self.github.user(login))
        )
        return self.github.edits[-1]

    def payload(self, **about):
        return {"action": "edited", "repository": self.facts()} | about

    def facts(self):
        clone_url = f"{self.github.url}/git/{self.id}.git"
        return {"id": self.id, "full_name": self.name, "private": self.private, "clone_url": clone_url}

    def posted(self, number):
        """What the site has commented there."""
        return [
            c["body"] for c in self.comments if c["issue"] == number and c["body"].startswith("<!-- docathon")
        ]

    def push(self, pull, files, at=None):
        sha = self.git.commit(files, pull["head"]["sha"], f"refs/pull/{pull['number']}/head")
        edit(pull, at, head={"sha": sha})


def edit(item, at=None, **fields):
    if "title" in fields:
        _add_event(item, "renamed", at, rename={"from": item["title"], "to": fields["title"]})
    item.update(fields, updated_at=stamp(at))


def close(pull, at=None, commit=None):
    _add_event(pull, "closed", at, commit_id=commit)
    edit(pull, at, state="closed", closed_at=stamp(at))


def close_issue(issue, reason="completed", at=None):
    edit(issue, at, state="closed", state_reason=reason, closed_at=stamp(at))


def merge(pull, at=None, commits=()):
    pull["merged_commits"] = list(commits)
    _add_event(pull, "merged", at)
    close(pull, at)
    pull["merged_at"] = pull["closed_at"]


def label(pull, *names, at=None):
    edit(pull, at, labels=[shaped("label", {"name": name}) for name in names])


def _add_event(item, name, at, **facts):
    item["events"] = [*item.get("events", []), {"event": name, "created_at": stamp(at)} | facts]


def signed(payload, name, secret=SECRET, as_form=False):
    """The body and the headers of a webhook."""
    body = (urlencode({"payload": json.dumps(payload)}) if as_form else json.dumps(payload)).encode()
    return body, {
        "Content-Type": "application/x-www-form-urlencoded" if as_form else "application/json",
        "X-GitHub-Event": name,
        "X-Hub-Signature-256": f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}",
    }


class FakeGitHub:
    def __init__(self, folder):
        self.folder = folder
        self.repos = []
        self.users = {}
        self.seen = []
        self.budget = None  # requests left before the rate limit
        self.reset_at = int(time.time()) + 1800
        self.before_answer = lambda path: None  # may return an answer of its own
        self.before_write = lambda path: None  # likewise
        self.after_write = lambda path: None  # may return an answer in place of the real one
        self.before_git = lambda path: None
        self.observe = lambda method, path, body, status, answer: None
        self.signing_in = None
        self.edits = []  # the webhooks of edited issues
        self.tokens = {TOKEN: TOKEN_OWNER}
        self.scopes = None  # of a classic token
        self.has_graphql = True
        self.is_in_private_mode = False  # as Enterprise Server can be
        self.app_key = None  # its public key
        self.app_permissions = {"issues": "write", "pull_requests": "write", "statuses": "write"}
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

    @property
    def writes(self):
        return [request for request in self.seen if request.method != "GET" and "/repos/" in request.path]

    def find_repo(self, path, login):
        """The repository, the rest of the path, and whether it was called by a former name."""
        _, by, *parts = path.split("/")
        name, rest = ("/".join(parts[:2]).lower(), parts[2:]) if by == "repos" else (parts[0], parts[1:])
        visible = [repo for repo in self.repos if login or not repo.private]
        repo = next((repo for repo in visible if name in (repo.name.lower(), str(repo.id))), None)
        moved = next((repo for repo in visible if name in repo.former_names), None)
        return repo or moved, rest, bool(moved and not repo)

    def as_app(self, path):
        # The description wants an account to be a user and an enterprise at once.
        account = shaped("user", self.user("teapot")) | {"name": "Teapot", "slug": "teapot"}
        installation = {"permissions": self.app_permissions, "account": account}
        if path.endswith("/access_tokens"):
            self.tokens[token := f"ghs_{next(_ids)}"] = "tea-bot[bot]"
            return None, {"token": token, "expires_at": "2999-01-01T00:00:00Z"}
        if path == "/app":
            return "app", {"slug": "tea-bot"}
        return "installation", [installation] if path == "/app/installations" else installation

    def read(self, path, query, login):
        """The kind of thing at the path, and the thing or None."""
        if path == "/user":
            return "user", self.user(self.signing_in or login)
        if path.startswith("/users/"):
            return "user", self.users.get(path.removeprefix("/users/"))
        if path == "/rate_limit":
            core = {"limit": 5000, "remaining": self.budget or 5000, "reset": self.reset_at, "used": 0}
            return None, {"resources": {"core": core, "search": core}, "rate": core}
        repo, rest, _ = self.find_repo(path, login)
        match repo and rest:
            case []:
                return "repository", repo.facts()
            case ["issues", "comments", id_]:
                return "comment", next((each for each in repo.comments if each["id"] == int(id_)), None)
            case ["issues", "comments"]:
                address = f"{self.api_url}/repos/{repo.name}/issues/"
                comments = [c | {"issue_url": f"{address}{c['issue']}"} for c in repo.comments]
                return "comment", _sorted(comments, query, "id")
            case ["issues"]:
                issues = [repo.shown_issue(number) for number in repo.issues]
                issues += [_as_issue(pull) for pull in repo.pulls.values() if pull.get("labels")]
                wanted = {name.lower() for name in query["labels"].split(",")}
                labelled = [
                    i for i in issues if wanted <= {each["name"].lower() for each in i.get("labels", ())}
                ]
                return "issue", _sorted(labelled, query, "number")
            case ["issues", number] if int(number) in repo.issues:
                return "issue", repo.shown_issue(int(number))
            case ["issues", number, "comments"] if int(number) in repo.issues or int(number) in repo.pulls:
                since = query.get("since", "")
                return "comment", [c for c in _on(repo.comments, number) if c["updated_at"] >= since]
            case ["issues", number, "events"] if item := repo.pulls.get(
                int(number), repo.issues.get(int(number))
            ):
                return "event", item.get("events", [])
            case ["collaborators", name, "permission"] if repo.permissions is not None:
                role = repo.permissions.get(name, "read")
                permission = {"triage": "read", "maintain": "write"}.get(role, role)
                return None, {"permission": permission, "role_name": role, "user": None}
            case ["pulls", number] if int(number) in repo.pulls:
                counts = {
                    "comments": _on(repo.comments, number),
                    "review_comments": _on(repo.line_comments, number),
                }
                return "pull", {name: len(found) for name, found in counts.items()} | repo.pulls[int(number)]
            case ["pulls", number, "reviews"] if int(number) in repo.pulls:
                return "review", _on(repo.reviews, number)
            case ["pulls", number, "comments"] if int(number) in repo.pulls:
                return "line comment", _on(repo.line_comments, number)
            case ["commits", commit, "pulls"]:
                return "listed pull", [
                    p for p in repo.pulls.values() if commit in p.get("merged_commits", ())
                ]
            case ["commits", commit, "statuses"]:
                return "status", [status for status in reversed(repo.statuses) if status["sha"] == commit]
            case ["pulls"]:
                state = query.get("state", "open")
                pulls = (pull for pull in repo.pulls.values() if state in ("all", pull["state"]))
                return "listed pull", _sorted(pulls, query, "number")
        return None, None

    def edit_history(self, owner, name, number):
        """The answer to the one GraphQL query that the site sends."""
        repo, _, _ = self.find_repo(f"/repos/{owner}/{name}", TOKEN_OWNER)
        nodes = [{"editedAt": at, "diff": body} for at, body in reversed(repo.versions.get(number, []))]
        return {"data": {"repository": {"issue": {"userContentEdits": {"nodes": nodes[:10]}}}}}

    def write(self, method, path, given, login):
        """Likewise, for what a write leaves there."""
        repo, rest, _ = self.find_repo(path, login)
        match repo and rest:
            case ["issues", "comments", id_]:
                if comment := self.read(path, {}, login)[1]:
                    edit(comment, body=given["body"])
                return "comment", comment
            case ["issues", "comments", id_, "reactions"] if any(c["id"] == int(id_) for c in repo.comments):
                reaction = {"comment": int(id_), "user": self.user(login)} | given
                repo.reactions += [reaction] * (reaction not in repo.reactions)
                return "reaction", reaction
            case ["issues", number]:
                repo.edit_issue(int(number), given["body"], login)
                return "issue", repo.issues[int(number)]
            case ["issues", number, "assignees"]:
                names = [name for name in repo.assignees(int(number)) if name not in given["assignees"]]
                commenters = {c["user"]["login"] for c in _on(repo.comments, number) if c["user"]}
                if method == "POST":  # GitHub silently leaves out a stranger who has not commented.
                    names += [name for name in given["assignees"] if name in commenters]
                repo.assign(int(number), *names)
                return "issue", repo.shown_issue(int(number))
            case ["issues", number, "comments"]:
                return "comment", repo.comment(int(number), login, given["body"])
            case ["statuses", commit]:
                repo.statuses.append(given | {"sha": commit})
                return "status", repo.statuses[-1]
            case ["pulls", number, "reviews"]:
                pull = repo.pulls[int(number)]
                for comment in given["comments"]:
                    repo.comment_on_line(pull, login)
                    repo.line_comments[-1].update(comment)
                (review := repo.review(pull, login, "COMMENTED")).update(body=given["body"])
                return "review", review
        return None, None


def _sorted(items, query, tie_breaker):
    time_field = f"{query.get('sort', 'created')}_at"
    is_newest_first = query.get("direction") == "desc"
    return sorted(items, key=lambda item: (item[time_field], item[tie_breaker]), reverse=is_newest_first)


def _as_issue(pull):
    links = dict.fromkeys(("url", "html_url", "diff_url", "patch_url"), URL)
    return {name: pull[name] for name in ("number", "title", "labels", "updated_at")} | {
        "pull_request": links
    }


def _on(remarks, number):
    return [remark for remark in remarks if remark["issue"] == int(number)]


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
            given = json.loads(body) if self.command != "GET" and body else None
            status, headers, content = self.github.before_answer(self.path) or self._api(url, given)
            path = self.path.removeprefix("/api/v3")
            self.github.seen.append(Seen(self.command, path, status, "If-None-Match" in self.headers))
            self.github.observe(self.command, path.partition("?")[0], given, status, content)
        if not isinstance(content, bytes):
            headers, content = headers | {"Content-Type": "application/json"}, json.dumps(content).encode()
        with suppress(ConnectionError):  # The client has stopped waiting.
            self._send(status, headers, content)

    def _send(self, status, headers, content):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_PUT = do_DELETE = do_GET

    def _api(self, url, given):
        github, query, path = self.github, dict(parse_qsl(url.query)), url.path.removeprefix("/api/v3")
        token = self.headers.get("Authorization", "").partition(" ")[2]
        if path.startswith("/app") or path.endswith("/installation"):
            try:
                jwt.decode(token, github.app_key, ["RS256"])
            except (jwt.PyJWTError, TypeError):
                return 401, {}, {"message": "A JSON web token could not be decoded"}
            return 200 if self.command == "GET" else 201, {}, shaped(*github.as_app(path))
        if token and token not in github.tokens:
            return 401, {}, {"message": "Bad credentials"}
        if not (login := github.tokens.get(token)) and github.is_in_private_mode:
            return 401, {}, {"message": "Must authenticate to access this API."}
        if github.budget == 0:
            headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": github.reset_at}
            return 403, headers, {"message": "API rate limit exceeded"}
        if path == "/api/graphql":
            return (
                (200, {}, github.edit_history(**given["variables"])) if github.has_graphql else (404, {}, {})
            )
        headers = {} if github.scopes is None else {"X-OAuth-Scopes": github.scopes}
        if github.budget:
            github.budget -= 1
            headers["X-RateLimit-Remaining"] = github.budget
        repo, rest, has_moved = (
            github.find_repo(path, login) if path.startswith("/repos") else (None, [], False)
        )
        if repo and rest[:1] == ["issues"] and rest[1:] and rest[1] in repo.transfers:
            repo, rest[1] = repo.transfers[rest[1]]
            rest, has_moved = list(map(str, rest)), True
        if has_moved:
            location = "/".join([f"{github.api_url}/repositories/{repo.id}", *rest])
            return 301 if self.command == "GET" else 307, {"Location": f"{location}?{url.query}"}, {}
        if self.command != "GET":
            return github.before_write(path) or self._write(path, given, login)
        kind, data = github.read(path, query, login)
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
        return 200, headers | {"ETag": etag}, shaped(kind, data)

    def _write(self, path, given, login):
        if not login:
            return 401, {}, {"message": "Requires authentication"}
        if len(given.get("body", "")) > 65_536:
            return 422, {}, {"message": "Body is too long"}
        repo, rest, _ = self.github.find_repo(path, login)
        if repo and rest[-1] == "comments" and repo.pulls.get(int(rest[1]), {}).get("locked"):
            return 403, {}, {"message": "Unable to create comment because issue is locked."}
        kind, data = self.github.write(self.command, path, given, login)
        if data is None:
            return 404, {}, {"message": "Not Found"}
        is_new = self.command == "POST" and kind != "review"
        return self.github.after_write(path) or (201 if is_new else 200, {}, shaped(kind, data))

    def _oauth(self, url):
        if url.path.endswith("access_token"):
            return 200, {}, {"access_token": TOKEN, "token_type": "bearer"}
        query = dict(parse_qsl(url.query))
        return 302, {"Location": f"{query['redirect_uri']}?code=fake&state={query['state']}"}, b""

    def _git(self, url, body):
        self.github.before_git(url.path)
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
