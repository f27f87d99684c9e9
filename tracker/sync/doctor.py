"""Checks a site's setup, and says how to fix each problem."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tracker.actions import job_queue
from tracker.git import Git, GitError
from tracker.github.client import Client
from tracker.github.errors import Denied, GitHubError, NotFound
from tracker.github.mirror import can_fetch
from tracker.jobs.kinds import JobKind
from tracker.models import Delivery, Event, Job, Repository
from tracker.queries.problems import explain_error, failures_of
from tracker.site_config import has_credentials
from tracker.sync.client import github

WORKER_SECONDS = 4
_FEW_REQUESTS = 0.1  # as a share of the rate limit


class Health(models.TextChoices):
    GOOD = "passed", gettext_lazy("OK")
    WARNING = "warning", gettext_lazy("Warning")
    BAD = "error", gettext_lazy("Error")


@dataclass(frozen=True)
class Check:
    name: str
    health: Health
    text: str


def run_checks() -> list[Check]:
    """Returns the result of every check. It writes nothing to GitHub."""
    for kind in (JobKind.PING, JobKind.HEAVY_PING):
        job_queue.request(kind, [0])
    deadline = time.monotonic() + WORKER_SECONDS
    client = github()
    checks = [_credentials(client)]
    if checks[0].health != Health.BAD:
        limits: dict[str, Check] = {}
        for repository in Repository.objects.filter(is_sample=False, events__isnull=False).distinct():
            checks += _access(client, repository)
            if client.allowance not in limits:
                limits[client.allowance] = _rate_limit(client)
        checks += limits.values() or [_rate_limit(client)]
    for event in Event.objects.filter(is_sample=False):
        checks += [Check(event.title, Health.BAD, failure.text) for failure in failures_of(event)[:3]]
    return [*checks, _webhook(), _workers(deadline), _git()]


def _credentials(client: Client) -> Check:
    name = _("Credentials")
    if not has_credentials():
        advice = _(
            "None are set. To sync every minute and to publish, set DOCATHON_GITHUB_TOKEN, or an App's id "
            "and key."
        )
        return Check(name, Health.WARNING, advice)
    try:
        return Check(
            name, Health.GOOD, _("The site connects to GitHub as %(name)s.") % {"name": client.login()}
        )
    except (Denied, NotFound):
        if settings.GITHUB_APP_ID:
            advice = _(
                "GitHub rejected the App's credentials. "
                "Check DOCATHON_GITHUB_APP_ID, the App's key and this server's clock."
            )
        else:
            advice = _(
                "GitHub rejected DOCATHON_GITHUB_TOKEN. It may have expired. "
                "Create a new token, and restart Docathon."
            )
        return Check(name, Health.BAD, advice)
    except GitHubError as error:
        return Check(name, Health.BAD, explain_error(error, settings.GITHUB_API_URL))


def _access(client: Client, repository: Repository) -> Iterator[Check]:
    name = _("Permissions for %(name)s") % {"name": repository.name}
    try:
        payload, headers = client.request("GET", f"/repos/{repository.name}")
        client.request("GET", f"/repos/{repository.name}/pulls?per_page=1")
        missing = _missing_permissions(
            client, repository, payload.get("permissions"), headers.get("x-oauth-scopes")
        )
        token = client.token_for(repository.name)
    except GitHubError as error:
        yield Check(name, Health.BAD, explain_error(error, repository.name))
        return
    if not missing:
        yield Check(name, Health.GOOD, _("The repository can be read. No problem with publishing was found."))
    else:
        publishing = repository.events.exclude(publish_since=None)
        is_needed = publishing.filter(
            ~Q(source_repository=repository) | Q(issue__repository=repository)
        ).exists()
        advice = _("The repository can be read. To publish, grant write access to: %(names)s.") % {
            "names": ", ".join(missing)
        }
        yield Check(name, Health.BAD if is_needed else Health.WARNING, advice)
    if not can_fetch(payload["clone_url"], token):
        advice = _("git cannot fetch %(name)s. Grant read access to its contents, and check any proxy.")
        yield Check("git", Health.BAD, advice % {"name": repository.name})


def _missing_permissions(
    client: Client, repository: Repository, rights: dict[str, bool] | None, scopes: str | None
) -> list[str]:
    """Returns the names of the write permissions that publishing needs and the site does not have.

    GitHub reports an App's permissions and a classic token's scopes, but not those of a fine-grained token.
    """
    needed = {"issues": "Issues", "pull_requests": "Pull requests", "statuses": "Commit statuses"}
    if settings.GITHUB_APP_ID:
        installation = client.credentials.installation(client.connection, repository.name) or {}
        permissions = installation.get("permissions", {})
        return [label for key, label in needed.items() if permissions.get(key) != "write"]
    may_push = rights.get("push", True) if rights else True
    if not (has_credentials() and may_push):
        return list(needed.values())
    granted = {scope.strip() for scope in (scopes or "").split(",")}
    if scopes is None or "repo" in granted or ("public_repo" in granted and not repository.private):
        return []
    if "repo:status" in granted:
        del needed["statuses"]
    return list(needed.values())


def _rate_limit(client: Client) -> Check:
    name = _("Rate limit")
    if account := client.allowance.partition(" ")[2]:
        name += f" ({account})"
    try:
        core = client.request("GET", "/rate_limit")[0]["resources"]["core"]
    except NotFound:
        return Check(name, Health.GOOD, _("This GitHub server has no rate limit."))
    except GitHubError as error:
        return Check(name, Health.BAD, explain_error(error, settings.GITHUB_API_URL))
    text = _("%(remaining)d of %(limit)d requests are left until %(time)s UTC.")
    text %= core | {"time": f"{datetime.fromtimestamp(core['reset'], UTC):%H:%M}"}
    if core["remaining"] > core["limit"] * _FEW_REQUESTS:
        return Check(name, Health.GOOD, text)
    return Check(name, Health.WARNING, text + " " + _("Give the site credentials that nothing else uses."))


def _webhook() -> Check:
    if settings.WEBHOOK_SECRET and (last := Delivery.objects.order_by("at").last()):
        return Check(
            "Webhook",
            Health.GOOD,
            _("The last delivery arrived at %(time)s UTC.") % {"time": f"{last.at:%F %H:%M}"},
        )
    advice = _(
        "No delivery has arrived, so changes appear only after the next poll. "
        "On GitHub, add a webhook for %(url)s, with the secret from DOCATHON_WEBHOOK_SECRET."
    )
    return Check(
        "Webhook", Health.WARNING, advice % {"url": f"{settings.SITE_URL or 'DOCATHON_URL'}/webhooks/github/"}
    )


def _workers(deadline: float) -> Check:
    pings = Job.objects.filter(kind__in=[JobKind.PING, JobKind.HEAVY_PING])
    while pings.exists() and time.monotonic() < deadline:
        time.sleep(0.2)
    silent_queues = [job.job_kind.queue for job in pings]
    if not silent_queues:
        return Check(_("Worker"), Health.GOOD, _("Both job queues respond."))
    advice = _(
        "These job queues did not respond: %(names)s. They may be busy. "
        "If not, start docathon serve, or the worker and beat."
    )
    return Check(_("Worker"), Health.WARNING, advice % {"names": ", ".join(silent_queues)})


def _git() -> Check:
    try:
        return Check("git", Health.GOOD, Git(Path()).text("--version"))
    except (GitError, OSError):
        return Check("git", Health.BAD, _("git cannot be run, so no pull request is checked. Install it."))
