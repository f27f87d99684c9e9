"""An event's settings as people type them, on a page or after ``--set``."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions.github.repositories import repository_named
from tracker.forms.inputs import repository_name
from tracker.lint.profiles import PROFILES
from tracker.models import Event, Repository
from tracker.models.events import BEFORE_GITHUB
from tracker.parsing.cells import LOGIN
from tracker.parsing.ids import plain
from tracker.parsing.markdown import without_controls
from tracker.parsing.titles import bare_prefix
from tracker.refusals import Refused

MAX_SETTING = 200
MAX_INSTRUCTIONS = 20_000
MAX_LOGINS = 1000
LIST_ITEM = re.compile(r"[^\s,，、;；\0]+")


class _Expected(Exception):
    """What the value should have been."""


def apply_settings(event: Event, settings: Mapping[str, str]) -> None:
    settings = {name: value for name, value in settings.items() if not _is_same_moment(event, name, value)}
    # Dates are typed in the event's zone, so that goes first.
    for name in sorted(settings, key=lambda name: name != "time_zone"):
        if name not in _READERS:
            message = _("There is no setting “%(name)s”. The settings are: %(names)s.")
            raise Refused("bad_setting", message % {"name": name, "names": ", ".join(_READERS)})
        try:
            for attribute, value in _READERS[name](event, without_controls(settings[name]).strip()).items():
                setattr(event, attribute, value)
        except _Expected as expected:
            message = _("%(name)s must be %(expected)s, not “%(value)s”.")
            facts = {"name": name, "expected": expected, "value": settings[name][:MAX_SETTING]}
            raise Refused("bad_setting", message % facts) from None
    if event.until and event.until <= event.since:
        raise Refused("bad_setting", _("The deadline must come after the start."))
    if event.remind_hours and 0 < event.release_hours <= event.remind_hours:
        raise Refused("bad_setting", _("An idle claim must be released later than it is reminded of."))


def _is_same_moment(event: Event, name: str, value: str) -> bool:
    """A time that is sent back as it was shown stays the same moment, also when the zone changes."""
    if name not in ("since", "until"):
        return False
    shown = typed_settings(event)[name]
    return value in (shown, shown.removesuffix(":00"))  # Browsers leave out zero seconds.


def typed_settings(event: Event) -> dict[str, str]:
    """The reverse of ``apply_settings``, but for ``publish``, which is never carried over."""

    def moment(at: datetime | None) -> str:
        return f"{at.astimezone(event.zone):%Y-%m-%dT%H:%M:%S}" if at and at != BEFORE_GITHUB else ""

    def duration(hours: int) -> str:
        return f"{hours}h" if hours % 24 else f"{hours // 24}d" if hours else "0"

    return {
        "title": event.title,
        "prefix": event.prefix,
        "instructions": event.instructions,
        "private": str(event.is_private).lower(),
        "time_zone": event.time_zone,
        "since": moment(event.since),
        "until": moment(event.until),
        "claims": "exclusive" if event.exclusive else "open",
        "claim_limit": str(event.claim_limit),
        "remind_after": duration(event.remind_hours),
        "release_after": duration(event.release_hours),
        "points": f"{event.easy_points}, {event.medium_points}, {event.hard_points}",
        "ranked": str(event.is_ranked).lower(),
        "language": event.language or "auto",
        "bots": ", ".join(event.bots),
        "response_hours": str(event.response_hours),
        "paths": ", ".join(path or "." for path in event.paths),
        "profile": event.profile or "auto",
        "proposals": event.proposal_repository.name if event.proposal_repository else "",
        "source": event.source_repository.name if event.source_repository else "",
    }


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def typed_paths(value: str) -> list[str]:
    return [path.removeprefix("./").strip("/") for path in LIST_ITEM.findall(value)]


def _text(value: str) -> str:
    if not re.search(r"\w", value) or len(value) > MAX_SETTING:
        raise _Expected(_("a text of 1 to %(most)d characters") % {"most": MAX_SETTING})
    return " ".join(value.split())


def _instructions(value: str) -> str:
    if len(value) > MAX_INSTRUCTIONS:
        raise _Expected(_("a text of 1 to %(most)d characters") % {"most": MAX_INSTRUCTIONS})
    return value


def _zone(value: str) -> str:
    if value not in time_zones():
        raise _Expected(_("a time zone like Asia/Shanghai"))
    return value


def _moment(event: Event, value: str, time_of_day: timedelta = timedelta()) -> datetime:
    """``time_of_day`` is what a bare date means."""
    try:
        moment = datetime.fromisoformat(value) + (time_of_day if len(value) <= 10 else timedelta())
        if not 1970 < moment.year < 3000:
            raise ValueError
    except ValueError:
        raise _Expected(_("a date like 2025-03-07")) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=event.zone)


def _one_of(value: str, *choices: str) -> str:
    if value.lower() not in choices:
        raise _Expected(" | ".join(choices))
    return value.lower()


def _number(value: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", plain(value)):
        raise _Expected(_("a whole number, 0 for no limit"))
    return int(value)


def _hours(value: str) -> int:
    match = re.fullmatch(r"0|([0-9]{1,4}) ?(?:(d|days?|天)|h|hours?|小时)", plain(value).lower())
    if not match:
        raise _Expected(_("a time like 5d or 36h, 0 for never"))
    return int(match[1] or 0) * (24 if match[2] else 1)


def _points(value: str) -> dict[str, int]:
    numbers = LIST_ITEM.findall(plain(value))
    if len(numbers) != 3 or not all(re.fullmatch(r"[0-9]{1,6}", number) for number in numbers):
        raise _Expected(_("three whole numbers like 2, 5, 10"))
    return dict(zip(("easy_points", "medium_points", "hard_points"), map(int, numbers), strict=True))


def _paths(value: str) -> list[str]:
    if len(value) > 10 * MAX_SETTING or re.search(r"[*?]|\.\.", value):
        raise _Expected(_("folders or files of the repository, without wildcards"))
    return ["" if path == "." else path for path in typed_paths(value)]


def _check_logins(event: Event, value: str) -> dict[str, Any]:
    """For a list of people that is no column of the event."""
    typed_logins(value)
    return {}


def typed_logins(value: str) -> list[str]:
    logins = [word.removeprefix("@") for word in LIST_ITEM.findall(value)]
    if len(logins) > MAX_LOGINS or not all(
        re.fullmatch(rf"{LOGIN}(?:\[bot\])?|local:.+", each) for each in logins
    ):
        raise _Expected(_("GitHub logins, separated by commas"))
    return list(dict.fromkeys(logins))


def _repository(value: str) -> Repository | None:
    return repository_named(repository_name(value)) if value else None


def _publishing(event: Event, value: str) -> dict[str, datetime | None]:
    # GitHub's times are whole seconds.
    since = event.publish_since or timezone.now().replace(microsecond=0)
    return {"publish_since": since if _one_of(value, "true", "false") == "true" else None}


_DAY_END = timedelta(days=1, seconds=-1)
_READERS: dict[str, Callable[[Event, str], Mapping[str, Any]]] = {
    "title": lambda event, value: {"title": _text(value)},
    "prefix": lambda event, value: {"prefix": _text(bare_prefix(value))},
    "instructions": lambda event, value: {"instructions": _instructions(value)},
    "time_zone": lambda event, value: {"time_zone": _zone(value)},
    "since": lambda event, value: {"since": _moment(event, value) if value else BEFORE_GITHUB},
    "until": lambda event, value: {"until": _moment(event, value, _DAY_END) if value else None},
    "claims": lambda event, value: {"exclusive": _one_of(value, "exclusive", "open") == "exclusive"},
    "claim_limit": lambda event, value: {"claim_limit": _number(value)},
    "remind_after": lambda event, value: {"remind_hours": _hours(value)},
    "release_after": lambda event, value: {"release_hours": _hours(value)},
    "points": lambda event, value: _points(value),
    "ranked": lambda event, value: {"is_ranked": _one_of(value, "true", "false") == "true"},
    "private": lambda event, value: {"is_private": _one_of(value, "true", "false") == "true"},
    "publish": _publishing,
    "language": lambda event, value: {
        "language": _one_of(value or "auto", "auto", "en", "zh-hans").removeprefix("auto")
    },
    "blocked": _check_logins,
    "bots": lambda event, value: {"bots": [login.lower() for login in typed_logins(value)]},
    "response_hours": lambda event, value: {"response_hours": _number(value)},
    "paths": lambda event, value: {"paths": _paths(value)},
    "profile": lambda event, value: {
        "profile": _one_of(value or "auto", "auto", *PROFILES, "none").removeprefix("auto")
    },
    "proposals": lambda event, value: {"proposal_repository": _repository(value)},
    "source": lambda event, value: {"source_repository": _repository(value)},
}
