"""A fault is a kind of mistake. A finding is one fault at one line of a page."""

import json
from collections.abc import Mapping
from enum import StrEnum
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

_LONGEST_VALUE = 120


class Severity(StrEnum):
    ERROR = "error"  # the page is broken, or says something false
    WARNING = "warning"
    STYLE = "style"


class Message(NamedTuple):
    en: str
    zh_hans: str

    def filled(self, values: Mapping[str, object]) -> "Message":
        """Return the message with these values in its placeholders."""
        short = {name: _shortened(str(value)) for name, value in values.items()}
        return Message(self.en.format_map(short), self.zh_hans.format_map(short))


class Fix(NamedTuple):
    """New lines that replace the lines from ``line`` to ``end_line``."""

    line: int
    end_line: int
    lines: tuple[str, ...]


class Finding(NamedTuple):
    line: int
    rule: str
    severity: Severity
    message: Message
    fix: Fix | None = None
    subject: str = ""  # equal for two findings of the same fault about the same thing
    also: tuple[int, ...] = ()  # more lines with the same fault
    line_text: str = ""
    opt_in: bool = False

    def fingerprint(self, path: str) -> str:
        """Return a code for this finding. It stays the same when the line moves or the wording changes."""
        return _digest(path, self.subject, self.line_text)

    def places(self, path: str) -> list[str]:
        """Return a code for each of its lines. These also stay the same when findings are grouped anew."""
        return [_digest(path, self.rule, text) for text in self.line_text.split("\n")]

    def with_sentence(self, sentence: Message, **values: object) -> "Finding":
        """Return a copy whose message ends with this sentence."""
        more = sentence.filled(values)
        return self._replace(message=Message(self.message.en + more.en, self.message.zh_hans + more.zh_hans))


class Fault(NamedTuple):
    """One thing that can be wrong with a page, and what to tell its author. See ``rules.register_fault``."""

    id: str
    severity: Severity
    message: Message
    opt_in: bool = False

    @property
    def rule(self) -> str:
        return self.id.partition("/")[0]

    def at(self, line: int, fix: Fix | str | None = None, **values: object) -> Finding:
        """Return a finding on this line. A fix that is a string replaces the line.

        The values fill the message. Use the name ``near`` for a quote of the text around the fault.
        """
        if isinstance(fix, str):
            fix = Fix(line, line, tuple(fix.split("\n")))
        message = self.message.filled(values)
        subject = self._subject(values | {"near": ""})
        return Finding(line, self.rule, self.severity, message, fix, subject, opt_in=self.opt_in)

    def as_warning(self) -> "Fault":
        return self._replace(severity=Severity.WARNING)

    def warning_if(self, may_be_right: object) -> "Fault":
        """Return this fault, but as a warning if the page may be right after all."""
        return self.as_warning() if may_be_right else self

    def _subject(self, values: Mapping[str, object]) -> str:
        if wording := first_wording().get(self.id):
            return wording.format_map(values)
        return f"{self.id} {sorted(values.items())}"


@cache
def first_wording() -> dict[str, str]:
    """Return the English messages of the first release, by the id of their fault.

    That release made fingerprints from its messages, and sites have stored them. So these faults still use
    their first wording for the fingerprint, though nobody sees it. Never edit the file or add to it.
    """
    return dict(json.loads(Path(__file__).with_name("first_wording.json").read_bytes()))


def _digest(*parts: str) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:20]


def _shortened(value: str) -> str:
    """Return the value, cut to a readable length and with only printable characters."""
    if len(value) > _LONGEST_VALUE:
        value = f"{value[:_LONGEST_VALUE]}…"
    if value.isprintable():
        return value
    return "".join(char if char.isprintable() else " " for char in value)
