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
        """Return None for a deleted account. GitHub shows all of those as "ghost"."""
        if not data or data["login"] == "ghost":
            return None
        login = data["login"]
        return cls(id=int(data["id"]), login=login, is_bot=data.get("type") == "Bot" or is_bot(login))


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
    updated_at: datetime | None = None
    state: str = "open"  # or "completed", or "not_planned"
    closed_at: datetime | None = None
    labels: tuple[str, ...] = ()
    assignees: tuple[Account, ...] = ()
    comment_count: int = 0
    is_locked: bool = False
    is_pull: bool = False  # GitHub lists pull requests among the issues.

    @classmethod
    def from_json(cls, data: Json, repository: str) -> Self:
        labels = [label if isinstance(label, str) else label["name"] for label in data.get("labels") or ()]
        assignees = map(Account.from_json, data.get("assignees") or [data.get("assignee")])
        updated_at = datetime.fromisoformat(data.get("updated_at") or data["created_at"])
        closed_at = datetime.fromisoformat(data["closed_at"]) if data.get("closed_at") else updated_at
        return cls(
            title=_text(data["title"]),
            body=_text(data.get("body")),
            created_at=datetime.fromisoformat(data["created_at"]),
            repository=repository_in(data.get("repository_url")) or repository,
            number=int(data["number"]),
            updated_at=updated_at,
            state=_issue_state(data),
            closed_at=closed_at if data.get("state") == "closed" else None,
            labels=tuple(map(_text, labels)),
            assignees=tuple(account for account in assignees if account and not account.is_bot),
            comment_count=int(data.get("comments") or 0),
            is_locked=bool(data.get("locked")),
            is_pull=bool(data.get("pull_request")),
        )

    @property
    def changed_at(self) -> datetime:
        return self.updated_at or self.created_at

    def has_label(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.labels)


@dataclass(frozen=True)
class CommentSnapshot:
    id: int
    author: Account | None
    body: str
    created_at: datetime
    updated_at: datetime
    is_maintainer: bool | None = None  # None if it is not known: a membership can be private
    issue_number: int = 0

    @classmethod
    def from_json(cls, data: Json) -> Self:
        number = (data.get("issue_url") or "").rpartition("/")[2]
        return cls(
            id=int(data["id"]),
            author=Account.from_json(data.get("user")),
            body="" if data.get("minimized") else _text(data.get("body")),
            created_at=datetime.fromisoformat(data["created_at"]),
            updated_at=datetime.fromisoformat(data["updated_at"]),
            is_maintainer=_is_by_maintainer(data),
            issue_number=int(number) if number.isdecimal() else 0,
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
    is_by_regular: bool = False  # The author is a maintainer, or has contributed before.
    base_ref: str = ""
    labels: tuple[str, ...] = ()
    is_locked: bool = False

    @classmethod
    def from_json(cls, data: Json) -> Self:
        closed_at = data.get("merged_at") or data.get("closed_at")
        head = data.get("head") or {}
        base = data.get("base") or {}
        labels = data.get("labels") or ()
        return cls(
            number=int(data["number"]),
            title=_text(data["title"]),
            author=Account.from_json(data.get("user")),
            state=_pull_state(data),
            created_at=datetime.fromisoformat(data["created_at"]),
            updated_at=datetime.fromisoformat(data["updated_at"]),
            closed_at=datetime.fromisoformat(closed_at) if closed_at else None,
            draft=bool(data.get("draft")),
            head_sha=head.get("sha") or "",
            base_sha=base.get("sha") or "",
            requested_reviewer=_requested_reviewer(data),
            is_by_regular=data.get("author_association") in (*_MAINTAINERS, "CONTRIBUTOR"),
            body=_text(data.get("body")),
            base_ref=_text(base.get("ref")),
            labels=tuple(_text(label["name"]) for label in labels),
            is_locked=bool(data.get("locked")),
        )


@dataclass(frozen=True)
class EndingSnapshot:
    """What a pull request's events say about its last merge or closing."""

    title: str | None  # the title at that time; None if it has not changed since
    commit: str  # the commit that closed it, if any
    earlier_titles: list[str]  # the titles that it had when it was closed before

    @classmethod
    def from_json(cls, events: list[Json], closed_at: datetime) -> Self:
        """The events must come oldest first."""
        title = None
        commit = ""
        earlier_titles: list[str] = []
        has_ended = False
        was_closed_with_this_title = False
        for event in events:
            if event["event"] in ("closed", "merged"):
                title = None
                commit = event.get("commit_id") or ""
                has_ended = True
                was_closed_with_this_title = True
            elif event["event"] == "renamed" and title is None:
                renamed_at = datetime.fromisoformat(event["created_at"])
                old_title = _text(event["rename"]["from"])
                # Times are in whole seconds. Within one second, the order of the events decides.
                if renamed_at > closed_at or (renamed_at == closed_at and has_ended):
                    title = old_title
                elif was_closed_with_this_title:
                    earlier_titles.append(old_title)
                was_closed_with_this_title = False
        return cls(title, commit, earlier_titles)


@dataclass(frozen=True)
class DetailsSnapshot:
    """A pull request, with the details that GitHub's list of pull requests leaves out."""

    pull: PullSnapshot
    additions: int | None = None
    deletions: int | None = None
    has_conflict: bool | None = None  # None while GitHub is still working it out
    empty_sources: tuple[str, ...] = ()  # the kinds in Client.remarks that the pull request has none of

    @classmethod
    def from_json(cls, data: Json) -> Self:
        empty_kinds = []
        if data.get("comments") == 0:
            empty_kinds.append("comments")
        if data.get("review_comments") == 0:
            empty_kinds.append("line_comments")
        return cls(
            pull=PullSnapshot.from_json(data),
            additions=data.get("additions"),
            deletions=data.get("deletions"),
            has_conflict=_has_conflict(data),
            empty_sources=tuple(empty_kinds),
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
    body: str = ""  # only the first MAX_READ characters

    @classmethod
    def from_json(cls, data: Json) -> Self | None:
        """Return None for a draft, a hidden comment, or a comment of ours.

        Ours are known by their marker, because the site may post with a maintainer's token.
        """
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
            is_maintainer=_is_by_maintainer(data),
            body=body,
        )


def repository_in(api_url: str | None) -> str:
    """Return ``OWNER/NAME``, or an empty string if the address names no repository."""
    match = re.search(r"/repos/([^/]+/[^/?]+)", api_url or "")
    return match[1] if match else ""


def _is_by_maintainer(data: Json) -> bool | None:
    """Return True, or None for "not known". GitHub hides a private membership, so it is never False."""
    if data.get("author_association") in _MAINTAINERS:
        return True
    return None


def _issue_state(data: Json) -> str:
    """An issue that was closed before GitHub had reasons counts as completed."""
    if data.get("state") != "closed":
        return "open"
    return "not_planned" if data.get("state_reason") in ("not_planned", "duplicate") else "completed"


def _pull_state(data: Json) -> str:
    if data.get("merged_at"):
        return "merged"
    return "open" if data["state"] == "open" else "closed"


def _requested_reviewer(data: Json) -> str:
    """Return the login of the first person, not a bot, who was asked to review. Empty if nobody was."""
    for reviewer in data.get("requested_reviewers") or ():
        account = Account.from_json(reviewer)
        if account and not account.is_bot:
            return account.login
    return ""


def _has_conflict(data: Json) -> bool | None:
    if data.get("mergeable_state") == "dirty":
        return True
    if data.get("mergeable") is None:
        return None
    return not data["mergeable"]


def _text(value: str | None) -> str:
    """Return text that a database can store. JSON can carry a NUL or half a surrogate pair."""
    return (value or "").replace("\0", "").encode(errors="replace").decode()
