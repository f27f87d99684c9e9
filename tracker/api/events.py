"""API operations for events, and for their settings, progress, results and activity."""

from django.http import HttpRequest
from ninja import Body, Query, Router

from tracker.actions.events import configure_event
from tracker.api.access import ANYONE, SignedRequest, caller, visible_event
from tracker.api.schemas import ActivityOut, EventOut, Page, Paging, ProgressOut, ScoreOut, Text, or_errors
from tracker.exports.documents import score_json
from tracker.forms.settings import SETTINGS, typed_settings
from tracker.models import Activity, Event, Status
from tracker.parsing.ids import sort_key
from tracker.queries.progress import progress_of, status_counts_of
from tracker.queries.scores import cached_scores
from tracker.queries.statistics import Track

router = Router(tags=["events"])


class ActivityQuery(Paging):
    task: Text | None = None
    verb: Activity.Verb | None = None


@router.get("", auth=ANYONE, response=or_errors(Page[EventOut]))
def list_events(request: HttpRequest, paging: Query[Paging]) -> object:
    events = Event.objects.visible_to(caller(request)).select_related(
        "proposal_repository", "source_repository"
    )
    return paging.of(events.prefetch_related("repositories", "blocks__person").order_by("-pk"), _event)


@router.get("/{slug}", auth=ANYONE, response=or_errors(EventOut))
def get_event(request: HttpRequest, slug: str) -> object:
    return _event(visible_event(request, slug))


@router.patch("/{slug}", response=or_errors(EventOut))
def change_settings(request: SignedRequest, slug: str, settings: Body[dict[str, str | bool | int]]) -> object:
    """For organizers. It takes any of the names in an event's `settings`, such as `{"claim_limit": 5}`."""
    typed = {name: str(value) for name, value in settings.items()}
    return _event(configure_event(actor=request.auth, event=visible_event(request, slug), settings=typed))


@router.get("/{slug}/progress", auth=ANYONE, response=or_errors(ProgressOut))
def get_progress(request: HttpRequest, slug: str) -> object:
    event = visible_event(request, slug)
    progress = progress_of(event)
    statuses = status_counts_of(event).counts

    return {
        "statuses": {status.slug: statuses[status] for status in Status},
        "tracks": [_track(track) for track in progress.tracks],
        "burn_up": [vars(point) for point in progress.burn_up.points],
        "queue": progress.turns,
        "median_hours_to_first_response": progress.responses.median_hours,
    }


@router.get("/{slug}/results", auth=ANYONE, response=or_errors(Page[ScoreOut]))
def list_results(request: HttpRequest, slug: str, paging: Query[Paging]) -> object:
    return paging.of(cached_scores(visible_event(request, slug)), score_json)


@router.get("/{slug}/activity", auth=ANYONE, response=or_errors(Page[ActivityOut]))
def list_activity(request: HttpRequest, slug: str, query: Query[ActivityQuery]) -> object:
    """The latest first."""
    rows = visible_event(request, slug).activity.latest_first()
    if query.task:
        rows = rows.filter(task__sort_key=sort_key(query.task))
    if query.verb:
        rows = rows.filter(verb=query.verb)
    return query.of(rows, _activity)


def _event(event: Event) -> dict[str, object]:
    return {
        "slug": event.slug,
        "title": event.title,
        "prefix": event.prefix,
        "repositories": [repository.name for repository in event.repositories.all()],
        "closed_at": event.closed_at,
        "settings": typed_settings(event, SETTINGS),
    }


def _activity(row: Activity) -> dict[str, object]:
    return {
        "at": row.at,
        "verb": row.verb,
        "task": row.task.number if row.task else None,
        "login": row.person.handle if row.person else None,
        "pull": row.pull.ref if row.pull else None,
        "organizer": row.organizer.handle if row.organizer else None,
        "reason": row.reason,
    }


def _track(track: Track) -> dict[str, object]:
    claimed, submitted, done = (count for count, _percent in track.rates)
    return {
        "track": track.name or None,
        "total": track.total,
        "claimed": claimed,
        "submitted": submitted,
        "done": done,
    }
