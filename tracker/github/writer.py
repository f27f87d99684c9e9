"""Writes to one issue or pull request, and the lookups that keep them from being made twice."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from tracker.github.client import PAGE_SIZE, Client
from tracker.github.errors import GitHubError, RateLimited, Unavailable
from tracker.github.snapshots import Json

STATUS_CONTEXT = "docathon"
_VERSIONS = """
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
    former_logins: Collection[str] = ()  # under which the site wrote before its credentials changed

    @cached_property
    def login(self) -> str:
        return self.client.login()

    def find_comment(self, marker: str, since: datetime) -> tuple[int, str] | None:
        """By marker and author, because anyone can copy a marker."""
        query = f"per_page={PAGE_SIZE}&since={since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        ours = self._ours(f"issues/{self.number}/comments?{query}")
        return next(((each["id"], each["body"]) for each in ours if each["body"].startswith(marker)), None)

    def comment(self, body: str) -> int:
        return int(self._send("POST", f"issues/{self.number}/comments", {"body": body})["id"])

    def edit_comment(self, id_: int, body: str) -> None:
        self._send("PATCH", f"issues/comments/{id_}", {"body": body})

    def react(self, comment_id: int) -> None:
        """GitHub keeps one such reaction, however often it is sent."""
        self._send("POST", f"issues/comments/{comment_id}/reactions", {"content": "+1"})

    def edit_issue(self, body: str) -> None:
        self._send("PATCH", f"issues/{self.number}", {"body": body})

    def issue_versions(self) -> list[tuple[datetime, str | None]] | None:
        """When each of the issue's latest texts was saved, oldest first. None if GitHub does not tell."""
        owner, _, name = self.repository.partition("/")
        body = {"query": _VERSIONS, "variables": {"owner": owner, "name": name, "number": self.number}}
        try:
            answer = self.client.request("POST", self.client.connection.graphql_url, body=body)[0]
        except (RateLimited, Unavailable):
            raise
        except GitHubError:
            return None
        if any(error.get("type") == "RATE_LIMITED" for error in answer.get("errors") or ()):
            raise RateLimited(None)
        if not (issue := ((answer.get("data") or {}).get("repository") or {}).get("issue")):
            return None
        # In spite of its name, "diff" is the whole text. A version that was deleted has none.
        edits = reversed(issue["userContentEdits"]["nodes"])
        return [
            (datetime.fromisoformat(edit["editedAt"]), None if edit.get("deletedAt") else edit["diff"])
            for edit in edits
        ]

    def has_status(self, commit: str, status: Json) -> bool:
        listed = self.client.all_of(
            f"/repos/{self.repository}/commits/{commit}/statuses?per_page={PAGE_SIZE}"
        )
        latest = next((each for each in listed if each["context"] == STATUS_CONTEXT), {})
        return status.items() <= latest.items()

    def set_status(self, commit: str, status: Json) -> None:
        self._send("POST", f"statuses/{commit}", status | {"context": STATUS_CONTEXT})

    def line_comments(self) -> list[str]:
        return [each["body"] for each in self._ours(f"pulls/{self.number}/comments?per_page={PAGE_SIZE}")]

    def review(self, commit: str, body: str, comments: Sequence[Json]) -> None:
        review = {"commit_id": commit, "event": "COMMENT", "body": body, "comments": comments}
        self._send("POST", f"pulls/{self.number}/reviews", review)

    def _ours(self, path: str) -> list[Json]:
        logins = {login.lower() for login in (self.login, *self.former_logins)}
        listed = self.client.all_of(f"/repos/{self.repository}/{path}")
        return [
            each
            for each in listed
            if each.get("body") and (each["user"] or {}).get("login", "").lower() in logins
        ]

    def _send(self, method: str, path: str, body: Json) -> Json:
        return dict(self.client.request(method, f"/repos/{self.repository}/{path}", body=body)[0])
