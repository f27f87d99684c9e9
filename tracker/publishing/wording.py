import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

from tracker.models import Person, Repository
from tracker.parsing.writing import inert
from tracker.site_config import site_url


def mention(person: Person | None) -> str:
    """A local account's name may be a stranger's on GitHub."""
    if person and not person.is_local:
        return f"@{person.login}"
    return inert(person.handle) if person else _("Someone")


def reference(repository: str, number: int, here: Repository) -> str:
    return f"#{number}" if repository.lower() == here.name.lower() else f"{repository}#{number}"


def site_link(text: str, name: str, *arguments: object) -> str:
    return (url := site_url(name, *arguments)) and f"[{text}]({url})"


def fenced(lines: Sequence[str], language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", " ".join(lines)))])
    return "\n".join([fence + language, *lines, fence])
