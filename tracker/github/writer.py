"""Writing to one issue or pull request, and the lookups that prevent a double write."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from tracker.github.client import PAGE_SIZE, Client
from tracker.github.errors import GitHubError, RateLimited, Unavailable
from tracker.github.snapshots import IssueSnapshot, Json

STATUS_CONTEXT = "docathon"
_VERSIONS_QUERY = """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) { userContentEdits(first: 10) { nodes { editedAt deletedAt diff } } }
  }
}"""


@dataclass(frozen=True)
class Writer:
    client: Client
    repository: str
    number: int
    former_logins: Collection[str] = ()  # our logins before the site's credentials changed

    @cached_property
    def login(self) -> str:
        return self.client.login()

    def find_comment(self, marker: str, since: datetime) -> tuple[int, str] | None:
        """Return the id and body of our comment with this marker, or None.

        The author is checked too, because anyone can copy a marker.
        """
        query = f"per_page={PAGE_SIZE}&since={since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        for comment in self._our_comments(f"issues/{self.number}/comments?{query}"):
            if comment["body"].startswith(marker):
                return comment["id"], comment["body"]
        return None

    def comment(self, body: str) -> int:
        """Post a comment, and return its id."""
        comment = self._send("POST", f"issues/{self.number}/comments", {"body": body})
        return int(comment["id"])

    def edit_comment(self, id_: int, body: str) -> None:
        self._send("PATCH", f"issues/comments/{id_}", {"body": body})

    def react(self, comment_id: int) -> None:
        """Add a thumbs-up. It is safe to repeat, because GitHub keeps only one."""
        self._send("POST", f"issues/comments/{comment_id}/reactions", {"content": "+1"})

    def edit_issue(self, body: str) -> None:
        self._send("PATCH", f"issues/{self.number}", {"body": body})

    def set_assignee(self, login: str, *, is_assigned: bool) -> IssueSnapshot:
        """Add or remove an assignee, and return the issue. It is safe to repeat.

        GitHub silently leaves out someone who has neither commented on the issue nor access to it.
        """
        method = "POST" if is_assigned else "DELETE"
        issue = self._send(method, f"issues/{self.number}/assignees", {"assignees": [login]})
        return IssueSnapshot.from_json(issue, self.repository)

    def issue_versions(self) -> list[tuple[datetime, str | None]] | None:
        """Return the time and text of the issue's latest versions, oldest first.

        A deleted version has None as its text. The whole result is None if GitHub does not show versions.
        """
        owner, _, name = self.repository.partition("/")
        variables = {"owner": owner, "name": name, "number": self.number}
        body = {"query": _VERSIONS_QUERY, "variables": variables}
        try:
            response, _headers = self.client.request("POST", self.client.connection.graphql_url, body=body)
        except (RateLimited, Unavailable):
            raise
        except GitHubError:
            return None
        for error in response.get("errors") or ():
            if error.get("type") == "RATE_LIMITED":
                raise RateLimited(None)
        data = response.get("data") or {}
        repository = data.get("repository") or {}
        issue = repository.get("issue")
        if not issue:
            return None
        versions = []
        for edit in reversed(issue["userContentEdits"]["nodes"]):
            # In spite of its name, "diff" is the whole text.
            text = None if edit.get("deletedAt") else edit["diff"]
            versions.append((datetime.fromisoformat(edit["editedAt"]), text))
        return versions

    def has_status(self, commit: str, status: Json) -> bool:
        """Return whether our latest status on the commit has all the values in ``status``."""
        url = f"/repos/{self.repository}/commits/{commit}/statuses?per_page={PAGE_SIZE}"
        latest: Json = {}
        for posted in self.client.all_of(url):  # newest first
            if posted["context"] == STATUS_CONTEXT:
                latest = posted
                break
        return all(key in latest and latest[key] == value for key, value in status.items())

    def set_status(self, commit: str, status: Json) -> None:
        self._send("POST", f"statuses/{commit}", status | {"context": STATUS_CONTEXT})

    def line_comments(self) -> list[str]:
        """Return the bodies of our comments on lines of the pull request."""
        comments = self._our_comments(f"pulls/{self.number}/comments?per_page={PAGE_SIZE}")
        return [comment["body"] for comment in comments]

    def review(self, commit: str, body: str, comments: Sequence[Json]) -> None:
        review = {"commit_id": commit, "event": "COMMENT", "body": body, "comments": comments}
        self._send("POST", f"pulls/{self.number}/reviews", review)

    def _our_comments(self, path: str) -> list[Json]:
        our_logins = {login.lower() for login in (self.login, *self.former_logins)}
        comments = []
        for comment in self.client.all_of(f"/repos/{self.repository}/{path}"):
            if not comment.get("body"):
                continue
            author = comment["user"] or {}
            if author.get("login", "").lower() in our_logins:
                comments.append(comment)
        return comments

    def _send(self, method: str, path: str, body: Json) -> Json:
        data, _ = self.client.request(method, f"/repos/{self.repository}/{path}", body=body)
        return dict(data)
