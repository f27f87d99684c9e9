"""The Publishing page: its switch, a preview of what would be written to GitHub, and past writes."""

from difflib import unified_diff
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.translation import gettext as _

from tracker.actions.events import configure_event
from tracker.actions.permissions import require_not_sample
from tracker.models import Command, Event, Person, Write
from tracker.models.events import BEFORE_GITHUB
from tracker.publishing import plan
from tracker.publishing.board import Board, TooLong
from tracker.publishing.replies import reply_to
from tracker.site_config import has_credentials
from tracker.views.helpers.common import organized_event, render_event, reporting_refusal, signed_in

WRITES_PER_PAGE = 30
COMMENTS_PREVIEWED = 3


@signed_in
def publishing(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    if event.is_sample:
        with reporting_refusal(request):
            require_not_sample(event)
        return redirect("settings", slug)
    if request.method == "POST":
        with reporting_refusal(request):
            configure_event(actor=person, event=event, settings={"publish": request.POST.get("publish", "")})
            messages.success(request, _("The settings are saved."))
        return redirect("publishing", slug)
    writes = Write.objects.filter(post__event=event).select_related("post__repository").defer("body_read")
    with translation.override(event.published_language):
        context = _preview(event)
    context |= {
        "page": Paginator(writes.order_by("-pk"), WRITES_PER_PAGE).get_page(request.GET.get("page")),
        "has_credentials": has_credentials(),
        "barred": [
            repository for repository in event.repositories.all() if not event.may_write_to(repository)
        ],
    }
    return render_event(request, "events/publishing.html", event, context)


def _preview(event: Event) -> dict[str, Any]:
    items = plan.plan(event, BEFORE_GITHUB)
    diff = []
    is_too_long = False
    for item in items:
        if isinstance(item, plan.IssueBody):
            try:
                diff = _changed_lines(item.issue.body, Board(item.issue).updated(item.issue.body))
            except TooLong:
                is_too_long = True
    comments = [item for item in items if isinstance(item, plan.Comment) and item.key == "pull"]
    example = Command(person=Person(login="LOGIN"), accepted={"1": "claim"}, refusals={"2": "task_taken"})
    return {
        "assignees": [item for item in items if isinstance(item, plan.Assignee)],
        "diff": diff,
        "is_too_long": is_too_long,
        "comments": [(item, item.text()) for item in comments[:COMMENTS_PREVIEWED]],
        "reply": reply_to(event, example),
    }


def _changed_lines(old: str, new: str) -> list[tuple[str, str]]:
    """Returns ("added", text) or ("removed", text) for each line that differs."""
    diff = list(unified_diff(old.splitlines(), new.splitlines(), n=0))
    lines = []
    for line in diff[2:]:  # The first two lines are the diff's header.
        if line.startswith("+"):
            lines.append(("added", line[1:]))
        elif line.startswith("-"):
            lines.append(("removed", line[1:]))
    return lines
