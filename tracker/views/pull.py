"""One pull request: its pages, findings and collisions, and what a reviewer can decide about it."""

import re
from urllib.parse import quote

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from tracker.actions import reviews
from tracker.forms.typed_tasks import as_typed
from tracker.models import Event, Person, Picture, PullRequest
from tracker.queries.advice import advice_to_author, corrected_title, notes_on
from tracker.queries.filters import matching_pulls
from tracker.queries.linking import why_not_linked
from tracker.queries.open_pulls import cached_submissions, past_submissions
from tracker.views.helpers.changed_pages import changed_pages
from tracker.views.helpers.common import (
    go_back,
    render_event,
    reporting_refusal,
    signed_in,
    viewer,
    visible_event,
)

OTHER_FILES_SHOWN = 50


def pull(request: HttpRequest, slug: str, repository: str, number: str) -> HttpResponse:
    event = visible_event(request, slug)
    person = viewer(request)
    shown = _pull(event, repository, number)
    open_submissions = cached_submissions(event)
    submissions = [submission for submission in open_submissions if submission.pull == shown]
    if not submissions:
        submissions = past_submissions(event, PullRequest.objects.filter(pk=shown.pk))
    if not submissions:
        return redirect("activity", slug)
    [submission] = submissions
    queue = [queued.pull for queued in matching_pulls(open_submissions, request.GET, person)]
    previous_pull, next_pull = _neighbours(queue, shown, request.GET.get("then"))
    is_author = person is not None and person == shown.author
    pages = changed_pages(event, submission.run)
    other_files = sorted(set(submission.paths) - {page.path for page in pages})
    is_reviewer = event.is_reviewed_by(person)
    suggestions = event.suggestions.filter(pull=shown).exclude(task=None).order_by("task__sort_key")
    suggested = submission.suggested
    if not submission.tasks and not suggested:
        suggested = [row.task for row in suggestions.select_related("task") if row.task]
    context = {
        "submission": submission,
        "pull": submission.pull,
        "notes": notes_on(submission),
        "corrected_title": corrected_title(submission) if submission.wait else None,
        "suggested_ids": as_typed(event, suggested),
        "why_not_linked": why_not_linked(shown, suggested) if suggested and not submission.tasks else "",
        "can_link": submission.suggested or not submission.tasks,
        "advice": advice_to_author(submission) if is_author else None,
        "pages": pages,
        "other_files": other_files[:OTHER_FILES_SHOWN],
        "more_files": len(other_files[OTHER_FILES_SHOWN:]),
        "previous": previous_pull,
        "next": next_pull,
        "can_assign": is_reviewer and submission.wait,
        "can_review": is_reviewer and submission.wait and person != shown.author,
        "is_assigned_to_me": person and submission.reviewer.lower() == person.handle.lower(),
        "colleagues": [
            other for other in event.reviewers().order_by("login") if other not in (person, shown.author)
        ],
    }
    return render_event(request, "events/pull.html", event, context)


def picture(request: HttpRequest, slug: str, repository: str, number: str, blob: str) -> HttpResponse:
    shown = _pull(visible_event(request, slug), repository, number)
    image = Picture.objects.filter(run__pull=shown, blob=blob).first()
    if not image:
        raise Http404
    return HttpResponse(image.content, image.media_type, headers={"Cache-Control": "private, max-age=3600"})


@require_POST
@signed_in
def assign(request: HttpRequest, person: Person, slug: str, repository: str, number: str) -> HttpResponse:
    event = visible_event(request, slug)
    choice = request.POST.get("reviewer", "")
    if not re.fullmatch(r"nobody|[0-9]{1,9}", choice):
        raise Http404
    reviewer = None if choice == "nobody" else get_object_or_404(Person, pk=choice)
    with reporting_refusal(request):
        reviews.set_reviewer(
            actor=person, event=event, pull=_pull(event, repository, number), reviewer=reviewer
        )
    return go_back(request, event)


@require_POST
@signed_in
def dismiss(request: HttpRequest, person: Person, slug: str, repository: str, number: str) -> HttpResponse:
    event = visible_event(request, slug)
    shown = _pull(event, repository, number)
    fingerprint = request.POST.get("finding", "")
    with reporting_refusal(request):
        if "restore" in request.POST:
            reviews.restore(actor=person, event=event, pull=shown, fingerprint=fingerprint)
        else:
            reason = request.POST.get("reason", "")
            reviews.dismiss(actor=person, event=event, pull=shown, fingerprint=fingerprint, reason=reason)
    page = reverse(
        "pull", args=[slug, repository, number], query=request.GET, fragment=f"finding-{quote(fingerprint)}"
    )
    return redirect(page)


def _pull(event: Event, repository: str, number: str) -> PullRequest:
    # An unlinked pull request keeps its page, so that the organizer who unlinked it can return there.
    pulls = PullRequest.objects.of(event) | PullRequest.objects.filter(pk__in=event.rulings.values("pull"))
    pulls = pulls.filter(repository__events=event, is_hidden=False).select_related("repository", "author")
    return get_object_or_404(pulls, repository__name__iexact=repository, number=number)


def _neighbours(
    queue: list[PullRequest], shown: PullRequest, next_pk: str | None
) -> tuple[PullRequest | None, PullRequest | None]:
    """Returns the pull requests before and after ``shown`` in the queue."""
    position = queue.index(shown) if shown in queue else -1
    previous = queue[position - 1] if position > 0 else None
    # A dismissal can move the pull request to another section. ``next_pk`` is what came next before that.
    for other in queue:
        if str(other.pk) == next_pk:
            return previous, other
    following = queue[position + 1] if position + 1 < len(queue) else None
    return previous, following
