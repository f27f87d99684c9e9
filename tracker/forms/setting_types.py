"""The types of setting. Each reads a text into the event's columns, and gives that text back."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.forms.inputs import LIST_ITEM, MAX_SETTING, repository_name, typed_logins, typed_paths
from tracker.models import Event, Repository
from tracker.models.events import BEFORE_GITHUB
from tracker.parsing.names import LOGIN
from tracker.parsing.text import plain
from tracker.parsing.titles import bare_prefix
from tracker.refusals import Refused

MAX_LONG_TEXT = 20_000
MAX_LOGINS = 1000
_NUMBER = re.compile(r"[0-9]{1,6}")


class Expected(Exception):
    """Its argument says what the value should have been."""


class Setting(forms.CharField):
    """A form field that is stored in a column of the event.

    ``section`` is its heading on the Settings page. Without one, only the API and ``--set`` have it.
    """

    def __init__(self, column: str, section: Any = None, label: Any = "", **options: Any) -> None:
        super().__init__(label=label, required=False, show_hidden_initial=True, **options)
        self.column = column
        self.section = section

    def apply(self, event: Event, text: str) -> None:
        """Changes the event, but does not save it."""
        setattr(event, self.column, self.read(text, event))

    def text_of(self, event: Event) -> str:
        """Returns the event's value as people would type it."""
        return self.write(getattr(event, self.column), event)

    def is_same(self, text: str, shown: str) -> bool:
        return text == shown

    def read(self, text: str, event: Event) -> object:
        """Returns the column's value, or raises ``Expected``."""
        raise NotImplementedError

    def write(self, value: Any, event: Event) -> str:
        """Returns the text for a value of the column."""
        return str(value)


class ShortText(Setting):
    def read(self, text: str, event: Event) -> str:
        if not re.search(r"\w", text):
            raise Expected(_("a text with a letter or a digit"))
        if len(text) > MAX_SETTING:
            raise Expected(_("between 1 and %(most)d characters long") % {"most": MAX_SETTING})
        return " ".join(text.split())


class Prefix(ShortText):
    def read(self, text: str, event: Event) -> str:
        return super().read(bare_prefix(text), event) if text.strip() else ""


class LongText(Setting):
    widget = forms.Textarea({"rows": 6})

    def read(self, text: str, event: Event) -> str:
        if len(text) > MAX_LONG_TEXT:
            raise Expected(_("between 1 and %(most)d characters long") % {"most": MAX_LONG_TEXT})
        return text


class Choice(Setting):
    """``choices`` has, for each word that people type, the column's value and a label."""

    def __init__(self, *arguments: Any, choices: Mapping[str, tuple[object, Any]], **options: Any) -> None:
        labels = [(word, label) for word, (_value, label) in choices.items()]
        super().__init__(*arguments, widget=forms.Select(choices=labels), **options)
        self.values = {word: value for word, (value, _label) in choices.items()}

    def read(self, text: str, event: Event) -> object:
        word = text.lower() or "auto"
        if word not in self.values:
            raise Expected(" | ".join(self.values))
        return self.values[word]

    def write(self, value: object, event: Event) -> str:
        for word, known in self.values.items():
            if known == value:
                return word
        return str(value)


class Number(Setting):
    widget = forms.NumberInput({"min": 0})

    def read(self, text: str, event: Event) -> int:
        if not _NUMBER.fullmatch(plain(text)):
            raise Expected(_("a whole number below a million, 0 for no limit"))
        return int(plain(text))


class Hours(Setting):
    def read(self, text: str, event: Event) -> int:
        match = re.fullmatch(r"0|([0-9]{1,4}) ?(?:(d|days?|天)|h|hours?|小时)", plain(text).lower())
        if not match:
            raise Expected(_("a duration like 5d or 36h, 0 for never"))
        count = int(match[1] or 0)
        is_days = bool(match[2])
        return count * 24 if is_days else count

    def write(self, value: int, event: Event) -> str:
        if not value:
            return "0"
        return f"{value}h" if value % 24 else f"{value // 24}d"


@cache
def _time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


class TimeZone(Setting):
    widget = forms.Select(choices=lambda: [(name, name) for name in _time_zones()])  # type: ignore[arg-type]

    def read(self, text: str, event: Event) -> str:
        if text not in _time_zones():
            raise Expected(_("a time zone like Asia/Shanghai"))
        return text


class Start(Setting):
    """A date or a time, in the event's time zone unless it names another."""

    widget = forms.TextInput({"type": "datetime-local", "step": 1})
    when_empty: datetime | None = BEFORE_GITHUB
    time_of_bare_date = timedelta()

    def read(self, text: str, event: Event) -> datetime | None:
        if not text:
            return self.when_empty
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = None
        if not moment or not 1970 < moment.year < 3000:
            raise Expected(_("a date like 2025-03-07"))
        if len(text) <= len("2025-03-07"):
            moment += self.time_of_bare_date
        return moment if moment.tzinfo else moment.replace(tzinfo=event.zone)

    def write(self, value: datetime | None, event: Event) -> str:
        if not value or value == BEFORE_GITHUB:
            return ""
        return f"{value.astimezone(event.zone):%Y-%m-%dT%H:%M:%S}"

    def is_same(self, text: str, shown: str) -> bool:
        return text in (shown, shown.removesuffix(":00"))  # Browsers leave out zero seconds.


class Deadline(Start):
    when_empty = None
    time_of_bare_date = timedelta(days=1, seconds=-1)


class Points(Setting):
    """Three numbers, for three columns."""

    def apply(self, event: Event, text: str) -> None:
        numbers = LIST_ITEM.findall(plain(text))
        if len(numbers) != 3 or not all(_NUMBER.fullmatch(number) for number in numbers):
            raise Expected(_("three whole numbers like 2, 5, 10"))
        event.easy_points, event.medium_points, event.hard_points = (int(number) for number in numbers)

    def text_of(self, event: Event) -> str:
        return f"{event.easy_points}, {event.medium_points}, {event.hard_points}"


class Paths(Setting):
    """The whole repository is typed as a dot, and stored as an empty path."""

    widget = forms.TextInput({"placeholder": "docs/api, docs/guides"})

    def read(self, text: str, event: Event) -> list[str]:
        if len(text) > 10 * MAX_SETTING or re.search(r"[*?]|\.\.", text):
            raise Expected(_("folders or files of the repository, without wildcards"))
        return ["" if path == "." else path for path in typed_paths(text)]

    def write(self, value: list[str], event: Event) -> str:
        return ", ".join(path or "." for path in value)


class Logins(Setting):
    def read(self, text: str, event: Event) -> list[str]:
        logins = typed_logins(text)
        are_valid = all(re.fullmatch(rf"{LOGIN}(?:\[bot\])?|local:.+", login) for login in logins)
        if len(logins) > MAX_LOGINS or not are_valid:
            raise Expected(_("GitHub logins, separated by commas"))
        return [login.lower() for login in logins]

    def write(self, value: list[str], event: Event) -> str:
        return ", ".join(value)


class BlockedLogins(Logins):
    """Blocks are rows of their own table, so this only checks the text. ``configure_event`` stores them."""

    def apply(self, event: Event, text: str) -> None:
        self.read(text, event)

    def text_of(self, event: Event) -> str:
        return ", ".join(block.person.handle for block in event.blocks.all())


class RepositoryName(Setting):
    """``configure_event`` adds the repository to the event first. In a preview, it is not saved yet."""

    widget = forms.TextInput({"placeholder": "OWNER/NAME"})

    def read(self, text: str, event: Event) -> Repository | None:
        if not text:
            return None
        try:
            name = repository_name(text)
        except Refused:
            raise Expected("OWNER/NAME") from None
        return event.repositories.filter(name__iexact=name).first() or Repository(name=name)

    def write(self, value: Repository | None, event: Event) -> str:
        return value.name if value else ""


class OnSince(Setting):
    """True or false. The column has the time when it was turned on."""

    def read(self, text: str, event: Event) -> datetime | None:
        if text.lower() == "false":
            return None
        if text.lower() != "true":
            raise Expected("true | false")
        # GitHub's times are whole seconds.
        return getattr(event, self.column) or timezone.now().replace(microsecond=0)

    def write(self, value: datetime | None, event: Event) -> str:
        return "true" if value else "false"
