"""Importing in two steps: read a list and preview it, then save exactly what was previewed."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django_htmx.http import HttpResponseClientRefresh

from tracker.actions.importing import sources
from tracker.actions.importing.drafts import keep_draft, source_of, start_scan, update_draft
from tracker.actions.importing.lists import ImportReport, ImportSource, import_list
from tracker.actions.importing.preview import change_labels
from tracker.forms.imports import CopyForm, NewEventForm, ScanForm, SourceForm
from tracker.forms.settings import typed_settings
from tracker.models import Draft, Event, Person, Status
from tracker.parsing.titles import title_for
from tracker.sync.issue_source import from_issue
from tracker.sync.label_source import from_label, label_in
from tracker.views.helpers.common import organized_event, reporting_refusal, require, signed_in

ROWS_PREVIEWED = 500
_FORMS = {"list": SourceForm, "scan": ScanForm, "copy": CopyForm}


@signed_in
def import_tasks(request: HttpRequest, person: Person, slug: str = "") -> HttpResponse:
    """Reads a task list into a draft. Without a slug, the draft is for a new event."""
    event = organized_event(request, slug) if slug else None
    require(bool(event) or person.is_administrator)
    way = request.GET.get("from", "")
    if way not in _FORMS or (event and way == "copy"):
        way = "list"
    issue = getattr(event, "issue", None)
    label = getattr(event, "label", None)
    reads_issue_again = "again" in request.POST
    if request.method == "POST" and not reads_issue_again:
        form = _FORMS[way](request.POST, request.FILES)
    else:
        form = _FORMS[way]()
    # Only an administrator may use the site's credentials to read another issue.
    if way == "list" and (issue or not person.is_administrator):
        del form.fields["issue"]
    with reporting_refusal(request):
        if isinstance(form, ScanForm) and form.is_valid():
            return redirect("draft", start_scan(actor=person, event=event, scan=form.scan()).pk)
        source = None
        if issue and reads_issue_again:
            source = from_issue(issue.ref)
        elif event and label and reads_issue_again:
            source = from_label(label.name, [repository.name for repository in event.repositories.all()])
        elif form.is_valid():
            source = _read_source(form.cleaned_data)
        if source:
            return redirect("draft", keep_draft(actor=person, event=event, source=source).pk)
    context = {"event": event, "issue": issue, "label": label, "form": form, "way": way}
    return render(request, "imports/source.html", context)


@signed_in
def draft(request: HttpRequest, person: Person, pk: int) -> HttpResponse:
    """Shows the preview of a draft, or the progress of its scan."""
    saved_draft = person.drafts.filter(pk=pk).first()
    if not saved_draft:
        messages.error(request, _("That preview has expired. Start the import again."))
        return redirect("home")
    require(saved_draft.event.is_organized_by(person) if saved_draft.event else person.is_administrator)
    if (saved_draft.source or saved_draft.failure) and "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    source = source_of(saved_draft) if saved_draft.source else None
    if not source or (source.scanned and not source.task_list.tasks):
        return render(request, "imports/scan.html", {"draft": saved_draft, "event": saved_draft.event})
    return _preview(request, person, saved_draft, source)


def _read_source(fields: dict[str, Any]) -> ImportSource:
    if original := fields.get("original"):
        return sources.from_event(original, fields["keep"])
    if file := fields["file"]:
        return sources.from_file(file.name, file)
    if address := fields.get("issue"):
        labelled = label_in(address)
        return from_label(*labelled) if labelled else from_issue(address)
    return sources.from_text(fields["text"])


def _unused_slug(stem: str) -> str:
    slug = stem
    attempt = 1
    while Event.objects.filter(slug=slug).exists():
        attempt += 1
        slug = f"{stem}-{attempt}"
    return slug


def _suggestions(source: ImportSource) -> dict[str, Any]:
    """Returns the first values of the form for a new event."""
    slug = _unused_slug(slugify(source.prefix or source.title)[:50].strip("-") or "docathon")
    repositories = [source.repository.name] if source.repository else source.repositories
    return {
        **typed_settings(Event(title=source.title or slug, prefix=source.suggested_prefix(slug))),
        "proposals": source.proposal_repository(),
        **source.settings,
        "slug": slug,
        "repositories": ", ".join(dict.fromkeys([*repositories, *source.linked_repositories()])),
    }


def _preview(request: HttpRequest, person: Person, saved_draft: Draft, source: ImportSource) -> HttpResponse:
    """Shows what the import would do, or saves it. Only a new event gets the settings form."""
    event = saved_draft.event
    is_saving = "save" in request.POST
    form = None if event else NewEventForm(request.POST or _suggestions(source))
    context: dict[str, Any] = {"event": event, "form": form}
    arguments: dict[str, Any] = {"slug": event.slug, "repositories": source.repositories} if event else {}
    if event and source.settings.get("source") and not event.source_repository:
        arguments["settings"] = {"source": source.settings["source"]}
    if form and form.is_valid():
        arguments = {name: form.cleaned_data[name] for name in ("slug", "repositories")}
        arguments["settings"] = form.settings
    if arguments:
        with reporting_refusal(request):
            if form and source.label:
                source = _in_repositories(saved_draft, source, arguments["repositories"])
            report = import_list(actor=person, source=source, dry_run=not is_saving, **arguments)
            if is_saving:
                saved_draft.delete()
                task_count = len(report.changes.listed)
                message = ngettext("Imported %(count)d task.", "Imported %(count)d tasks.", task_count)
                messages.success(request, message % {"count": task_count})
                is_on_github = source.repository or source.label
                return redirect("report", report.event.slug) if is_on_github else redirect(report.event)
            context |= _report_context(report)
    return render(request, "imports/preview.html", context)


def _in_repositories(saved_draft: Draft, source: ImportSource, names: list[str]) -> ImportSource:
    """Returns the label's issues in these repositories. It asks GitHub only if they are not the draft's."""
    assert source.label
    if {name.lower() for name in names} != {name.lower() for name in source.repositories}:
        source = from_label(source.label.name, names)
        update_draft(saved_draft, source)
    return source


def _report_context(report: ImportReport) -> dict[str, Any]:
    listed = report.changes.listed
    marks = {} if report.created else change_labels(report.event, report.changes)
    tasks = [*((task, ()) for task in report.changes.dropped), *((task, row.work) for task, row in listed)]
    # Changed tasks come first, so that they are shown even when a long list is cut.
    tasks.sort(key=lambda pair: pair[0].sort_key not in marks)
    rows = []
    for task, progress in tasks[:ROWS_PREVIEWED]:
        statuses = [(entry, Status[entry.status.upper()]) for entry in progress]
        rows.append((task, marks.get(task.sort_key), statuses))
    example_number = listed[0][0].number if listed else "1"
    return {
        "report": report,
        "rows": rows,
        "rows_left_out": len(tasks) - len(rows),
        "withdrawn": Status.WITHDRAWN,
        "example_title": title_for(report.event.prefix, [example_number]) if report.event.prefix else "",
        "is_label": bool(report.issue_changes),
    }
