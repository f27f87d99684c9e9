"""Importing in two steps: read a list and preview it, then save exactly what was previewed."""

from itertools import count
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django_htmx.http import HttpResponseClientRefresh

from tracker.actions.importing import sources
from tracker.actions.importing.drafts import keep_draft, source_of, start_scan
from tracker.actions.importing.lists import ImportReport, ImportSource, import_list
from tracker.actions.importing.preview import marks_of
from tracker.forms.imports import CopyForm, NewEventForm, ScanForm, SourceForm
from tracker.forms.settings import typed_settings
from tracker.models import Draft, Event, Person, Status
from tracker.parsing.titles import title_for
from tracker.sync.issue_source import from_issue
from tracker.views.helpers.common import organized_event, reporting_refusal, require, signed_in

ROWS_PREVIEWED = 500
_FORMS = {"list": SourceForm, "scan": ScanForm, "copy": CopyForm}


@signed_in
def import_tasks(request: HttpRequest, person: Person, slug: str = "") -> HttpResponse:
    event = organized_event(request, slug) if slug else None
    require(bool(event) or person.is_administrator)
    way = request.GET.get("from", "")
    way = way if way in _FORMS and not (event and way == "copy") else "list"
    issue, again = getattr(event, "issue", None), "again" in request.POST
    form = (
        _FORMS[way](request.POST, request.FILES) if request.method == "POST" and not again else _FORMS[way]()
    )
    # Only an administrator may point the site's credentials at an issue.
    if way == "list" and (issue or not person.is_administrator):
        del form.fields["issue"]
    with reporting_refusal(request):
        if isinstance(form, ScanForm) and form.is_valid():
            return redirect("draft", start_scan(actor=person, event=event, scan=form.scan()).pk)
        if (
            source := from_issue(issue.ref)
            if issue and again
            else form.is_valid() and _read(form.cleaned_data)
        ):
            return redirect("draft", keep_draft(actor=person, event=event, source=source).pk)
    return render(request, "imports/source.html", {"event": event, "issue": issue, "form": form, "way": way})


@signed_in
def draft(request: HttpRequest, person: Person, pk: int) -> HttpResponse:
    if not (found := person.drafts.filter(pk=pk).first()):
        messages.error(request, _("That preview has expired. Start the import again."))
        return redirect("home")
    require(found.event.is_organized_by(person) if found.event else person.is_administrator)
    if (found.source or found.failure) and "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    source = source_of(found) if found.source else None
    if not source or (source.scanned and not source.task_list.tasks):
        return render(request, "imports/scan.html", {"draft": found, "event": found.event})
    return _preview(request, person, found, source)


def _read(given: dict[str, Any]) -> ImportSource:
    if original := given.get("original"):
        return sources.from_event(original, given["keep"])
    if file := given["file"]:
        return sources.from_file(file.name, file)
    return from_issue(given["issue"]) if given.get("issue") else sources.from_text(given["text"])


def _suggestions(source: ImportSource) -> dict[str, Any]:
    stem = slugify(source.prefix or source.title)[:50].strip("-") or "docathon"
    slugs = (stem if attempt == 1 else f"{stem}-{attempt}" for attempt in count(1))
    slug = next(slug for slug in slugs if not Event.objects.filter(slug=slug).exists())
    home = [source.repository.name] if source.repository else source.repositories
    return {
        **typed_settings(Event(title=source.title or slug, prefix=source.prefix or slug)),
        "proposals": source.proposal_repository(),
        **source.settings,
        "slug": slug,
        "repositories": ", ".join(dict.fromkeys([*home, *source.linked_repositories()])),
    }


def _preview(request: HttpRequest, person: Person, found: Draft, source: ImportSource) -> HttpResponse:
    """The form is for a new event: an existing one keeps its settings."""
    event, is_saving = found.event, "save" in request.POST
    form = None if event else NewEventForm(request.POST or _suggestions(source))
    context: dict[str, Any] = {"event": event, "form": form}
    choices: dict[str, Any] = {"slug": event.slug, "repositories": source.repositories} if event else {}
    if event and source.settings.get("source") and not event.source_repository:
        choices["settings"] = {"source": source.settings["source"]}
    if form and form.is_valid():
        choices = {name: form.cleaned_data[name] for name in ("slug", "repositories")}
        choices["settings"] = form.settings
    if choices:
        with reporting_refusal(request):
            report = import_list(actor=person, source=source, dry_run=not is_saving, **choices)
            if is_saving:
                found.delete()
                tasks = len(report.changes.listed)
                message = ngettext("Imported %(count)d task.", "Imported %(count)d tasks.", tasks)
                messages.success(request, message % {"count": tasks})
                return redirect(report.event)
            context |= _described(report)
    return render(request, "imports/preview.html", context)


def _described(report: ImportReport) -> dict[str, Any]:
    """What changes comes first, so that a long list hides none of it."""
    listed, marks = report.changes.listed, {} if report.created else marks_of(report.event, report.changes)
    tasks = [*((task, ()) for task in report.changes.dropped), *((task, row.work) for task, row in listed)]
    tasks.sort(key=lambda pair: pair[0].sort_key not in marks)
    rows = [
        (task, marks.get(task.sort_key), [(work, Status[work.status.upper()]) for work in shown])
        for task, shown in tasks[:ROWS_PREVIEWED]
    ]
    return {
        "report": report,
        "rows": rows,
        "rows_left_out": len(tasks) - len(rows),
        "withdrawn": Status.WITHDRAWN,
        "example_title": title_for(report.event.prefix, [listed[0][0].number if listed else "1"]),
    }
