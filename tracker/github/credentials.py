"""Who we are to GitHub: nobody, a token's owner, or an App."""

import time
from dataclasses import dataclass, field
from typing import Any

from github import Auth

from tracker.github.connection import Connection
from tracker.github.errors import Denied, NotFound
from tracker.github.snapshots import Json

# An installation's token lasts an hour, and a fetch that starts with it may take ten minutes.
_RENEW_AFTER_SECONDS = 45 * 60


@dataclass
class Credentials:
    """One object is kept for the life of the process, so that tokens and their ETags stay valid."""

    token: str = field(default="", repr=False)
    app_id: str = ""
    app_key: str = field(default="", repr=False)
    # For each repository, the App's token and the time when it was made.
    _tokens: dict[str, tuple[str, float]] = field(default_factory=dict, repr=False)
    # For each repository where the App is not installed, the account whose installation is used instead.
    _fallback_accounts: dict[str, str] = field(default_factory=dict)

    def token_for(self, connection: Connection, repository: str) -> str:
        """Return the token to use for the repository. It is empty if we have no credentials."""
        if not self.app_id:
            return self.token
        token, made_at = self._tokens.get(repository, ("", 0))
        if time.time() - made_at > _RENEW_AFTER_SECONDS:
            token = self._new_app_token(connection, repository)
            self._tokens[repository] = (token, time.time())
        return token

    def allowance_for(self, repository: str) -> str:
        """Return the name of the rate limit that a request counts against.

        An App has one limit for each account that installs it.
        """
        if self.app_id:
            owner = repository.partition("/")[0]
            account = self._fallback_accounts.get(repository, owner)
            return f"app {account.lower()}"
        return "token" if self.token else "anonymous"

    def forget(self, repository: str) -> bool:
        """Drop the App's token for the repository. Return whether there was one, so that a retry may help."""
        return self._tokens.pop(repository, None) is not None

    def login(self, connection: Connection) -> str:
        """Return our login on GitHub. It is not cached, because an account can be renamed."""
        if self.app_id:
            app = self._request_as_app(connection, "GET", "/app")
            return f"{app['slug']}[bot]"
        user, _ = connection.request("GET", "/user", self.token)
        return str(user["login"])

    def installation(self, connection: Connection, repository: str) -> Json | None:
        """Return the App's installation on the repository, or None if it is not installed there."""
        if not repository:
            return None
        try:
            installation = self._request_as_app(connection, "GET", f"/repos/{repository}/installation")
        except NotFound:
            return None
        return installation or None

    def _new_app_token(self, connection: Connection, repository: str) -> str:
        self._fallback_accounts.pop(repository, None)
        installation = self.installation(connection, repository)
        if not installation:
            # Any installation may read what is public, such as a library that the App is not installed on.
            installation = self._any_installation(connection)
            account = installation.get("account") or {}
            self._fallback_accounts[repository] = account.get("login", "")
        path = f"/app/installations/{installation['id']}/access_tokens"
        token: str = self._request_as_app(connection, "POST", path)["token"]
        return token

    def _any_installation(self, connection: Connection) -> Json:
        installations = self._request_as_app(connection, "GET", "/app/installations")
        if not installations:
            raise Denied("the App is installed nowhere")
        return dict(installations[0])

    def _request_as_app(self, connection: Connection, method: str, path: str) -> Any:
        """Return the JSON of a request that is signed with the App's private key."""
        try:
            signed_token = Auth.AppAuth(self.app_id, self.app_key).token
        except Exception:  # PyGithub and the libraries under it each raise their own error for a bad key.
            raise Denied("the App's key is no private key") from None
        data, _ = connection.request(method, path, signed_token)
        return data
