"""The ways in which a request to GitHub can fail."""

from datetime import datetime


class GitHubError(Exception):
    """GitHub could not be reached, or did not answer as asked."""


class Unavailable(GitHubError):
    """There was no answer, or a server error. The same request may work later."""


class NotFound(GitHubError):
    """It does not exist, or the token may not see it. GitHub does not say which."""


class Gone(NotFound):
    """It was deleted from a repository that we can read."""


class Denied(GitHubError):
    """The token is wrong, has expired or lacks a permission."""


class Locked(GitHubError):
    """The conversation is locked, so we cannot comment."""


class Rejected(GitHubError):
    """GitHub understood the write, and found it invalid or took it for spam."""


class RateLimited(GitHubError):
    """We made too many requests, and must wait."""

    def __init__(self, until: datetime | None) -> None:
        super().__init__("rate limited")
        self.until = until  # None if GitHub does not say
