from collections.abc import Iterable
from datetime import datetime
from typing import Any

from tracker.models import Activity, Person, Task


def log(tasks: Iterable[Task], verb: Activity.Verb, person: Person | None, at: datetime, **more: Any) -> None:
    rows = (Activity(event_id=t.event_id, task=t, verb=verb, person=person, at=at, **more) for t in tasks)
    Activity.objects.bulk_create(rows, batch_size=1000)
