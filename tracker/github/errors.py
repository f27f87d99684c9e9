from datetime import datetime


class GitHubError(Exception):
    """GitHub could not be reached, or did not answer as asked."""


class Unavailable(GitHubError):
    """No answer, or a server's error. The same request may well work later."""


class NotFound(GitHubError):
    """Absent, or private and out of the token's sight: GitHub does not say which."""


class Gone(NotFound):
    """Deleted, from a place that we can read."""


class Denied(GitHubError):
    """The token is wrong, has expired or lacks a permission."""


class Locked(GitHubError):
    """The conversation takes no comments."""


class Rejected(GitHubError):
    """GitHub understood the write, and found it invalid or took it for spam."""


class RateLimited(GitHubError):
    def __init__(self, until: datetime | None) -> None:
        super().__init__("rate limited")
        self.until = until  # None if GitHub does not say
