"""What GitHub said about one thing at one moment."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from tracker.parsing.names import is_bot
from tracker.parsing.review_comments import MAX_READ
from tracker.parsing.writing import is_ours

Json = dict[str, Any]
_MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")


@dataclass(frozen=True)
class Account:
    id: int
    login: str
    is_bot: bool = False

    @classmethod
    def from_json(cls, data: Json | None) -> Self | None:
        """None for a deleted account: "ghost" stands for all of them and is nobody."""
        if not data or data["login"] == "ghost":
            return None
        return cls(int(data["id"]), data["login"], data.get("type") == "Bot" or is_bot(data["login"]))


@dataclass(frozen=True)
class RepositorySnapshot:
    id: int
    name: str
    private: bool
    clone_url: str
    is_internal: bool = False  # private, but open to all who sign in to its GitHub

    @classmethod
    def from_json(cls, data: Json) -> Self:
        is_internal = data.get("visibility") == "internal"
        private = bool(data["private"]) or is_internal
        return cls(int(data["id"]), data["full_name"], private, data.get("clone_url", ""), is_internal)


@dataclass(frozen=True)
class IssueSnapshot:
    title: str
    body: str
    created_at: datetime
    # Where it is now. GitHub answers for a transferred issue at its old address too.
    repository: str
    number: int

    @classmethod
    def from_json(cls, data: Json, repository: str) -> Self:
        return cls(
            title=_text(data["title"]),
            body=_text(data.get("body")),
            created_at=datetime.fromisoformat(data["created_at"]),
            repository=repository_in(data.get("repository_url")) or repository,
            number=int(data["number"]),
        )


@dataclass(frozen=True)
class CommentSnapshot:
    id: int
    author: Account | None
    body: str
    created_at: datetime
    updated_at: datetime
    is_maintainer: bool | None = None  # None if it is not known: a membership can be private

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(
            id=int(data["id"]),
            author=Account.from_json(data.get("user")),
            body="" if data.get("minimized") else _text(data.get("body")),
            created_at=datetime.fromisoformat(data["created_at"]),
            updated_at=datetime.fromisoformat(data["updated_at"]),
            is_maintainer=data.get("author_association") in _MAINTAINERS or None,
        )


@dataclass(frozen=True)
class PullSnapshot:
    number: int
    title: str
    author: Account | None
    state: str  # open, closed or merged
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None = None
    draft: bool = False
    head_sha: str = ""
    base_sha: str = ""
    body: str = ""
    requested_reviewer: str = ""
    is_by_regular: bool = False
    base_ref: str = ""
    labels: tuple[str, ...] = ()
    is_locked: bool = False

    @classmethod
    def from_json(cls, data: Json) -> Self:
        merged_at = data.get("merged_at")
        closed_at = merged_at or data.get("closed_at")
        requested = map(Account.from_json, data.get("requested_reviewers") or ())
        return cls(
            number=int(data["number"]),
            title=_text(data["title"]),
            author=Account.from_json(data.get("user")),
            state="merged" if merged_at else "open" if data["state"] == "open" else "closed",
            created_at=datetime.fromisoformat(data["created_at"]),
            updated_at=datetime.fromisoformat(data["updated_at"]),
            closed_at=datetime.fromisoformat(closed_at) if closed_at else None,
            draft=bool(data.get("draft")),
            head_sha=(data.get("head") or {}).get("sha") or "",
            base_sha=(data.get("base") or {}).get("sha") or "",
            requested_reviewer=next(
                (person.login for person in requested if person and not person.is_bot), ""
            ),
            is_by_regular=data.get("author_association") in (*_MAINTAINERS, "CONTRIBUTOR"),
            body=_text(data.get("body")),
            base_ref=_text((data.get("base") or {}).get("ref")),
            labels=tuple(_text(label["name"]) for label in data.get("labels") or ()),
            is_locked=bool(data.get("locked")),
        )


@dataclass(frozen=True)
class EndingSnapshot:
    """What a pull request's events say about its last merge or closing."""

    title: str | None  # what it was then, if it has been changed since
    commit: str  # that closed it, if any
    earlier_titles: list[str]  # that it was closed with before

    @classmethod
    def from_json(cls, events: list[Json], closed_at: datetime) -> Self:
        """The events come oldest first."""
        title, commit, has_ended = None, "", False
        earlier_titles: list[str] = []
        is_title_of_a_closing = False
        for event in events:
            if event["event"] in ("closed", "merged"):
                title, commit, has_ended = None, event.get("commit_id") or "", True
                is_title_of_a_closing = True
            elif event["event"] == "renamed" and title is None:
                at, old = datetime.fromisoformat(event["created_at"]), _text(event["rename"]["from"])
                if at > closed_at or (at == closed_at and has_ended):
                    title = old
                elif is_title_of_a_closing:
                    earlier_titles.append(old)
                is_title_of_a_closing = False
        return cls(title, commit, earlier_titles)


@dataclass(frozen=True)
class DetailsSnapshot:
    """What a list of pull requests leaves out."""

    pull: PullSnapshot
    additions: int | None = None
    deletions: int | None = None
    has_conflict: bool | None = None
    empty_sources: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, data: Json) -> Self:
        mergeable = data.get("mergeable")
        counts = {"comments": "comments", "line_comments": "review_comments"}
        return cls(
            PullSnapshot.from_json(data),
            data.get("additions"),
            data.get("deletions"),
            has_conflict=data.get("mergeable_state") == "dirty"
            or (None if mergeable is None else not mergeable),
            empty_sources=tuple(source for source, name in counts.items() if data.get(name) == 0),
        )


@dataclass(frozen=True)
class RemarkSnapshot:
    """A review, a comment on a line, or a plain comment."""

    id: int
    author: Account | None
    at: datetime
    kind: str = "commented"
    commit_sha: str = ""
    is_maintainer: bool | None = None  # None if it is not known: a membership can be private
    body: str = ""  # its start

    @classmethod
    def from_json(cls, data: Json) -> Self | None:
        """None for a draft, a minimized comment, and our own words under a maintainer's token."""
        kind = (data.get("state") or "commented").lower()
        body = _text(data.get("body"))[:MAX_READ]
        if kind not in ("approved", "changes_requested", "commented", "dismissed"):
            return None
        if is_ours(body) or data.get("minimized"):
            return None
        return cls(
            id=int(data["id"]),
            author=Account.from_json(data.get("user")),
            at=datetime.fromisoformat(data.get("submitted_at") or data["created_at"]),
            kind=kind,
            # A line comment's commit_id moves with the head.
            commit_sha=data.get("original_commit_id") or data.get("commit_id") or "",
            is_maintainer=data.get("author_association") in _MAINTAINERS or None,
            body=body,
        )


def repository_in(api_url: str | None) -> str:
    """``OWNER/NAME``, or empty if the address names no repository."""
    found = re.search(r"/repos/([^/]+/[^/?]+)", api_url or "")
    return found[1] if found else ""


def _text(value: str | None) -> str:
    """JSON can carry a NUL or half a surrogate pair, which no database stores."""
    return (value or "").replace("\0", "").encode(errors="replace").decode()
