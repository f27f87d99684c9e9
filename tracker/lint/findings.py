from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    ERROR = "error"  # the page is broken or false
    WARNING = "warning"
    STYLE = "style"


@dataclass(frozen=True, order=True)
class Message:
    en: str
    zh_hans: str

    def format(self, **facts: str) -> "Message":
        return Message(self.en.format(**facts), self.zh_hans.format(**facts))


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int
    rule: str
    severity: Severity
    message: Message
