"""Brings stored rows in line with the columns of 0003. It uses no code of the app, which may change."""

import re
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from django.db import migrations
from django.db.models import F, Q
from django.utils import timezone

OPEN, DONE = 0, 6


def read_pull_requests_again(apps: Any, schema_editor: object) -> None:
    """Their labels, base branches and endings were not kept, nor what each comment meant."""
    pulls = apps.get_model("tracker", "PullRequest").objects
    pulls.update(counted_title=F("title"))
    read = pulls.filter(state="open", repository__is_sample=False).exclude(details_of=None)
    read.update(etags={}, details_of=datetime(2007, 1, 1, tzinfo=UTC))
    apps.get_model("tracker", "Repository").objects.update(cursor={})
    apps.get_model("tracker", "Remark").objects.filter(is_maintainer=False).update(is_maintainer=None)
    apps.get_model("tracker", "Post").objects.filter(problem="too_long").update(problem="")


def forget_github_profiles(apps: Any, schema_editor: object) -> None:
    for account in apps.get_model("socialaccount", "SocialAccount").objects.all():
        account.extra_data = {"login": account.extra_data.get("login", "")}
        account.save(update_fields=["extra_data"])


def place_findings(apps: Any, schema_editor: object) -> None:
    """A preview has the text of a finding's lines. Without one, the next check fills a dismissal's places."""
    dismissals = apps.get_model("tracker", "Dismissal").objects
    for preview in apps.get_model("tracker", "Preview").objects.defer("html").iterator(100):
        texts = {line: text.strip() for _kind, _old_line, line, text in preview.rows}
        for finding in preview.run.findings.filter(path=preview.path):
            others = finding.messages["en"].partition(" The same holds on lines ")[2]
            lines = [finding.line, *map(int, re.findall(r"[0-9]+", others))]
            if "…" not in others and all(line in texts for line in lines):
                facts = ((finding.path, finding.rule, texts[line]) for line in lines)
                finding.places = [sha256(ascii(each).encode()).hexdigest()[:20] for each in facts]
                finding.save(update_fields=["places"])
                its = dismissals.filter(pull=preview.run.pull_id, fingerprint=finding.fingerprint)
                its.update(places=finding.places)


def tie_credit_to_its_work(apps: Any, schema_editor: object) -> None:
    """To someone who had finished the task by the time of the ruling: if possible, one who still has."""
    for row in apps.get_model("tracker", "Activity").objects.filter(verb="credit", ruling__kind="credit"):
        earlier = row.task.activity.filter(pk__lt=row.pk, verb__in=["merged", "listed"]).exclude(person=None)
        people = list(earlier.order_by("-verb", "at").values_list("person", "verb"))
        finished = row.task.links.filter(Q(pull__state="merged", pull__partial=False) | Q(listed_status=DONE))
        finishers = {
            listed or author for listed, author in finished.values_list("listed_person", "pull__author")
        }
        candidates = [person for person, _verb in people if person in finishers]
        candidates += [
            person for person, verb in people if verb == "merged" and row.task.pinned_status != DONE
        ]
        if row.task.pinned_status != DONE:  # Then work had finished it, even if the log does not say whose.
            candidates += sorted(filter(None, finishers))
        row.ruling.finisher_id = next(iter(candidates), None)
        row.ruling.save(update_fields=["finisher"])


def free_tasks_that_were_set_to_open(apps: Any, schema_editor: object) -> None:
    """They were shown as free while their claims and pull requests still held them."""
    for task in apps.get_model("tracker", "Task").objects.filter(pinned_status=OPEN):
        ruling = task.rulings.filter(kind="status", undone_at=None).order_by("pk").last()
        if ruling and (logged := ruling.activity.order_by("pk").first()):
            _free(task, ruling, logged)
        task.pinned_status = None
        task.save(update_fields=["pinned_status"])


def _free(task: Any, ruling: Any, logged: Any) -> None:
    """Only of the work from before the ruling. What came later counts, as it now does after such a ruling."""
    later = task.activity.filter(pk__gt=logged.pk, verb__in=["claimed", "assign", "opened", "link"])
    claims = task.claims.filter(ended_at=None).exclude(
        person__in=later.filter(pull=None).exclude(person=None).values("person")
    )
    claims.update(ended_at=timezone.now(), end="revoked", ended_by=ruling)
    links = task.links.exclude(pull__state="closed").exclude(pull__in=later.exclude(pull=None).values("pull"))
    for link in links:
        owner = ruling
        if link.pull_id:
            about = {"event_id": task.event_id, "pull_id": link.pull_id}
            owner, is_new = task.rulings.get_or_create(kind="unlink", parent=ruling, **about)
            if is_new:
                said = {"organizer_id": logged.organizer_id, "reason": logged.reason, "at": logged.at}
                task.activity.create(verb="unlink", ruling=owner, **about, **said)
        if link.listed_status is not None:
            listed = ("listed_person_id", "listed_status", "listed_repository", "listed_number")
            owner.set_aside.create(**{name: getattr(link, name) for name in listed})
        link.delete()


class Migration(migrations.Migration):
    dependencies = [
        ("socialaccount", "0006_alter_socialaccount_extra_data"),
        ("tracker", "0003_blocks_endings_and_privacy"),
    ]

    operations = [
        migrations.RunPython(read_pull_requests_again),
        migrations.RunPython(forget_github_profiles),
        migrations.RunPython(place_findings),
        migrations.RunPython(tie_credit_to_its_work),
        migrations.RunPython(free_tasks_that_were_set_to_open),
    ]
