"""An event's settings: one form behind the Settings page, the API and ``--set``.

To add a setting, add its column to ``Event`` and a field here. The field's name is what people type.
"""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings as site_settings
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tracker import refusals
from tracker.forms import setting_types as types
from tracker.forms.inputs import MAX_SETTING
from tracker.lint.sites.profiles import PROFILES
from tracker.models import Event
from tracker.parsing.text import without_controls

# The sections of the Settings page.
EVENT = _("Event")
DATES = _("Dates")
CLAIMS = _("Claims")
CREDIT = _("Credit")
REVIEW = _("Review")


class SettingsForm(forms.Form):
    """Validating it applies the changes to the event, but does not save the event."""

    title = types.ShortText("title", EVENT, _("Title"))
    prefix = types.Prefix(  # type: ignore[assignment]  # Django takes fields out of the class.
        "prefix",
        EVENT,
        _("Title prefix"),
        help_text=_("Optional. A title with these words just before “No.” links its pull request."),
    )
    instructions = types.LongText(
        "instructions", EVENT, _("Instructions"), help_text=_("Shown on the board. You can use Markdown.")
    )
    private = types.Choice(
        "is_private",
        EVENT,
        _("Visibility"),
        choices={
            "false": (False, _("Anyone, if all its repositories are public")),
            "true": (True, _("Only its team")),
        },
    )
    language = types.Choice(
        "language",
        EVENT,
        _("Language on GitHub"),
        choices={"auto": ("", _("Automatic"))}
        | {code: (code, name) for code, name in site_settings.LANGUAGES},
    )

    # The time zone comes before the dates, which are read in it.
    time_zone = types.TimeZone(
        "time_zone",
        DATES,
        _("Time zone"),
        help_text=_("Changing the time zone does not move the start or the deadline."),
    )
    since = types.Start(
        "since",
        DATES,
        _("Start"),
        help_text=_(
            "People can claim tasks from this time. Pull requests opened earlier are not linked by title."
        ),
    )
    until = types.Deadline(
        "until",
        DATES,
        _("Deadline"),
        help_text=_("People cannot claim tasks after this time. Pull requests opened later earn no points."),
    )

    claims = types.Choice(
        "exclusive",
        CLAIMS,
        _("Claims"),
        choices={
            "exclusive": (True, _("Exclusive: one person per task")),
            "open": (False, _("Open race: the first merge wins")),
        },
    )
    claim_limit = types.Number(
        "claim_limit",
        CLAIMS,
        _("Limit per person"),
        help_text=_("Tasks that are done, withdrawn or in review do not count. 0 means no limit."),
    )
    remind_after = types.Hours(
        "remind_hours",
        CLAIMS,
        _("Remind about idle claims after"),
        help_text=_("Days or hours, like 5d or 36h. 0 means never."),
    )
    release_after = types.Hours(
        "release_hours",
        CLAIMS,
        _("Release idle claims after"),
        help_text=_(
            "Counted from the last activity, like the reminder. "
            "The timer stops while a pull request waits for a reviewer."
        ),
    )

    points = types.Points(
        "",
        CREDIT,
        _("Points"),
        help_text=_("For easy, medium and hard tasks. A task with no difficulty counts as easy."),
    )
    ranked = types.Choice(
        "is_ranked",
        CREDIT,
        _("Leaderboard"),
        choices={"true": (True, _("Ranked by points")), "false": (False, _("Not ranked, sorted by name"))},
    )

    response_hours = types.Number(
        "response_hours",
        REVIEW,
        _("Promised response time, in hours"),
        help_text=_(
            "The queue marks a pull request as overdue when it waits longer than this for a reviewer. "
            "0 turns this off."
        ),
    )
    bots = types.Logins(
        "bots",
        REVIEW,
        _("Bot accounts"),
        help_text=_("Logins whose comments and reviews are ignored. Well-known bots need not be listed."),
    )
    paths = types.Paths(
        "paths",
        REVIEW,
        _("Docs paths"),
        help_text=_(
            "Optional. A pull request that changes files in these folders joins the queue, even if it names "
            "no task."
        ),
    )
    profile = types.Choice(
        "profile",
        REVIEW,
        _("Page conventions"),
        help_text=_(
            "Automatic uses [tool.docathon] on the base branch. "
            "If there is none, it detects the conventions from the layout of the pages."
        ),
        choices={
            "auto": ("", _("Automatic")),
            **{name: (name, name) for name in PROFILES},
            "none": ("none", _("No conventions")),
        },
    )
    source = types.RepositoryName(
        "source_repository",
        REVIEW,
        _("Repository of the library's source"),
        help_text=_("Optional. Signatures and copied examples are checked against its default branch."),
    )
    proposals = types.RepositoryName(
        "proposal_repository",
        REVIEW,
        _("Repository for proposals"),
        help_text=_("Optional. Pull requests in this repository are proposals, and do not finish a task."),
    )

    # These two have forms of their own on the site, and a copy of an event does not get them.
    publish = types.OnSince("publish_since")
    blocked = types.BlockedLogins("")

    def __init__(self, event: Event, changes: Mapping[str, str] | None = None) -> None:
        shown = typed_settings(event)
        typed = {name: without_controls(text).strip() for name, text in (changes or {}).items()}
        # A page sends back what it first showed, so that saving does not undo another organizer's change.
        first_shown = {f"initial-{name}": text for name, text in shown.items()}
        data = None if changes is None else shown | first_shown | typed
        super().__init__(data, initial=shown)
        self.event = event
        # A time that comes back as it was shown is no change, so it keeps its moment in a new time zone.
        self._changes = {
            name: typed[name]
            for name, setting in SETTINGS.items()
            if name in typed and not setting.is_same(typed[name], setting.text_of(event))
        }

    def clean(self) -> None:
        event = self.event
        for name, text in self._changes.items():
            try:
                SETTINGS[name].apply(event, text)
            except types.Expected as expected:
                message = gettext("This must be %(expected)s, not “%(value)s”.")
                self.add_error(name, message % {"expected": expected, "value": text[:MAX_SETTING]})
        if self.errors:
            return
        if event.until and event.until <= event.since:
            self.add_error("until", gettext("The deadline must come after the start."))
        if event.remind_hours and 0 < event.release_hours <= event.remind_hours:
            self.add_error(
                "release_after", gettext("The release time must be longer than the reminder time.")
            )

    def check_time_zone(self, zone_on_page: str | None) -> None:
        """Adds an error to each new date, if it was typed on a page that showed another time zone."""
        if self.is_valid() and zone_on_page not in (None, self.event.time_zone):
            message = gettext(
                "Someone has just changed the time zone to %(zone)s. Check this time, and save again."
            )
            for name in self._changes.keys() & {"since", "until"}:
                self.add_error(name, message % {"zone": self.event.time_zone})

    def sections(self) -> list[tuple[Any, list[forms.BoundField]]]:
        """Returns each heading of the Settings page with its fields."""
        fields_under: dict[Any, list[forms.BoundField]] = {}
        for name, setting in PAGE_SETTINGS.items():
            fields_under.setdefault(setting.section, []).append(self[name])
        return list(fields_under.items())


SETTINGS = {
    name: field for name, field in SettingsForm.base_fields.items() if isinstance(field, types.Setting)
}
PAGE_SETTINGS = {name: setting for name, setting in SETTINGS.items() if setting.section is not None}


def typed_settings(event: Event, wanted: Mapping[str, types.Setting] = PAGE_SETTINGS) -> dict[str, str]:
    """Returns the event's settings as people would type them."""
    return {name: setting.text_of(event) for name, setting in wanted.items()}


def changed_on_page(posted: Mapping[str, Any]) -> dict[str, str]:
    """Returns the settings that were changed since the page was shown."""
    changes = {}
    for name, setting in PAGE_SETTINGS.items():
        shown = posted.get(f"initial-{name}")
        if name in posted and (shown is None or not setting.is_same(posted[name], shown)):
            changes[name] = posted[name]
    return changes


def apply_settings(event: Event, changes: Mapping[str, str]) -> None:
    """Changes the event, but does not save it. The first wrong name or value is refused."""
    for name in changes:
        if name not in SETTINGS:
            raise refusals.UNKNOWN_SETTING(name=name, names=", ".join(SETTINGS))
    for name, errors in SettingsForm(event, changes).errors.items():
        raise refusals.BAD_SETTING(name=name, error=errors[0])
