"""Importing in two steps: read a list and preview it, then save exactly what was previewed."""

import secrets
from dataclasses import asdict
from itertools import count
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.actions.imports import Report, Source, import_list
from tracker.github.snapshots import RepositorySnapshot
from tracker.models import Event, Person, Status
from tracker.parsing.titles import title_for
from tracker.sync import sources
from tracker.views.common import reporting_refusal, require, signed_in, visible_event
from tracker.views.forms import NewEventForm, SettingsForm, SourceForm

ROWS_PREVIEWED = 500


@signed_in
def import_tasks(request: HttpRequest, person: Person, slug: str = "") -> HttpResponse:
    event = visible_event(request, slug) if slug else None
    require(event.is_organized_by(person) if event else person.is_administrator)
    if "draft" in request.POST:
        if source := _drafted(request):
            return _preview(request, person, event, source, None if event else NewEventForm(request.POST))
        messages.error(request, _("That preview has expired. Read the list again."))
        return redirect(request.path)

    again = "again" in request.POST
    form = SourceForm(request.POST, request.FILES) if request.method == "POST" and not again else SourceForm()
    issue = getattr(event, "issue", None)
    # Only an administrator may point the site's credentials at an issue.
    if issue or not person.is_administrator:
        del form.fields["issue"]
    with reporting_refusal(request):
        if source := sources.from_issue(issue.ref) if issue and again else _read(form):
            new_event = None if event else NewEventForm(_suggestions(source))
            request.session["import"] = {"draft": secrets.token_hex(), "source": asdict(source)}
            return _preview(request, person, event, source, new_event)
    return render(request, "imports/source.html", {"event": event, "issue": issue, "form": form})


def _read(form: SourceForm) -> Source | None:
    if not form.is_valid():
        return None
    if file := form.cleaned_data["file"]:
        return sources.from_file(file.name, file)
    if issue := form.cleaned_data.get("issue"):
        return sources.from_issue(issue)
    return sources.from_text(form.cleaned_data["text"])


def _drafted(request: HttpRequest) -> Source | None:
    draft = request.session.get("import", {})
    if draft.get("draft") != request.POST["draft"]:
        return None
    repository = draft["source"]["repository"]
    return Source(**draft["source"] | {"repository": repository and RepositorySnapshot(**repository)})


def _suggestions(source: Source) -> dict[str, Any]:
    stem = slugify(source.prefix or source.title)[:50].strip("-") or "docathon"
    slugs = (stem if attempt == 1 else f"{stem}-{attempt}" for attempt in count(1))
    slug = next(slug for slug in slugs if not Event.objects.filter(slug=slug).exists())
    home = [source.repository.name] if source.repository else []
    return SettingsForm.values_of(Event(title=source.title or slug, prefix=source.prefix or slug)) | {
        "slug": slug,
        "repositories": ", ".join(dict.fromkeys([*home, *source.linked_repositories()])),
        "proposals": source.proposal_repository(),
    }


def _preview(
    request: HttpRequest, person: Person, event: Event | None, source: Source, form: NewEventForm | None
) -> HttpResponse:
    """The form is for a new event: an existing one keeps its settings."""
    context: dict[str, Any] = {"event": event, "form": form, "draft": request.session["import"]["draft"]}
    choices: dict[str, Any] = {"slug": event.slug} if event else {}
    if form and form.is_valid():
        choices = {name: form.cleaned_data[name] for name in ("slug", "repositories")} | {
            "settings": form.settings()
        }
    if choices:
        with reporting_refusal(request):
            report = import_list(actor=person, source=source, dry_run="save" not in request.POST, **choices)
            if "save" in request.POST:
                del request.session["import"]
                tasks = len(report.changes.listed)
                message = ngettext("Imported %(count)d task.", "Imported %(count)d tasks.", tasks)
                messages.success(request, message % {"count": tasks})
                return redirect(report.event)
            context |= _described(report)
    return render(request, "imports/preview.html", context)


def _described(report: Report) -> dict[str, Any]:
    listed = report.changes.listed
    rows = [
        (task, [(work, Status[work.status.upper()]) for work in row.work])
        for task, row in listed[:ROWS_PREVIEWED]
    ]
    return {
        "report": report,
        "rows": rows,
        "rows_left_out": len(listed) - len(rows),
        "withdrawn": Status.WITHDRAWN,
        "example_title": title_for(report.event.prefix, [listed[0][0].number]),
    }
