"""Small pieces of Markdown that the board and the comments share."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

from tracker.models import Person, Repository
from tracker.parsing.writing import inert
from tracker.site_config import site_url


def mention(person: Person | None) -> str:
    """Returns "@login". A local account gets no "@", because its name may be someone else's on GitHub."""
    if person and not person.is_local:
        return f"@{person.login}"
    return inert(person.handle) if person else _("Someone")


def reference(repository: str, number: int, here: Repository) -> str:
    return f"#{number}" if repository.lower() == here.name.lower() else f"{repository}#{number}"


def site_link(text: str, name: str, *arguments: object) -> str:
    """Returns a link to a page of the site, or "" if the site has no public address."""
    url = site_url(name, *arguments)
    return f"[{text}]({url})" if url else ""


def paragraphs(parts: Sequence[str]) -> str:
    """Joins the parts that are not empty, with a blank line between them."""
    return "\n\n".join(part for part in parts if part)


def fenced(lines: Sequence[str], language: str = "") -> str:
    """Returns a code block, whose fence is longer than any run of backticks in the lines."""
    longest_run = max((len(run) for run in re.findall("`+", " ".join(lines))), default=0)
    fence = "`" * max(3, longest_run + 1)
    return "\n".join([fence + language, *lines, fence])
