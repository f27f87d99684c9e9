from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

_LONGEST_FACT = 120


class Severity(StrEnum):
    ERROR = "error"  # the page is broken or false
    WARNING = "warning"
    STYLE = "style"


class Message(NamedTuple):
    en: str
    zh_hans: str

    def filled(self, facts: dict[str, object]) -> "Message":
        short = {name: _shortened(str(fact)) for name, fact in facts.items()}
        return Message(self.en.format_map(short), self.zh_hans.format_map(short))


class Fix(NamedTuple):
    """New lines in place of the lines from ``line`` to ``end_line``."""

    line: int
    end_line: int
    lines: tuple[str, ...]


class Finding(NamedTuple):
    line: int
    rule: str
    severity: Severity
    message: Message
    fix: Fix | None = None
    subject: str = ""  # what is wrong, without the words that only point at where
    also: tuple[int, ...] = ()  # more lines with the same fault
    line_text: str = ""

    def fingerprint(self, path: str) -> str:
        """The same for as long as the fault and the text of its line are, wherever that line moves."""
        return _digest(path, self.subject, self.line_text)

    def places(self, path: str) -> list[str]:
        """One for each of its lines. Unlike the fingerprint, they outlast a new wording or grouping."""
        return [_digest(path, self.rule, text) for text in self.line_text.split("\n")]

    def adding(self, sentence: Message, **facts: object) -> "Finding":
        more = sentence.filled(facts)
        return self._replace(message=Message(self.message.en + more.en, self.message.zh_hans + more.zh_hans))


class Fault(NamedTuple):
    """One thing that can be wrong with a page, and what to tell its author."""

    rule: str
    severity: Severity
    en: str
    zh_hans: str

    def at(self, line: int, fix: Fix | str | None = None, **facts: object) -> Finding:
        """A fix that is a string replaces the line. The fact ``near`` quotes the text around the fault."""
        if isinstance(fix, str):
            fix = Fix(line, line, tuple(fix.split("\n")))
        message = Message(self.en, self.zh_hans).filled(facts)
        return Finding(line, self.rule, self.severity, message, fix, self.en.format_map(facts | {"near": ""}))

    def unless(self, doubtful: object) -> "Fault":
        """What might be right after all is at most a warning."""
        return self._replace(severity=Severity.WARNING) if doubtful else self


def _digest(*facts: str) -> str:
    return sha256(ascii(facts).encode()).hexdigest()[:20]


def _shortened(fact: str) -> str:
    if len(fact) > _LONGEST_FACT:
        fact = f"{fact[:_LONGEST_FACT]}…"
    return fact if fact.isprintable() else "".join(char if char.isprintable() else " " for char in fact)
