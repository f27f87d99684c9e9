"""Template filters for small pieces of HTML. A page has hundreds of them, so includes would be slow."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from html import escape

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from markdown_it import MarkdownIt
from markdown_it.token import Token

from tracker.matching.names import name_to_show
from tracker.models import Event, Person, PullRequest, Status, Task
from tracker.models.pulls import PullMention
from tracker.queries import naming
from tracker.queries.task_states import Participant

register = template.Library()
register.filter(naming.notice_text)

_DIFFICULTIES = (gettext_noop("easy"), gettext_noop("medium"), gettext_noop("hard"))
_ISSUE_URL = re.compile(r"/([^/]+)/issues/([0-9]+)$")
_CHECK_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


@register.filter
def named(tasks: Task | Iterable[Task], event: Event) -> str:
    return naming.named(event, [tasks] if isinstance(tasks, Task) else tasks)


@register.filter
def chip_text(task: Task, event: Event) -> str:
    return task.number if naming.shows_numbers(event) else name_to_show(task)


@register.filter
def difficulty(text: str) -> str:
    return _(text) if text in _DIFFICULTIES else text


@register.filter
def task_hint(task: Task, has_issue: bool = False) -> str:
    """Returns the line under a task's title: its issue as ``NAME#N``, its track and its difficulty."""
    issue = _ISSUE_URL.search(task.url) if has_issue or task.issue_state else None
    parts = [f"{issue[1]}#{issue[2]}" if issue else "", task.track, difficulty(task.difficulty)]
    return " · ".join(filter(None, parts))


@register.filter
def badge(status: Status) -> SafeString:
    return format_html('<span class="status {}">{}</span>', status.slug, status.label)


@register.filter
def name(person: Person | None) -> SafeString:
    if not person:
        return format_html('<span class="muted">{}</span>', _("Someone"))
    mark = format_html(' <span class="tag">{}</span>', _("local")) if person.is_local else ""
    return SafeString(f'<span class="person">{escape(person.login)}</span>{mark}')


@register.filter
def profile(person: Person) -> SafeString:
    return format_html(
        '<a class="profile" href="{}">{}</a>', reverse("contributor", args=[person.handle]), name(person)
    )


@register.filter
def hours(count: float) -> str:
    if count < 1:
        return _("%(count)d min") % {"count": 60 * count}
    if count < 48:
        return _("%(count)d h") % {"count": round(count)}
    return _("%(count)d days") % {"count": round(count / 24)}


@register.filter
def points(number: Decimal) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")


@register.filter
def linked(text: str, url: str) -> SafeString:
    """Returns a link, or plain text if there is no URL, as in the sample events."""
    return format_html('<a href="{}">{}</a>', url, text) if url else format_html("<span>{}</span>", text)


@register.filter
def pull_link(pull: PullRequest | PullMention) -> SafeString:
    if url := pull.url:
        return SafeString(
            f'<a class="pull" href="{escape(url)}" title="{escape(pull.ref)}">#{pull.number}</a>'
        )
    return format_html('<span class="pull">#{}</span>', pull.number)


@register.simple_tag
def pull_url(event: Event, pull: PullRequest) -> str:
    return reverse("pull", args=[event.slug, pull.repository.name, pull.number])


@register.filter
def who(participant: Participant) -> SafeString:
    pulls = " ".join(pull_link(pull) for pull in participant.pulls)
    mark = format_html(' <span class="tag warning">{}</span>', _("stale")) if participant.is_stale else ""
    return SafeString(f"{name(participant.person)}{mark} {pulls}")


@register.filter
def moment(at: datetime, style: str = "relative") -> SafeString:
    """Returns the time in UTC.

    A script rewrites it as "3 days ago", or as local time if the style is "exact".
    """
    at = at.astimezone(UTC)
    text = f"{at:%Y-%m-%d %H:%M} UTC"
    return format_html(
        '<time datetime="{}" class="{}">{}</time>', at.isoformat(timespec="seconds"), style, text
    )


@register.filter("markdown")
@lru_cache(maxsize=50)
def markdown(text: str) -> SafeString:
    """Renders Markdown. HTML in it is escaped, and no image is loaded."""
    renderer = MarkdownIt("js-default").disable("image")
    tokens = renderer.parse(text)
    for index, token in enumerate(tokens):
        if token.type.startswith("heading_"):
            token.tag = "h3"
        elif token.children and tokens[index - 2].type == "list_item_open":
            _draw_check_box(token.children[0])
    return SafeString(renderer.renderer.render(tokens, renderer.options, {}))


def _draw_check_box(first: Token) -> None:
    if first.type == "text" and (box := _CHECK_BOXES.get(first.content[:4])):
        first.content = box + first.content[4:]
