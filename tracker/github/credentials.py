"""Who we are to GitHub: nobody, a token's owner, or an App."""

import time
from dataclasses import dataclass, field

from github import Auth

from tracker.github.connection import Connection
from tracker.github.errors import Denied, NotFound
from tracker.github.snapshots import Json

# An installation's token lasts an hour, and a fetch that starts with it may take ten minutes.
_RENEW_AFTER_SECONDS = 45 * 60


@dataclass
class Credentials:
    """Kept for the life of the process, so that tokens and ETags last."""

    token: str = field(default="", repr=False)
    app_id: str = ""
    app_key: str = field(default="", repr=False)
    _tokens: dict[str, tuple[str, float]] = field(default_factory=dict, repr=False)
    _lenders: dict[str, str] = field(default_factory=dict)  # whose installation serves for a repository

    def token_for(self, connection: Connection, repository: str) -> str:
        if not self.app_id:
            return self.token
        token, made_at = self._tokens.get(repository, ("", 0))
        if time.time() - made_at > _RENEW_AFTER_SECONDS:
            # Any installation may read what is public, such as a library that the App is not installed on.
            self._lenders.pop(repository, None)
            if not (installation := self.installation(connection, repository)):
                installation = self._any_installation(connection)
                self._lenders[repository] = (installation.get("account") or {}).get("login", "")
            path = f"/app/installations/{installation['id']}/access_tokens"
            token = connection.request("POST", path, self._signed())[0]["token"]
            self._tokens[repository] = token, time.time()
        return token

    def allowance_for(self, repository: str) -> str:
        """Whose rate limit a request counts against. An App has one for each account that installs it."""
        if self.app_id:
            return f"app {self._lenders.get(repository, repository.partition('/')[0]).lower()}"
        return "token" if self.token else "anonymous"

    def forget(self, repository: str) -> bool:
        """Whether another try could get another token."""
        return self._tokens.pop(repository, None) is not None

    def login(self, connection: Connection) -> str:
        """Asked each time, because it can be renamed."""
        if self.app_id:
            return f"{connection.request('GET', '/app', self._signed())[0]['slug']}[bot]"
        return str(connection.request("GET", "/user", self.token)[0]["login"])

    def installation(self, connection: Connection, repository: str) -> Json | None:
        try:
            found = (
                repository
                and connection.request("GET", f"/repos/{repository}/installation", self._signed())[0]
            )
        except NotFound:
            return None
        return found or None

    def _any_installation(self, connection: Connection) -> Json:
        for installation in connection.request("GET", "/app/installations", self._signed())[0]:
            return dict(installation)
        raise Denied("the App is installed nowhere")

    def _signed(self) -> str:
        try:
            return Auth.AppAuth(self.app_id, self.app_key).token
        except Exception:  # Each layer beneath has its own way to say so.
            raise Denied("the App's key is no private key") from None
