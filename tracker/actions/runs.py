from collections.abc import Sequence
from typing import Any

from django.db import transaction

from tracker.models import Finding, PullRequest, Run


@transaction.atomic
def store_run(
    pull: PullRequest, *, pages: int = 0, findings: Sequence[dict[str, Any]] = (), failure: str = ""
) -> None:
    """The result for the head commit that ``pull`` had when it was read, in place of any earlier one."""
    events = pull.repository.events
    events.lock()
    pull.runs.filter(head_sha=pull.head_sha).delete()
    run = Run.objects.create(pull=pull, head_sha=pull.head_sha, pages=pages, failure=failure)
    fields = ("path", "line", "rule", "severity", "messages", "fix")
    Finding.objects.bulk_create(
        Finding(run=run, **{name: found[name] for name in fields}) for found in findings
    )
    events.touch()
